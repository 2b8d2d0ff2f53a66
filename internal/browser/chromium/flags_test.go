package chromium

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnWindowsTheBrowserIsToldNotToStartItselfAgain(t *testing.T) {
	for _, system := range []string{"windows", "linux", "darwin"} {
		for _, headed := range []bool{false, true} {
			flags := Options{Headed: headed}.flags(machine{system: system}, "data")
			for _, flag := range []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"} {
				assert.Equal(t, system == "windows", slices.Contains(flags, flag), "%s on %s", flag, system)
			}
		}
	}
}

func TestTheSandboxIsOffOnlyForRootOrWhenAsked(t *testing.T) {
	const padded = "0 " // as cmd.exe sets it before &&
	for value, off := range map[string]bool{
		"": false, "0": false, padded: false, "false": false, "FALSE": false, "no": false, "Off": false,
		"1": true, "true": true, "yes": true, "on": true, "please": true,
	} {
		t.Setenv(noSandboxVariable, value)
		assert.Equal(t, off, slices.Contains(Options{}.flags(machine{}, "data"), "--no-sandbox"), "%q", value)
		assert.Equal(t, off, machine{}.whyNoSandbox() == "SEQTEST_NO_SANDBOX is set", "%q", value)
		assert.Contains(t, Options{}.flags(machine{root: true}, "data"), "--no-sandbox")
	}
}

func TestTheInstallCommandFitsTheSystem(t *testing.T) {
	const (
		debian = "NAME=\"Debian GNU/Linux\"\nVERSION_ID=\"12\"\nID=debian\n"
		ubuntu = "ID=ubuntu\nID_LIKE=debian\n"
	)
	assert.Regexp(t, `update && .* -y chromium-headless-shell$`, installCommand("linux/arm64", debian, false))
	assert.Regexp(t, `update && .* -y chromium$`, installCommand("linux/amd64", debian, true))
	for _, release := range []string{ubuntu, "ID=pop\nID_LIKE=\"ubuntu debian\"\n"} {
		assert.Regexp(t, `-y \./google-chrome-stable_current_amd64\.deb$`, installCommand("linux/amd64", release, false))
	}
	assert.Empty(t, installCommand("linux/arm64", ubuntu, false))
	assert.Empty(t, installCommand("linux/amd64", "ID=\"amzn\"\nID_LIKE=\"fedora\"\n", false))
	assert.Empty(t, installCommand("linux/amd64", "", false))
	assert.Contains(t, installCommand("windows/amd64", "", false), "winget")
}

func TestAUsedProfileKeepsItsPreferencesButForThePrivateOnes(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "Default", "Preferences")
	require.NoError(t, os.Mkdir(filepath.Dir(file), 0o700))
	const private = `"browser": {"enable_spellchecking": false}, "spellcheck": {"dictionaries": [], "dictionary": ""}`
	for before, after := range map[string]string{
		`{"profile": {"name": "Ada", "password_manager_leak_detection": true}}`: `{"profile": {"name": "Ada", "password_manager_leak_detection": false}, ` + private + `}`,
		`{"profile": `: `{"profile": {"password_manager_leak_detection": false}, ` + private + `}`,
	} {
		require.NoError(t, os.WriteFile(file, []byte(before), 0o600))
		require.NoError(t, setPreferences(dir, true))
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.JSONEq(t, after, string(data))
	}
}
