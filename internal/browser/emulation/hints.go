package emulation

import (
	"regexp"
	"strings"

	"github.com/go-rod/rod/lib/proto"
)

// clientHints returns those that agree with a user agent. One that names no Chrome keeps the browser's own brands.
func clientHints(agent string) *proto.EmulationUserAgentMetadata {
	find := func(pattern string) string {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(agent); m != nil {
			return m[1]
		}
		return ""
	}
	hints := &proto.EmulationUserAgentMetadata{Mobile: strings.Contains(agent, " Mobile") && !strings.Contains(agent, "iPad")}
	switch {
	case strings.Contains(agent, "like Mac OS X"):
		hints.Platform = "iOS"
		hints.PlatformVersion = find(`OS ([\d_]+)`)
		hints.Model = find(`\((iPhone|iPad)`)
	case strings.Contains(agent, "Macintosh"):
		hints.Platform = "macOS"
		hints.PlatformVersion = find(`Mac OS X ([\d_]+)`)
		hints.Architecture = "x86"
		hints.Bitness = "64"
	default:
		hints.Platform = "Android"
		hints.PlatformVersion = find(`Android ([\d.]+)`)
		hints.Model = find(`; ([^;]+?)(?: Build/[^)]*)?\) AppleWebKit`)
	}
	hints.PlatformVersion = strings.ReplaceAll(hints.PlatformVersion, "_", ".")
	if version := find(`Chrome/([\d.]+)`); version != "" {
		major, _, _ := strings.Cut(version, ".")
		hints.FullVersion = version
		for _, brand := range []string{"Chromium", "Google Chrome"} {
			hints.Brands = append(hints.Brands, &proto.EmulationUserAgentBrandVersion{Brand: brand, Version: major})
			hints.FullVersionList = append(hints.FullVersionList, &proto.EmulationUserAgentBrandVersion{Brand: brand, Version: version})
		}
	}
	return hints
}
