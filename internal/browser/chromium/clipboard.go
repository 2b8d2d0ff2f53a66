package chromium

import "github.com/go-rod/rod/lib/proto"

// AllowCopying returns the request that lets a context's pages write to the clipboard
// on a click. Full Chromium allows that anyway, and the headless shell does not.
func AllowCopying(contextID string) proto.Request {
	return proto.BrowserSetPermission{
		BrowserContextID: proto.BrowserBrowserContextID(contextID),
		Permission:       &proto.BrowserPermissionDescriptor{Name: "clipboard-write"},
		Setting:          proto.BrowserPermissionSettingGranted,
	}
}
