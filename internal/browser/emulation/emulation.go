// Package emulation says what a page is told of its surroundings: device, viewport, locale, time zone,
// colours, motion, place and permissions.
package emulation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/devices"
	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/wording"
)

// Settings are what a page is told of its surroundings. Zero fields mean
// 1280x720, en-US, UTC and light, whatever the host has.
type Settings struct {
	Width, Height int
	Device        string
	Locale        string
	Timezone      string
	ColorScheme   string
	ReducedMotion string
	Permissions   string // their names, sorted, with a space between them

	Located                       bool // it has the geolocation below
	Latitude, Longitude, Accuracy float64
}

var knownDevices = []devices.Device{
	devices.IPhone4, devices.IPhone5orSE, devices.IPhone6or7or8, devices.IPhone6or7or8Plus, devices.IPhoneX,
	devices.IPadMini, devices.IPad, devices.IPadPro, devices.Pixel2, devices.Pixel2XL, devices.Nexus4, devices.Nexus5,
	devices.Nexus5X, devices.Nexus6, devices.Nexus6P, devices.Nexus7, devices.Nexus10, devices.GalaxySIII,
	devices.GalaxyS5, devices.GalaxyNoteII, devices.GalaxyNote3, devices.GalaxyFold, devices.MotoG4, devices.SurfaceDuo,
	devices.KindleFireHDX, devices.LaptopWithTouch, devices.LaptopWithHiDPIScreen, devices.LaptopWithMDPIScreen,
}

// deviceNames returns the names of the devices that can be emulated.
func deviceNames() []string {
	names := make([]string, len(knownDevices))
	for i := range knownDevices {
		names[i] = knownDevices[i].Title
	}
	return names
}

func findDevice(name string) *devices.Device {
	if i := slices.IndexFunc(knownDevices, func(d devices.Device) bool { return strings.EqualFold(d.Title, name) }); i >= 0 {
		return &knownDevices[i]
	}
	return nil
}

// CheckDevice refuses a name that is not one of [deviceNames].
func CheckDevice(name string) error {
	if findDevice(name) != nil {
		return nil
	}
	return fmt.Errorf("unknown device %q%s", name, cmp.Or(wording.Hint(name, deviceNames()), "; the devices are "+strings.Join(deviceNames(), ", ")))
}

// Metrics returns the request that sizes the viewport and the screen.
func (e Settings) Metrics() proto.EmulationSetDeviceMetricsOverride {
	m := proto.EmulationSetDeviceMetricsOverride{Width: 1280, Height: 720, DeviceScaleFactor: 1}
	if d := findDevice(e.Device); d != nil {
		size := d.Screen.Vertical
		if m.Mobile = slices.Contains(d.Capabilities, "mobile"); !m.Mobile {
			size = d.Screen.Horizontal
		}
		m.Width, m.Height, m.DeviceScaleFactor = size.Width, size.Height, d.Screen.DevicePixelRatio
	}
	m.Width, m.Height = cmp.Or(e.Width, m.Width), cmp.Or(e.Height, m.Height)
	m.ScreenWidth, m.ScreenHeight = &m.Width, &m.Height
	return m
}

// Requests returns what sets up a tab or, without the viewport, a frame in another process.
func (e Settings) Requests(viewport bool) []proto.Request {
	locale := cmp.Or(e.Locale, "en-US")
	agent := proto.EmulationSetUserAgentOverride{AcceptLanguage: locale}
	reqs := []proto.Request{
		proto.EmulationSetTimezoneOverride{TimezoneID: cmp.Or(e.Timezone, "UTC")},
		proto.EmulationSetLocaleOverride{Locale: locale},
		proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{
			{Name: "prefers-color-scheme", Value: cmp.Or(e.ColorScheme, "light")},
			{Name: "prefers-reduced-motion", Value: e.ReducedMotion},
		}},
	}
	if viewport {
		reqs = append(reqs, e.Metrics())
	}
	if d := findDevice(e.Device); d != nil {
		agent.UserAgent = d.UserAgent
		agent.UserAgentMetadata = clientHints(d.UserAgent)
		if agent.UserAgentMetadata == nil {
			reqs = append(reqs, proto.PageAddScriptToEvaluateOnNewDocument{Source: noHints, RunImmediately: true})
		}
		reqs = append(reqs, proto.EmulationSetTouchEmulationEnabled{Enabled: slices.Contains(d.Capabilities, "touch")})
	}
	return append(append(reqs, e.permitted(viewport)...), agent)
}
