package chromium

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
)

// Find returns the first browser that a [Launcher] would try. It never downloads one.
func Find(wanted string, headed bool) (string, error) {
	paths, err := programs(wanted, headed)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}

// programs returns the browser that is wanted, by name or path, or else those that are
// installed, fastest first. A headless shell has no window, so it is no choice for one.
func programs(wanted string, headed bool) ([]string, error) {
	if wanted != "" {
		path, err := exec.LookPath(wanted)
		if err != nil {
			return nil, fault.New("cannot use the browser %q: %w", wanted, unwrapExec(err)).OfKind(fault.Infrastructure).
				With("hint", "correct --browser or SEQTEST_BROWSER, or "+installHint(headed))
		}
		if !headed || !isHeadlessShell(path) {
			return []string{path}, nil
		}
	}
	var paths []string
	for _, name := range candidates() {
		path, err := exec.LookPath(name)
		if err != nil || headed && isHeadlessShell(path) {
			continue
		}
		if !slices.ContainsFunc(paths, func(found string) bool { return sameFile(found, path) }) {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		return paths, nil
	}
	what := "no browser found"
	if headed {
		what = "no browser with a window found"
	}
	return nil, fault.New("%s: looked for Chromium, Chrome and Edge", what).OfKind(fault.Infrastructure).
		With("hint", installHint(headed)+", or name one with --browser or SEQTEST_BROWSER")
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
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
		"chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "msedge",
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

// HasDisplay reports whether a browser could show a window.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
