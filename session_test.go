package seqtest_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func shopOptions(t *testing.T) seqtest.Options {
	return seqtest.Options{Handler: shop, Dir: "testdata/shop/sequences", Artifacts: t.TempDir()}
}

// onControls runs body on a page that notes the events that it gets.
func onControls(t *testing.T, body func(s *seqtest.Session, saw func(event string))) {
	runtest.NeedsBrowser(t)
	seqtest.Test(t, shopOptions(t), func(s *seqtest.Session) {
		s.Goto("/controls.html")
		body(s, func(event string) {
			s.Helper()
			var seen []string
			s.Eval("seen.splice(0)").Decode(&seen)
			assert.Contains(s, seen, event)
		})
	})
}

func TestPointerInput(t *testing.T) {
	onControls(t, func(s *seqtest.Session, saw func(string)) {
		a, b := s.Find("#a"), s.Find("#b")
		a.Hover()
		saw("mouseover a")
		a.ClickWith(seqtest.ClickOptions{Count: 2, Modifiers: []string{"Shift"}})
		saw("dblclick shift a")
		b.ClickWith(seqtest.ClickOptions{Button: "right"})
		saw("contextmenu b")
		s.Eval("getSelection().empty()")
		a.DragTo(b)
		saw("mouseup b")
		var at struct{ X, Y float64 }
		s.Eval("({x: a.offsetLeft + 5, y: a.offsetTop + 5})").Decode(&at)
		s.MoveMouse(at.X, at.Y)
		saw("mouseover a")
		s.ClickAt(at.X, at.Y)
		saw("click a")
		s.Scroll(0, 300)
		s.Expect().Truthy("y => scrollY === y", 300)
	})
}

func TestTouchInput(t *testing.T) {
	onControls(t, func(s *seqtest.Session, saw func(string)) {
		s.Find("#a").Tap()
		saw("touchstart a")
		s.Find("#b").Swipe("left")
		saw("touchmove b")
		s.Pinch(2)
		saw("touchmove two")
	})
}

func TestFormInput(t *testing.T) {
	onControls(t, func(s *seqtest.Session, saw func(string)) {
		field, agree := s.Find("#field"), s.Find("#agree")
		field.Type("ab")
		saw("keydown b field")
		s.Type("c")
		s.Press("ArrowLeft")
		field.Press("Shift+End")
		saw("keydown shift End field")
		assert.Equal(s, "abc", field.Value())
		field.Fill("")
		field.Expect().Value("")

		agree.Check()
		agree.Expect().Checked()
		agree.Uncheck()
		agree.Expect().Unchecked()
		field.Focus()
		field.Expect().Focused()

		s.Find("#size").Select("s", "Large")
		s.Expect().Truthy(`[...size.selectedOptions].map(o => o.value).join() === "s,l"`)
		s.Find("#file").Upload("testdata/shop/cart.html")
		s.Expect().Truthy(`file.files[0].name === "cart.html"`)

		s.Find("#ask").WithDialog(seqtest.Dialog{Text: new("Ada")}).Click()
		s.Find("#said").Expect().Text("Ada")
		s.Find("#ask").WithDialog(seqtest.Dialog{Dismiss: true}).Click()
		s.Expect().Truthy(`said.textContent === ""`)
		s.Find("#ask").WithDialog(seqtest.Dialog{MessageContains: "name"}).Press("Enter")
		s.Find("#said").Expect().Text("nobody")
	})
}

func TestConditionsAndReads(t *testing.T) {
	onControls(t, func(s *seqtest.Session, _ func(string)) {
		s.Find("#hidden").Expect().Present()
		s.Find("#hidden").Expect().Hidden()
		s.Find("#off").Expect().Disabled()
		s.Find("#a").Expect().Hittable()
		s.Find(".box").Expect().Count(2)
		s.Find(".none").Expect().Texts()
		s.Find("#field").Expect().Attribute("data-kind", "plain")
		s.Find("#field").Expect().AttributeContains("data-kind", "lai")
		s.Find("#field").Expect().NoAttribute("disabled")
		braces := s.Find("#braces").Expect()
		braces.TextContains("quoted")
		braces.TextLacks("plain")
		braces.TextMatches(`here$`)
		s.Expect().URLContains("controls")
		s.Expect().URLMatches(`\.html$`)
		s.Expect().Timeout(time.Second).TitleContains("Control")

		assert.Equal(s, []string{"A", "B"}, s.Find(".box").Texts())
		assert.Equal(s, "plain", s.Find("#field").Attribute("data-kind"))
		assert.Equal(s, "Controls", s.Title())
		assert.Equal(s, s.Env().BaseURL+"/controls.html", s.URL())
		picture, err := os.ReadFile(s.Screenshot())
		require.NoError(s, err)
		assert.True(s, bytes.HasPrefix(picture, []byte("\x89PNG")))
	})
}

