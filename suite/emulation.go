package suite

import (
	"math"
	"strings"
	"time"
	_ "time/tzdata" // a zone is valid whether or not the host has a zone database
	"unicode"

	"golang.org/x/text/language"

	"github.com/seqtest/seqtest/internal/jsonv"
)

const maxViewportSide = 16384

func readEmulation(file object, v Validator) {
	o := object{file.seq, file.get("emulate", jsonv.Object), "emulate"}
	o.unknownKeys(o.errorf, "viewport", "device", "locale", "timezone", "colorScheme")
	e := Emulation{
		Device:      o.filled("device"),
		Locale:      o.filled("locale"),
		Timezone:    o.filled("timezone"),
		ColorScheme: o.filled("colorScheme"),
	}
	if size := o.get("viewport", jsonv.Object); !size.IsZero() {
		viewport := object{file.seq, size, "emulate.viewport"}
		viewport.unknownKeys(viewport.errorf, "width", "height")
		e.Width, e.Height = readSide(viewport, "width"), readSide(viewport, "height")
	}
	o.oneOf("colorScheme", e.ColorScheme, "light", "dark", "no-preference")
	if e.Locale != "" && !validLocale(e.Locale) {
		o.errorf(o.value.Get("locale"), `locale %q is not a BCP 47 tag such as "en-GB"`, e.Locale)
	}
	if e.Timezone != "" && !validTimezone(e.Timezone) {
		o.errorf(o.value.Get("timezone"), `timezone %q is not an IANA name such as "Europe/Berlin"`, e.Timezone)
	}
	if devices, ok := v.(DeviceChecker); ok && e.Device != "" {
		if err := devices.CheckDevice(e.Device); err != nil {
			o.errorf(o.value.Get("device"), "%v", err)
		}
	}
	file.seq.Emulate = e
}

func readSide(viewport object, key string) int {
	if !viewport.has(key) {
		viewport.errorf(viewport.value, "%q is required", key)
	}
	v := viewport.get(key, jsonv.Number)
	if n := v.Num(); !v.IsZero() && (n < 1 || n > maxViewportSide || n != math.Trunc(n)) {
		viewport.errorf(v, "%q must be a whole number from 1 to %d, not %s", key, maxViewportSide, v)
		return 0
	}
	return int(v.Num())
}

func validLocale(locale string) bool {
	_, err := language.Parse(locale)
	return err == nil && !strings.Contains(locale, "_") // Parse takes en_US, which is no tag
}

// validTimezone refuses the names that only Go or the host's zone folder knows:
// "Local", and those in lower case, such as "localtime".
func validTimezone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "Local" && unicode.IsUpper(rune(name[0]))
}
