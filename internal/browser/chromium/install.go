package chromium

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// installHint says how to get a browser on this machine.
func installHint(headed bool) string {
	release, _ := os.ReadFile("/etc/os-release") // without it the hint names no command
	command := installCommand(runtime.GOOS+"/"+runtime.GOARCH, string(release), headed)
	if command == "" {
		return "install Chromium, Chrome or Edge"
	}
	return "install one with: " + command
}

// installCommand returns the command for a platform whose os-release file has this text, or "".
func installCommand(platform, release string, headed bool) string {
	const apt = "sudo apt-get update && sudo apt-get install -y "
	family := distributions(release)
	switch {
	case strings.HasPrefix(platform, "darwin/"):
		return "brew install --cask google-chrome"
	case strings.HasPrefix(platform, "windows/"):
		return "winget install Google.Chrome"
	case slices.Contains(family, "ubuntu") && platform == "linux/amd64": // its own Chromium is a snap
		return "wget https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb && " +
			apt + "./google-chrome-stable_current_amd64.deb"
	case slices.Contains(family, "ubuntu"):
		return ""
	case slices.Contains(family, "debian") && headed:
		return apt + "chromium"
	case slices.Contains(family, "debian"):
		return apt + "chromium-headless-shell"
	case slices.Contains(family, "alpine"):
		return "apk add chromium"
	case slices.Contains(family, "arch"):
		return "sudo pacman -S chromium"
	case slices.Equal(family, []string{"fedora"}): // those that derive from it have no such package
		return "sudo dnf install -y chromium"
	}
	return ""
}

// distributions returns the one that an os-release file names, and those that it derives from.
func distributions(release string) (names []string) {
	for line := range strings.Lines(release) {
		if key, value, _ := strings.Cut(strings.TrimSpace(line), "="); key == "ID" || key == "ID_LIKE" {
			names = append(names, strings.Fields(strings.Trim(value, `"'`))...)
		}
	}
	return names
}
