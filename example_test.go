package seqtest_test

import (
	"context"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/openapi"
)

// t is the test that an example stands in. TestExamples runs each.
var t *testing.T

// Each file under the folder becomes a subtest.
func ExampleRun() {
	seqtest.Run(t, seqtest.Options{Handler: shop, Dir: "testdata/shop/sequences", Folders: []string{"cart"}})
}

func ExampleTest() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Find("label=Email").Fill("ada@example.org")
		s.Find(`role=button[name="Pay"]`).Click()
		s.Find("text=Thank you").Expect().Visible()
	})
}

func ExampleOptions() {
	opts := seqtest.Options{Handler: shop, Retries: 1, StepTimeout: 10 * time.Second}
	seqtest.Test(t, opts, func(s *seqtest.Session) {
		s.Get("/cart").Status(http.StatusOK)
	})
}

// Setup gives each run an app of its own, and signs it in.
func ExampleEnv() {
	opts := seqtest.Options{Setup: func(_ *testing.T, env *seqtest.Env) {
		env.Handler = shop // a real app would get env.URL, env.Logger and a new database
		env.Cookies = []*http.Cookie{{Name: "user", Value: "ada"}}
	}}
	seqtest.Test(t, opts, func(s *seqtest.Session) {
		s.Goto("/me")
		s.Find("body").Expect().Text("ada")
	})
}

// A file calls the step as:
//
//	{"tool": "orderTotal", "params": {"id": "1", "saveAs": "total"}}
func ExampleStepFunc() {
	orderTotal := func(ctx context.Context, params map[string]any) (any, error) {
		var order struct{ Total int }
		seqtest.SessionOf(ctx).Get("/api/orders/" + params["id"].(string)).JSON(&order)
		return order.Total, nil
	}
	seqtest.Run(t, seqtest.Options{
		Handler: shop, Dir: "testdata/shop/sequences", Folders: []string{"orders"},
		Steps: map[string]seqtest.StepFunc{"orderTotal": orderTotal},
	})
}

func ExampleSequence() {
	signedIn := seqtest.Sequence{Tags: []string{"ui"}, Auth: "sign-in", Locks: []string{"mailbox"}}
	signedIn.Test(t, seqtest.Options{Handler: shop, Dir: "testdata/shop/sequences"}, func(s *seqtest.Session) {
		s.Goto("/me")
		s.Find("body").Expect().Text("ada")
	})
}

func ExampleEmulation() {
	phone := seqtest.Sequence{Emulate: seqtest.Emulation{Device: "iPhone X", Locale: "en-GB"}}
	phone.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Expect().Truthy(`screen.width === 375 && navigator.language === "en-GB"`)
	})
}

func ExampleGeolocation() {
	inOslo := seqtest.Sequence{Emulate: seqtest.Emulation{Geolocation: &seqtest.Geolocation{Latitude: 59.91, Longitude: 10.75}}}
	inOslo.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Eval(`navigator.geolocation.getCurrentPosition((at) => document.title = at.coords.latitude)`)
		s.Expect().Title("59.91")
	})
}

func ExampleAllow() {
	lenient := seqtest.Sequence{Allow: seqtest.Allow{Exceptions: []string{"analytics is not defined"}}}
	lenient.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Eval(`document.body.append(Object.assign(document.createElement("script"), {text: "analytics.start()"}))`)
		s.Expect().Title("Your cart")
	})
}

// A helper steps aside, so that its failures are placed where it is called.
func ExampleSession() {
	expectUser := func(s *seqtest.Session, want string) {
		s.Helper()
		assert.Equal(s, want, s.Get("/me").Text())
	}
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(ada *seqtest.Session) {
		grace := ada.NewUser("grace")
		ada.Goto("/sign-in?user=ada")
		grace.Goto("/sign-in?user=grace")
		expectUser(ada, "ada")
		expectUser(grace, "grace")
	})
}

func ExampleSession_Retry() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Post("/api/orders", nil)
		s.Retry(5*time.Second, func() {
			s.Get("/api/orders/1").Status(http.StatusOK)
		})
	})
}

func ExampleArgs() {
	seqtest.Test(t, seqtest.Options{Handler: shop, Dir: "testdata/shop/sequences"}, func(s *seqtest.Session) {
		s.Run("sign-in", seqtest.Args{"user": "grace"})
		s.Step("storage", seqtest.Args{"action": "clear", "reason": "to sign out"})
		s.Get("/me").Status(http.StatusUnauthorized)
	})
}

func ExampleValue() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		var count int
		s.Eval(`selector => document.querySelectorAll(selector).length`, "#items li").Decode(&count)
		require.Equal(s, 2, count)
	})
}

func ExampleLocator() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		items := s.Find("#items li")
		assert.Equal(s, 2, items.Count())
		assert.Equal(s, "Remove", items.Nth(-1).Find("role=button").Text())
	})
}

func ExampleClickOptions() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Find("h1").ClickWith(seqtest.ClickOptions{Count: 3})
		s.Expect().Truthy(`getSelection().toString().trim() === "Cart"`)
	})
}

func ExampleDialog() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		tea := s.Find(`li:has-text("Tea")`)
		tea.Find("text=Remove").WithDialog(seqtest.Dialog{MessageContains: "Remove Tea?"}).Click()
		tea.Expect().Absent()
	})
}

func ExampleDownload() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		receipt := s.Find("text=Receipt").ClickForDownload()
		assert.Equal(s, "receipt.txt", receipt.Name)
		assert.Equal(s, "Total: 42", string(receipt.Data))
	})
}

func ExampleExpectation() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Find("#items li").Expect().Texts("Tea Remove", "Milk Remove")
		s.Find("label=Email").Timeout(10 * time.Second).Expect().Enabled()
	})
}

func ExamplePageExpectation() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		help := s.Find("text=Help").ClickForPopup()
		help.Expect().URL("/controls.html")
		s.Expect().Title("Your cart")
	})
}

func ExampleRoute() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Route("/api/orders", seqtest.Route{Method: http.MethodPost, Status: http.StatusServiceUnavailable})
		s.Goto("/cart")
		s.Find("text=Pay").Click()
		s.Find("role=status").Expect().Text("Try again")
	})
}

func ExampleOpenAPI() {
	seqtest.Test(t, seqtest.Options{Handler: shop, OpenAPI: openapi.From("testdata/shop/openapi.yaml")}, func(s *seqtest.Session) {
		s.Get("/api/orders/1") // fails if the answer does not fit the document
	})
}

func ExampleRequest() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		page := s.Send(seqtest.Request{URL: "/sign-in", Query: url.Values{"user": {"ada"}}, Follow: true})
		require.Equal(s, s.Env().BaseURL+"/me", page.URL())
	})
}

func ExamplePart() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Send(seqtest.Request{URL: "/api/returns", Multipart: []seqtest.Part{
			{Name: "reason", Text: "Too small"},
			{Name: "proof", File: "testdata/shop/cart.html"},
		}}).Includes(map[string]any{"proof": "cart.html"})
	})
}

func ExampleEvent() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		events := s.Send(seqtest.Request{URL: "/api/orders/1/progress", Events: 2}).Events()
		require.Equal(s, "shipped", events[1].Data)
	})
}

func ExampleResponse() {
	seqtest.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		var order struct{ Total int }
		s.Get("/api/orders/1").Status(http.StatusOK).JSON(&order)
		require.Equal(s, 42, order.Total)
	})
}
