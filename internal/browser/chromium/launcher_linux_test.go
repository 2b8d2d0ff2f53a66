package chromium_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// How installed browsers fail. Chromium follows its cause with a long stack trace.
const (
	noSandbox = `echo '[1:1:FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox!' >&2; seq -f '#%g 0x55d0c0de (chrome+0x1234567)' 200 >&2; exit 134`
	noLibrary = `echo 'chrome: error while loading shared libraries: libnss3.so: cannot open shared object file' >&2; exit 127`
	snapStub  = `printf "\nCommand '$0' requires the chromium snap to be installed.\nPlease install it with:\n\nsnap install chromium\n" >&2; exit 1`
)

func writeProgram(t *testing.T, path, script string) string {
	t.Helper()
	syscall.ForkLock.RLock() // a child that another test starts meanwhile would hold the file open, and so keep it from running
	defer syscall.ForkLock.RUnlock()
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return path
}

// working returns the script of a browser that starts.
func working(t *testing.T) string {
	t.Helper()
	runtest.NeedsBrowser(t)
	path, err := chromium.Find(os.Getenv("SEQTEST_BROWSER"), false)
	require.NoError(t, err)
	return fmt.Sprintf(`exec '%s' "$@"`, path)
}

// installed is a folder that is all of PATH.
type installed string

func install(t *testing.T, scripts map[string]string) installed {
	t.Helper()
	dir := t.TempDir()
	for name, script := range scripts {
		writeProgram(t, filepath.Join(dir, name), fmt.Sprintf("PATH='%s'\necho %s >>'%s/starts'\n%s", os.Getenv("PATH"), name, dir, script))
	}
	t.Setenv("PATH", dir)
	t.Setenv("SEQTEST_BROWSER", "")
	return installed(dir)
}

func (i installed) path(name string) string { return filepath.Join(string(i), name) }

func (i installed) starts() []string {
	data, _ := os.ReadFile(i.path("starts"))
	return strings.Fields(string(data))
}

func start(ctx context.Context, l *chromium.Launcher, o chromium.Options) (*chromium.Process, error) {
	b, err := l.Start(ctx, o, func(*cdp.Session, *cdp.Event) {})
	if err == nil {
		b.Close()
	}
	return b, err
}

func TestABrowserThatDoesNotStartIsPassedOverOnce(t *testing.T) {
	works := working(t)
	machine := install(t, map[string]string{"headless-shell": noLibrary, "chromium": noSandbox, "google-chrome": works, "microsoft-edge": works})
	env := runtest.New(t, runner.Options{})
	env.Run(t, runtest.Case{Steps: []string{`launchChrome "reference": "in the shared"`, `launchChrome "reference": "with a profile", "profile": "ada"`}})
	assert.Equal(t, []string{"headless-shell", "chromium", "google-chrome", "google-chrome"}, machine.starts())
}

func TestWhenNoBrowserStartsEachCauseAndRemedyIsGivenOnce(t *testing.T) {
	machine := install(t, map[string]string{
		"headless-shell": noLibrary, "chromium": noSandbox, "google-chrome": noSandbox, "chromium-browser": snapStub, "chrome": "echo odd; exit 9",
	})
	require.NoError(t, os.Symlink("google-chrome", machine.path("google-chrome-stable")))
	_, err := start(t.Context(), new(chromium.Launcher), chromium.Options{})
	require.EqualError(t, err, "the 5 browsers that are installed did not start")
	assert.Equal(t, fault.Infrastructure, fault.KindOf(err))
	said := fmt.Sprint(fault.From(err).Details)
	for text, times := range map[string]int{
		machine.path("chromium") + ": it exited: exit status 134": 1, "No usable sandbox": 2, "SEQTEST_NO_SANDBOX=1": 1, "0x55d0c0de": 0,
		"libnss3.so": 1, "install the missing library": 1, "snap to be installed": 1, "needs snapd": 1, "odd}": 1, "seqtest doctor": 1,
	} {
		assert.Equal(t, times, strings.Count(said, text), "%q in %s", text, said)
	}
}

func TestANamedBrowserIsNeverSwapped(t *testing.T) {
	machine := install(t, map[string]string{"chromium": noSandbox, "google-chrome": working(t)})
	_, err := start(t.Context(), new(chromium.Launcher), chromium.Options{Program: "chromium"})
	require.ErrorContains(t, err, machine.path("chromium")+" did not start")
	assert.Equal(t, []string{"chromium"}, machine.starts())
}

func TestTheChosenBrowserIsKeptWhileItIsInstalled(t *testing.T) {
	works := working(t)
	machine := install(t, map[string]string{"chromium": `case "$*" in *--fatal*) exit 1; esac; ` + works, "google-chrome": works})
	var l chromium.Launcher
	_, err := start(t.Context(), &l, chromium.Options{})
	require.NoError(t, err)
	_, err = start(t.Context(), &l, chromium.Options{Args: []string{"--fatal"}})
	require.ErrorContains(t, err, machine.path("chromium")+" did not start")

	require.NoError(t, os.Remove(machine.path("chromium")))
	b, err := start(t.Context(), &l, chromium.Options{})
	require.NoError(t, err)
	assert.Equal(t, machine.path("google-chrome"), b.Path)
}

func TestABrowserThatNeedsArgumentsIsNotChosenWithoutThem(t *testing.T) {
	works := working(t)
	machine := install(t, map[string]string{"chromium": `case "$*" in *--cure*) ` + works + "; esac; exit 1", "google-chrome": works})
	var l chromium.Launcher
	for _, args := range [][]string{{"--cure"}, nil} {
		_, err := start(t.Context(), &l, chromium.Options{Args: args})
		require.NoError(t, err)
	}
	assert.Equal(t, []string{"chromium", "chromium", "google-chrome"}, machine.starts())
}

func TestNoBrowserIsBlamedForAMissingTemporaryFolder(t *testing.T) {
	machine := install(t, map[string]string{"chromium": "", "google-chrome": ""})
	t.Setenv("TMPDIR", machine.path("missing"))
	_, err := start(t.Context(), new(chromium.Launcher), chromium.Options{})
	require.ErrorIs(t, err, os.ErrNotExist)
	assert.Equal(t, fault.Infrastructure, fault.KindOf(err))
}
