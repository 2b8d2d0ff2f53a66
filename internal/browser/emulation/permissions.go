package emulation

import (
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

func (e Settings) grants(permission string) bool {
	return slices.Contains(strings.Fields(e.Permissions), permission)
}

// Grants returns the requests that give a context its permissions. Any page may write to
// the clipboard on a click: full Chromium allows that anyway, and the headless shell does not.
func (e Settings) Grants(contextID string) (reqs []proto.Request) {
	for _, name := range append(strings.Fields(e.Permissions), "clipboard-write") {
		reqs = append(reqs, proto.BrowserSetPermission{
			BrowserContextID: proto.BrowserBrowserContextID(contextID),
			Permission:       &proto.BrowserPermissionDescriptor{Name: name},
			Setting:          proto.BrowserPermissionSettingGranted,
		})
	}
	return reqs
}

// mayNotify is for the headless shell, whose Notification.permission is "denied" whatever was granted.
const mayNotify = `if (isSecureContext && window.Notification) Object.defineProperty(Notification, 'permission', {get: () => 'granted'})`

// permitted returns what goes with the permissions. It keeps a page from the host's place, and from another run's clipboard.
func (e Settings) permitted(isTab bool) (reqs []proto.Request) {
	if isTab && e.grants("geolocation") {
		var place proto.EmulationSetGeolocationOverride // an empty one says that it is not known
		if e.Located {
			place = proto.EmulationSetGeolocationOverride{Latitude: &e.Latitude, Longitude: &e.Longitude, Accuracy: &e.Accuracy}
		}
		reqs = append(reqs, place)
	}
	if e.grants("notifications") {
		reqs = append(reqs, proto.PageAddScriptToEvaluateOnNewDocument{Source: mayNotify, RunImmediately: true})
	}
	if e.grants("clipboard-read") {
		reqs = append(reqs, proto.PageAddScriptToEvaluateOnNewDocument{Source: pagejs.ReadOwnClipboard.String() + "()", RunImmediately: true})
	}
	return reqs
}
