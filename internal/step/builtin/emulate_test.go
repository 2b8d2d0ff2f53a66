package builtin_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func evaluates(expression string) string {
	return fmt.Sprintf(`inspect evaluateExpression "expression": %q`, expression)
}

// CLK-2.
func TestPagesAreToldOfPermissionsPlaceAndMotion(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	names := param.Encode(param.Find(param.Of[format.Emulation](), "permissions").Element.Enum).String()
	notGranted := evaluates(`Promise.all(` + names + `.map(async (name) => (await navigator.permissions.query({name})).state === 'granted' ? [] : name))
		.then((all) => 'not granted: ' + all.flat() + '.')`)
	place := evaluates(`new Promise((done) => navigator.geolocation.getCurrentPosition(({coords: c}) => done([c.latitude, c.longitude, c.accuracy].join()), (e) => done('code ' + e.code)))`)
	const (
		page     = "<p>Page"
		reduced  = `matchMedia('(prefers-reduced-motion: reduce)').matches`
		equator  = `"emulate": {"geolocation": {"latitude": 0, "longitude": -78.5, "accuracy": 20}}`
		notifies = `"emulate": {"permissions": ["notifications"], "reducedMotion": "reduce"}`
	)
	state := evaluates(`navigator.permissions.query({name: 'notifications'}).then((p) => [p.state === 'granted', ` + reduced + `].join())`)
	e.Page("/next", page)
	e.Check(t,
		runtest.Case{Name: "each permission", Page: page, Fields: `"emulate": {"permissions": ` + names + `}`, Steps: []string{notGranted}, Output: "not granted: ."},
		runtest.Case{Name: "some", Page: page, Fields: notifies, Steps: []string{state}, Output: "true,true"},
		runtest.Case{Name: "as a page asks", Page: page, Fields: notifies, Output: "granted,granted", Steps: []string{
			evaluates(`Notification.requestPermission().then((answer) => [answer, Notification.permission].join())`),
		}},
		runtest.Case{Name: "no place without leave", Page: page, Steps: []string{place}, Output: "code 1"},
		runtest.Case{Name: "again, in a context that was wiped", Page: page, Fields: notifies, Steps: []string{state}, Output: "true,true"},
		runtest.Case{Name: "not the next sequence", Page: page, Steps: []string{state}, Output: "false,false"},
		runtest.Case{Name: "a place", Page: page, Fields: equator, Steps: []string{`navigate goto "url": "$OTHER/next"`, place}, Output: "0,-78.5,20"},
		runtest.Case{Name: "a place in another tab", Fields: equator, Output: "0,-78.5,20", Steps: []string{
			`tab create "reference": "second", "url": "$URL/next"`, place + `, "connection": "second"`,
		}},
		runtest.Case{Name: "leave, but no place", Page: page, Fields: `"emulate": {"permissions": ["geolocation"]}`, Steps: []string{place}, Output: "code 2"},
	)
	for members, says := range map[string]string{
		`"permissions": ["notification"]`:                 `"notifications"`,
		`"reducedMotion": "yes"`:                          "reduce, no-preference",
		`"geolocation": {"latitude": 91, "longitude": 0}`: `"latitude" must be from -90 to 90`,
		`"geolocation": {"latitude": 1}`:                  `"longitude" is required`,
	} {
		e.Run(t, runtest.Case{Fields: `"emulate": {` + members + `}`, Steps: []string{place}, Says: []string{says}})
	}
}

// CLK-2.
func TestADeviceSendsItsClientHints(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Mux.HandleFunc("/hints", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		sent := fmt.Sprint(r.Header["Sec-Ch-Ua-Mobile"], r.Header["Sec-Ch-Ua-Platform"], strings.Contains(r.Header.Get("Sec-Ch-Ua"), `"114"`))
		fmt.Fprint(w, strings.ReplaceAll(sent, `"`, ""))
	})
	steps := []string{`navigate goto "url": "/hints"`, evaluates(`navigator.userAgentData.getHighEntropyValues(['model', 'platformVersion'])
		.then((h) => [document.body.innerText, h.mobile, h.platform, h.platformVersion, h.model].join())`)}
	for device, want := range map[string]string{
		"Pixel 2":           "[?1] [Android] true,true,Android,8.0,Pixel 2",
		"Moto G4":           "[?1] [Android] true,true,Android,6.0.1,Moto G (4)",
		"Nexus 10":          "[?0] [Android] true,false,Android,6.0.1,Nexus 10",
		"Laptop with touch": "[?0] [macOS] true,false,macOS,10.15.7,",
	} {
		e.Check(t, runtest.Case{Name: device, Fields: fmt.Sprintf(`"emulate": {"device": %q}`, device), Steps: steps, Output: want})
	}
	for _, name := range []string{"Safari has none", "nor in a context that was wiped"} {
		e.Check(t, runtest.Case{Name: name, Fields: `"emulate": {"device": "iPhone X"}`, Output: "[] [] false,false", Steps: []string{
			steps[0], evaluates(`[document.body.innerText, 'userAgentData' in navigator].join()`),
		}})
	}
	e.Check(t, runtest.Case{Name: "not the next sequence", Steps: steps, Output: "] false,false,"})
}
