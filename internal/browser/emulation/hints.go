package emulation

import (
	"regexp"
	"strings"

	"github.com/go-rod/rod/lib/proto"
)

// noHints takes from a page what only Chromium has. The headers go unsent for any user agent that is given no hints.
const noHints = `delete Navigator.prototype.userAgentData; delete window.NavigatorUAData`

// clientHints returns those that agree with a user agent, or nil if that is not Chrome's: other browsers send none.
func clientHints(agent string) *proto.EmulationUserAgentMetadata {
	find := func(pattern string) string {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(agent); m != nil {
			return m[1]
		}
		return ""
	}
	version := find(`Chrome/([\d.]+)`)
	if version == "" {
		return nil
	}
	hints := &proto.EmulationUserAgentMetadata{Mobile: strings.Contains(agent, " Mobile"), FullVersion: version}
	if strings.Contains(agent, "Macintosh") {
		hints.Platform = "macOS"
		hints.PlatformVersion = strings.ReplaceAll(find(`Mac OS X ([\d_]+)`), "_", ".")
		hints.Architecture = "x86"
		hints.Bitness = "64"
	} else {
		hints.Platform = "Android"
		hints.PlatformVersion = find(`Android ([\d.]+)`)
		hints.Model = find(`; ([^;]+?)(?: Build/[^)]*)?\) AppleWebKit`)
	}
	major, _, _ := strings.Cut(version, ".")
	for _, brand := range []string{"Chromium", "Google Chrome"} {
		hints.Brands = append(hints.Brands, &proto.EmulationUserAgentBrandVersion{Brand: brand, Version: major})
		hints.FullVersionList = append(hints.FullVersionList, &proto.EmulationUserAgentBrandVersion{Brand: brand, Version: version})
	}
	return hints
}
