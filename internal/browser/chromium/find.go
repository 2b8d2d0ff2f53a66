package chromium

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
)

// Find returns the browser to start: the one wanted, by name or path, or else
// the fastest that is installed. It never downloads one.
func Find(wanted string, headed bool) (string, error) {
	if wanted != "" {
		path, err := exec.LookPath(wanted)
		if err != nil {
			return "", fault.New("cannot use the browser %q: %w", wanted, unwrapExec(err)).OfKind(fault.Infrastructure).
				With("hint", "correct --browser or SEQTEST_BROWSER, or "+installHint(headed))
		}
		if !headed || !isHeadlessShell(path) {
			return path, nil
		}
	}
	for _, name := range candidates() {
		if path, err := exec.LookPath(name); err == nil && (!headed || !isHeadlessShell(path)) {
			return path, nil
		}
	}
	what := "no browser found"
	if headed {
		what = "no browser with a window found"
	}
	return "", fault.New("%s: looked for Chromium, Chrome and Edge", what).OfKind(fault.Infrastructure).
		With("hint", installHint(headed)+", or name one with --browser or SEQTEST_BROWSER")
}

func unwrapExec(err error) error {
	if e, ok := err.(*exec.Error); ok { //nolint:errorlint // LookPath returns it bare
		return e.Err
	}
	return err
}

func isHeadlessShell(path string) bool {
	name := strings.ReplaceAll(filepath.Base(path), "_", "-")
	return strings.Contains(name, "headless-shell")
}

func candidates() []string {
	names := []string{
		"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
		"chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome", "microsoft-edge", "msedge",
	}
	switch runtime.GOOS {
	case "darwin":
		home, _ := os.UserHomeDir()
		for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			path := "/Applications/" + app + ".app/Contents/MacOS/" + app
			names = append(names, path, home+path)
		}
	case "windows":
		for _, exe := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if dir := os.Getenv(root); dir != "" {
					names = append(names, filepath.Join(dir, exe))
				}
			}
		}
	}
	return names
}

func installHint(headed bool) string {
	switch {
	case runtime.GOOS == "darwin":
		return "install one with: brew install --cask google-chrome"
	case runtime.GOOS == "windows":
		return "install one with: winget install Google.Chrome"
	case headed:
		return "install one (Debian: sudo apt-get install chromium)"
	}
	return "install one (Debian: sudo apt-get install chromium-headless-shell)"
}

// HasDisplay reports whether a browser could show a window.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