// API-1
func TestGoStringsAreLiteral(t *testing.T) {
	other := httptest.NewServer(shop)
	defer other.Close()
	onControls(t, func(s *seqtest.Session, _ func(string)) {
		const text = `{{var:x}} "quoted" \ here`
		s.Find("text=" + seqtest.Quote(text)).Expect().Text(text)
		s.Find("#field").Fill("{{env:HOME}} {{unique}}")
		s.Expect().Truthy(`field.value === "{" + "{env:HOME}} {" + "{unique}}"`)
		assert.Equal(s, "');\u2028</script>", s.Eval("text => text", "');\u2028</script>").String())

		s.Goto(other.URL + "/cart")
		s.Expect().URL(other.URL + "/cart")
	})
}

func TestNavigationAndTabs(t *testing.T) {
	onControls(t, func(s *seqtest.Session, _ func(string)) {
		s.Goto("/cart")
		s.Back()
		s.Expect().URL("/controls.html")
		s.Forward()
		s.Find("text=Pay").ClickForResponse(http.MethodPost, "/api/orders").Status(http.StatusCreated)
		s.Reload()
		s.Find("text=Thank you").Expect().Absent()

		s.Find("text=Help").ClickForPopup().Close()
		var open struct{ Connections []any }
		s.Step("tab", seqtest.Args{"action": "list"}).Decode(&open)
		assert.Len(s, open.Connections, 1)

		s.GotoExpecting("/me", http.StatusUnauthorized)
		other := s.NewUser("other")
		other.SetCookie(&http.Cookie{Name: "user", Value: "grace", MaxAge: 60, SameSite: http.SameSiteStrictMode})
		assert.Equal(s, "grace", other.Get("/me").Text())
		assert.Contains(s, other.Step("storage", seqtest.Args{"action": "getCookies", "url": "/"}).String(), `"sameSite":"Strict"`)
		other.Run("sign-in", seqtest.Args{"user": "lin"})
		assert.Equal(s, "lin", other.Get("/me").Text())
		assert.Equal(s, "/me", s.Var("landing.path").String())
		s.Get("/me").Status(http.StatusUnauthorized)
	})
}

func TestClock(t *testing.T) {
	onControls(t, func(s *seqtest.Session, _ func(string)) {
		s.PauseClock()
		s.SetClock(time.UnixMilli(5000))
		s.AdvanceClock(time.Second)
		assert.Equal(s, "6000", s.Eval("Date.now()").String())
		s.ResumeClock()
		s.Expect().Truthy("Date.now() > 6000")
	})
}

func TestBaselinesAreKeptInTestdata(t *testing.T) {
	runtest.NeedsBrowser(t)
	site, err := filepath.Abs("testdata/shop")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	seqtest.Test(t, seqtest.Options{Handler: http.FileServer(http.Dir(site)), UpdateSnapshots: true}, func(s *seqtest.Session) {
		s.Goto("/controls.html")
		s.Find("#a").Expect().Screenshot("box")
		s.Expect().Screenshot("page")
	})
	assert.FileExists(t, "testdata/TestBaselinesAreKeptInTestdata.snapshots/box.png")
	assert.FileExists(t, "testdata/TestBaselinesAreKeptInTestdata.snapshots/page.png")
}

func TestRequestsNeedNoBrowser(t *testing.T) {
	opts := shopOptions(t)
	opts.Browser = "no-such-browser"
	seqtest.Test(t, opts, func(s *seqtest.Session) {
		echoed := func(r *seqtest.Response) (e echo) {
			r.JSON(&e)
			return e
		}
		assert.Equal(s, echo{"POST", "application/json", []byte(`{"a":1}`)}, echoed(s.Post("/echo", map[string]int{"a": 1})))
		assert.Equal(s, echo{"PUT", "application/json", []byte(`[1]`)}, echoed(s.Put("/echo", []int{1})))
		assert.Equal(s, echo{"PATCH", "", []byte{}}, echoed(s.Patch("/echo", nil)))
		assert.Equal(s, "DELETE", echoed(s.Delete("/echo")).Method)
		assert.Equal(s, echo{"POST", "application/x-www-form-urlencoded", []byte("a=1&a=2")}, echoed(s.PostForm("/echo", url.Values{"a": {"1", "2"}})))

		req, err := http.NewRequest(http.MethodPut, "/echo", bytes.NewReader([]byte{0xff, 0, 0xfe}))
		require.NoError(s, err)
		req.Header.Set("Content-Type", "image/png")
		assert.Equal(s, echo{"PUT", "image/png", []byte{0xff, 0, 0xfe}}, echoed(s.Do(req)))

		assert.Equal(s, []byte{0xff, 0xfe, 0, 0x80}, s.Get("/binary").Bytes())
		assert.Equal(s, []string{"a=1", "b=2"}, s.Get("/binary").Header().Values("Set-Cookie"))
		tenant, err := http.NewRequest(http.MethodGet, "/binary", nil)
		require.NoError(s, err)
		tenant.Host = "tenant.test"
		assert.Equal(s, "tenant.test", s.Do(tenant).Header().Get("Asked-For"))

		assert.Equal(s, http.StatusUnauthorized, s.Get("/me").StatusCode())
		assert.Equal(s, "/me", s.Get("/sign-in?user=ada").Status(http.StatusFound, http.StatusSeeOther).Header().Get("Location"))
		assert.Equal(s, "ada", s.Get("/me").Text())
	})
}

