package seqtest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// Goto loads a URL, and waits for the work that the page starts. A 5xx fails the test. A page
// with a 4xx is shown as a browser would show it, but no check that something is missing passes on it.
func (s *Session) Goto(url string) {
	s.do("navigate", Args{"action": "goto", "url": s.filled("URL", url)})
}

// GotoExpecting is Goto for a page that must be served with this status, such as 404.
func (s *Session) GotoExpecting(url string, status int) {
	s.do("navigate", Args{"action": "goto", "url": s.filled("URL", url), "expectStatus": status})
}

// Reload loads the page again.
func (s *Session) Reload() { s.do("navigate", Args{"action": "reload"}) }

// Back goes back in the tab's history. It fails if there is no earlier page.
func (s *Session) Back() { s.do("navigate", Args{"action": "back"}) }

// Forward goes forward in the tab's history. It fails if there is no later page.
func (s *Session) Forward() { s.do("navigate", Args{"action": "forward"}) }

// URL returns the page's absolute URL now. To wait for one, use [PageExpectation.URL].
func (s *Session) URL() string { return s.do("navigate", Args{"action": "info"}).Get("url").Str() }

// Title returns the page's title now.
func (s *Session) Title() string { return s.do("navigate", Args{"action": "info"}).Get("title").Str() }

// Press presses a key where the focus is. See [Locator.Press] for the names.
func (s *Session) Press(key string) { s.do("input", Args{"action": "press", "key": key}) }

// Type types text at the caret, key by key.
func (s *Session) Type(text string) { s.do("input", Args{"action": "type", "text": text}) }

// ClickAt clicks a point in the viewport.
func (s *Session) ClickAt(x, y float64) { s.do("input", Args{"action": "click", "x": x, "y": y}) }

// MoveMouse moves the mouse to a point in the viewport.
func (s *Session) MoveMouse(x, y float64) { s.do("input", Args{"action": "mousemove", "x": x, "y": y}) }

// Scroll turns the mouse wheel where the mouse is, by so many pixels right and down.
// Input on an element scrolls to it by itself.
func (s *Session) Scroll(right, down float64) {
	s.do("input", Args{"action": "scroll", "deltaX": right, "deltaY": down})
}

// Pinch pinches the viewport's centre with two fingers. A scale above 1 zooms in.
func (s *Session) Pinch(scale float64) { s.do("input", Args{"action": "pinch", "scaleFactor": scale}) }

// Eval runs JavaScript in the page, and returns its last value, having waited for it if it
// is a promise. The test fails if it throws. With args, script must be a function, which
// is called with them; they are converted as encoding/json does. What JSON cannot hold,
// such as an element or NaN, comes back as a string that describes it.
func (s *Session) Eval(script string, args ...any) Value {
	name := s.newName("value")
	made := s.made("inspect", Args{"action": "evaluateExpression", "expression": s.call(script, args), "saveAs": name})
	made.Summary = "evaluate " + step.Quote(script) // without the arguments, which may be secrets
	s.code.Do(made)
	return Value{s, s.saved(name)}
}

// call returns a script that calls a function with args, if there are any.
func (s *Session) call(function string, args []any) string {
	if len(args) == 0 {
		return function
	}
	list := s.encode(Args{"args": args}).Get("args")
	return fmt.Sprintf("(%s\n)(...%s)", strings.TrimRight(function, "; \t\n"), list)
}

// Screenshot saves a PNG of the viewport among the run's artifacts, and returns its path.
// To compare one with a baseline, use [PageExpectation.Screenshot].
func (s *Session) Screenshot() (path string) {
	return s.do("screenshot", Args{"action": "viewport", "type": "png"}).Get("path").Str()
}

// SetClock sets the page's date, which runs on from there. It may come before the first page, and holds across navigation.
func (s *Session) SetClock(t time.Time) {
	s.do("clock", Args{"action": "set", "time": t.Format(time.RFC3339Nano)})
}

// AdvanceClock moves the page's clock on, and fires the timers that fall due.
func (s *Session) AdvanceClock(d time.Duration) {
	s.do("clock", Args{"action": "advance", "ms": s.millis(d)})
}

// PauseClock stops the page's clock and its timers, which then move only by AdvanceClock.
func (s *Session) PauseClock() { s.do("clock", Args{"action": "pause"}) }

