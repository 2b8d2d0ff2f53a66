package suite

import (
	"math"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a zone is valid whether or not the host has a zone database
	"unicode"

	"golang.org/x/text/language"
)

func readEmulation(file object, v Validator) {
	o := file.inner("emulate", "emulate")
	o.unknownKeys(o.errorf)
	e := Emulation{
		Device:      o.filled("device"),
		Locale:      o.filled("locale"),
		Timezone:    o.filled("timezone"),
		ColorScheme: o.filled("colorScheme"),

		ReducedMotion: o.filled("reducedMotion"),
	}
	if viewport := o.inner("viewport", "emulate.viewport"); !viewport.value.IsZero() {
		viewport.unknownKeys(viewport.errorf)
		e.Width, e.Height = readSide(viewport, "width"), readSide(viewport, "height")
	}
	o.oneOf("colorScheme", e.ColorScheme)
	o.oneOf("reducedMotion", e.ReducedMotion)
	permissions := o.list("permissions")
	for _, name := range permissions {
		o.oneOf("permissions", name)
	}
	if place := o.inner("geolocation", "emulate.geolocation"); !place.value.IsZero() {
		place.unknownKeys(place.errorf)
		e.Located = true
		e.Latitude = readMeasure(place, "latitude")
		e.Longitude = readMeasure(place, "longitude")
		e.Accuracy = readMeasure(place, "accuracy")
		permissions = append(permissions, "geolocation")
	}
	slices.Sort(permissions)
	e.Permissions = strings.Join(slices.Compact(permissions), " ")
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
	v, side := viewport.get(key), viewport.declared(key)
	if n := v.Num(); !v.IsZero() && (n < *side.Min || n > *side.Max || n != math.Trunc(n)) {
		viewport.errorf(v, "%q must be a whole number from %v to %v, not %s", key, *side.Min, *side.Max, v)
		return 0
	}
	return int(v.Num())
}

func readMeasure(place object, key string) float64 {
	v, measure := place.get(key), place.declared(key)
	if measure.Required && !place.has(key) {
		place.errorf(place.value, "%q is required", key)
	}
	if v.Num() < *measure.Min || v.Num() > *measure.Max {
		place.errorf(v, "%q must be from %.f to %.f, not %s", key, *measure.Min, *measure.Max, v)
	}
	return v.Num()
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