// API-2
func TestRetriesCallTheBodyAnewAndLeaveTUnmarked(t *testing.T) {
	var events []string
	opts := seqtest.Options{Retries: 3, Artifacts: t.TempDir(), Setup: func(_ *testing.T, env *seqtest.Env) {
		events = append(events, "setup")
		env.Handler = shop
	}}
	failures := []func(*seqtest.Session){
		func(s *seqtest.Session) { s.Get("/me").Status(http.StatusOK) },
		func(s *seqtest.Session) { require.Equal(s, 1, 2) },
		func(*seqtest.Session) { panic("no") },
		func(s *seqtest.Session) { s.Get("/cart") },
	}
	seqtest.Test(t, opts, func(s *seqtest.Session) {
		s.Cleanup(func() { events = append(events, "first "+s.Get("/api/orders/1").Text()) })
		s.Cleanup(func() { events = append(events, "second") })
		next := failures[0]
		failures = failures[1:]
		next(s)
		events = append(events, "end")
	})
	const first = `first {"total": 42}`
	assert.Equal(t, []string{
		"setup", "second", first, "setup", "second", first, "setup", "second", first, "setup", "end", "second", first,
	}, events)
}

func TestRetryGoesOnUntilItPasses(t *testing.T) {
	tries := 0
	seqtest.Test(t, shopOptions(t), func(s *seqtest.Session) {
		s.Retry(time.Minute, func() {
			switch tries++; tries {
			case 1:
				s.Get("/me")
			case 2:
				assert.Fail(s, "not yet")
			case 3:
				s.Get("/me").Status(http.StatusOK)
			}
		})
	})
	assert.Equal(t, 4, tries)
}

// API-6
func TestAGoStepDrivesTheSequenceThatCallsIt(t *testing.T) {
	runtest.NeedsBrowser(t)
	var events []string
	opts := shopOptions(t)
	opts.Steps = map[string]seqtest.StepFunc{"readTitle": func(ctx context.Context, _ map[string]any) (any, error) {
		s := seqtest.SessionOf(ctx)
		s.Cleanup(func() { events = append(events, "teardown on "+s.Title()) })
		return s.Title(), nil
	}}
	seqtest.Test(t, opts, func(s *seqtest.Session) {
		other := s.NewUser("other")
		other.Goto("/controls.html")
		s.Goto("/cart")
		events = append(events, s.Step("readTitle", nil).String(), other.Step("readTitle", nil).String())
	})
	assert.Equal(t, []string{"Your cart", "Controls", "teardown on Controls", "teardown on Your cart"}, events)
	assert.Nil(t, seqtest.SessionOf(t.Context()))
}

func TestLocatorsMayBeKeptAndNotUsed(t *testing.T) {
	type cartPage struct{ pay, email *seqtest.Locator }
	seqtest.Test(t, shopOptions(t), func(s *seqtest.Session) {
		find := func(selector string) *seqtest.Locator { return s.Find(selector) }
		page := cartPage{pay: s.Find("text=Pay"), email: find("label=Email")}
		assert.NotNil(s, s.Find("h1"))
		open := func() *seqtest.Locator {
			s.Get("/cart")
			return s.Find("h1")
		}
		open()
		assert.NotZero(s, page)
		s.Get("/cart")
	})
}

func TestSetupCleansUpWhileTheLocksAreHeld(t *testing.T) {
	cleaned := false
	opts := shopOptions(t)
	opts.Setup = func(t *testing.T, _ *seqtest.Env) { t.Cleanup(func() { cleaned = true }) }
	seqtest.Sequence{Locks: []string{"database"}}.Test(t, opts, func(s *seqtest.Session) { s.Get("/cart") })
	assert.True(t, cleaned)
}

func TestTheBodysSessionWorksInAGoStepAndTheReverse(t *testing.T) {
	var outer *seqtest.Session
	var kept *seqtest.Response
	opts := shopOptions(t)
	opts.Steps = map[string]seqtest.StepFunc{"get": func(ctx context.Context, _ map[string]any) (any, error) {
		kept = seqtest.SessionOf(ctx).Get("/cart")
		return outer.Get("/api/orders/1").Text(), nil
	}}
	seqtest.Test(t, opts, func(s *seqtest.Session) {
		outer = s
		assert.JSONEq(s, `{"total": 42}`, s.Step("get", nil).String())
		kept.Status(http.StatusOK)
	})
}

func TestThePollThatTestifyLeavesBehindFailsNothing(t *testing.T) {
	ended, gone := make(chan struct{}), make(chan struct{})
	seqtest.Test(t, shopOptions(t), func(s *seqtest.Session) {
		s.Get("/cart")
		assert.Never(s, func() bool {
			defer close(gone)
			<-ended
			s.Get("/cart")
			t.Error("the step returned")
			return false
		}, time.Millisecond, time.Hour)
	})
	close(ended)
	<-gone
}