// ResumeClock lets the page's clock run again.
func (s *Session) ResumeClock() { s.do("clock", Args{"action": "resume"}) }

// Clipboard returns the text that the test has copied last, or "". Each test has a clipboard
// of its own, which its tabs and users share. To wait for a text, use [PageExpectation.Clipboard].
func (s *Session) Clipboard() string {
	return s.do("clipboard", Args{"action": "read"}).Get("text").Str()
}

// SetClipboard puts text on the test's clipboard, for Press("ControlOrMeta+v") to paste.
// A page's script can read it if [Emulation.Permissions] has "clipboard-read".
func (s *Session) SetClipboard(text string) { s.do("clipboard", Args{"action": "write", "text": text}) }

// AddAuthenticator gives the tab a virtual authenticator, which makes and uses passkeys with no prompt
// until the test ends. Browsers refuse passkeys to an IP address, so a Handler needs [Sequence.Localhost].
func (s *Session) AddAuthenticator() { s.do("webauthn", Args{"action": "add"}) }

// NewUser opens a browser that shares no cookies or storage with any other, and is not
// signed in. Reports call it by name, which must be new to the test.
func (s *Session) NewUser(name string) *Session {
	if own := suite.NormalizeReference(name); own == "" || own == format.GoTestTab {
		s.code.Fatal(fmt.Errorf("a user cannot be named %q, which would be the test's own tab", name))
	}
	s.do("launchChrome", Args{"reference": name, "forceNewInstance": true})
	return s.on(name)
}

func (s *Session) on(connection string) *Session {
	return &Session{code: s.code, env: s.env, connection: connection}
}

// Close closes a popup, or the tab of another user. Those left open are closed when the test ends.
func (s *Session) Close() {
	if s.connection == "" {
		s.code.Fatal(errors.New("the test's own tab cannot be closed; Close is for a popup or another user"))
	}
	s.do("tab", Args{"action": "close", "reference": s.connection})
}

// SetCookie gives the browser a cookie. Without a Domain it is the app's, and without a Path it is for every path.
func (s *Session) SetCookie(cookie *http.Cookie) {
	params := Args{"action": "setCookie", "name": cookie.Name, "value": cookie.Value, "httpOnly": cookie.HttpOnly, "secure": cookie.Secure}
	set(params, "path", cookie.Path)
	set(params, "sameSite", map[http.SameSite]string{
		http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None",
	}[cookie.SameSite])
	if app, err := url.Parse(s.env.BaseURL); err == nil {
		set(params, "domain", cmp.Or(cookie.Domain, app.Hostname()))
	}
	switch {
	case cookie.MaxAge != 0:
		params["expires"] = time.Now().Unix() + int64(cookie.MaxAge)
	case !cookie.Expires.IsZero():
		params["expires"] = cookie.Expires.Unix()
	}
	s.do("storage", params)
}

// A Route is an answer that a page gets in place of the server's. It has at most one of Body, JSON, File and Abort.
type Route struct {
	Method   string        // only requests with this method get it; by default all do
	Status   int           // by default 200
	Header   http.Header   // of the answer
	Body     string        // the answer, as text
	JSON     any           // the answer, converted as encoding/json does
	File     string        // the answer, from a file
	Abort    bool          // fail the request, as a network error would
	Delay    time.Duration // keep each request waiting this long
	Optional bool          // pass even if no request gets it
}

// Route answers the requests of this tab and its popups whose URL fits a glob, until the test ends. The latest route wins.
// In the glob, ** is any text, * is any within a path segment, and {a,b} is a choice.
// The test fails if no request has fitted by its end.
func (s *Session) Route(glob string, route Route) {
	params := Args{"action": "route", "url": glob}
	set(params, "method", route.Method)
	set(params, "status", route.Status)
	set(params, "body", route.Body)
	set(params, "file", route.File)
	set(params, "abort", route.Abort)
	set(params, "delayMs", s.millis(route.Delay))
	set(params, "optional", route.Optional)
	if route.JSON != nil {
		params["json"] = route.JSON
	}
	if len(route.Header.Values("Set-Cookie")) > 1 {
		s.code.Fatal(errors.New("a route can set one cookie; use SetCookie for the others"))
	}
	if len(route.Header) > 0 {
		params["headers"] = joined(route.Header)
	}
	s.do("network", params)
}
