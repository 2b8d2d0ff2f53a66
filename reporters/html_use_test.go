package reporters

import (
	"image"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
)

const checkoutPath = "shop/checkout.json"

func TestHTMLListsFailuresOnTheFirstScreen(t *testing.T) {
	env := serveReports(t, map[string]*result.Suite{
		"/many": many(15, strings.Repeat("a long message ", 40)),
		"/one":  suiteOf(sequence("a.json", result.Pass, 1), sequence("b.json", result.Fail, 1)),
		"/all":  detailed(),
	})
	const fits = `document.documentElement.scrollWidth <= screen.width`
	env.Check(t,
		on("/many", "a line each", opened(""), onScreen(row("f14/s14.json")), says(row("f14/s14.json")+".gist", "a long message")),
		onPhone("/many", "on a phone", onScreen(row("f9/s9.json")), holds(fits), visit("/all#checkout"), opened(checkoutPath), holds(fits)),
		on("/one", "a lone failure starts open", opened("b.json"), clickRow("a.json"), addressIs("#a.json"), back, opened("b.json")),
		on("/all", "each way of ending",
			says("#interrupted", "the time limit ran out"),
			says(row("broken.json")+".badge", "nloadable"), says(row("broken.json")+".gist", `unknown tool "inptu"`),
			says(row("shop/search.json")+".gist", "attempt 1: step 3 of 4"),
			says(row("shop/coupon.json")+".badge", "uarantined"),
			says(row("shop/gift card.json")+".gist", "needs the payment sandbox"),
			says(row("TestRefund/by_card")+".gist", "step 1: it passes"), says(row("TestRefund/by_card")+".title", "1 weak")),
	)
}

func TestHTMLAddressFollowsThePage(t *testing.T) {
	env := serveReports(t, map[string]*result.Suite{"/r": detailed()})
	env.Check(t,
		on("/r", "rows",
			clickRow("broken.json"), addressIs("#broken.json"),
			clickRow("shop/gift card.json"), addressIs("#shop/gift%20card.json"),
			reload, opened("broken.json,shop/gift card.json"), onScreen(row("shop/gift card.json")),
			back, opened("broken.json"), back, opened(""), addressIs(""),
			forward, opened("broken.json"), clickRow("broken.json"), addressIs("")),
		on("/r", "filters",
			click("#show-failed"), choose("#folder", "shop/"), search("pay now"), clickRow(checkoutPath),
			addressIs("#shop/checkout.json?status=failed&q=pay+now&folder=shop/"),
			reload, shown(checkoutPath), opened(checkoutPath), valueIs("#search", "pay now"),
			back, opened(""), back, valueIs("#search", ""), valueIs("#folder", "shop/"),
			back, says("#shown", "5 of 10"), back, says("#shown", "10 of 10")),
		on("/r#broken.json", "a hidden row leaves the address", click("#show-flaky"), addressIs("#?status=flaky"), reload, shown("shop/search.json")),
		on("/r#welcome?status=failed", "a link wins over a filter", opened("welcome.json"), says("#shown", "10 of 10")),
		on("/r#?tag=gone&status=gone&sort=gone", "unknown values", says("#shown", "10 of 10")),
		on("/r#nowhere", "an unknown name", says("#unknown", "nowhere"), opened(""), clickRow("broken.json"), is("#unknown", "hidden")),
	)
}

func TestHTMLOpensARowByAnyOfItsNames(t *testing.T) {
	suite := detailed()
	suite.Sequences = append(suite.Sequences, sequence("a+b&c?q=50%.json", result.Pass, 1), sequence("checkout.json", result.Pass, 1))
	env := serveReports(t, map[string]*result.Suite{"/r": suite})
	var steps []string
	for _, link := range []struct{ name, path string }{
		{"shop/checkout.json", checkoutPath},
		{"shop%2Fcheckout.json", checkoutPath},
		{"shop/checkout", checkoutPath},
		{"Pay by card", checkoutPath},
		{"sequences/shop/checkout.json:31", checkoutPath},
		{"TestApp/shop/checkout", checkoutPath},
		{"checkout", "checkout.json"},
		{"search", "shop/search.json"},
		{"TestSequences/shop/gift_card", "shop/gift card.json"},
		{"TestRefund/by_card", "TestRefund/by_card"},
		{"refund_test.go", "TestRefund/by_card"},
		{"a+b&c?q=50%.json", "a+b&c?q=50%.json"},
	} {
		steps = append(steps, visit("/r#?q=nothing+matches"), shown(""),
			visit("/r#"+link.name), opened(link.path), onScreen(row(link.path)+"> summary"))
	}
	env.Check(t, on("/r", "though a filter hides it", steps...))
}

func TestHTMLCountsAndOrderFollowTheFilters(t *testing.T) {
	env := serveReports(t, map[string]*result.Suite{"/r": detailed()})
	offers := func(menu, text string) string {
		return holds(`[...document.querySelector('` + menu + `').options].some((option) => option.text === ` + quoted(text) + `)`)
	}
	first := func(path string) string { return is(".sequence:first-child"+row(path), "visible") }
	env.Check(t,
		on("/r", "counts",
			choose("#tag", "contract"), says("#show-all", "3"), says("#show-failed", "2"), says("#show-flaky", "0"),
			offers("#folder", "shop/ (0)"), offers("#tag", "ui (5)"),
			click("#show-failed"), offers("#tag", "ui (2)"), offers("#folder", "api/ (2)"), says("#show-passed", "1"),
			search("stock"), says("#show-all", "1"), offers("#tag", "ui (0)")),
		on("/r", "order",
			choose("#sort", "duration"), first(checkoutPath), addressIs("#?sort=duration"),
			reload, first(checkoutPath), is(".sequence:nth-child(2)"+row("shop/coupon.json"), "visible"),
			choose("#sort", "name"), first("api/health.json"), back, back, first("api/order.json")),
	)
}

func TestHTMLCopiesTheRerunCommand(t *testing.T) {
	env := serveReports(t, map[string]*result.Suite{"/r": detailed()})
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, Files{HTML: file, Rerun: rerun}.Write(detailed()))
	onDisk := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), Fragment: "api/order"}
	copies := func(path string) []string {
		button := row(path) + "[data-testid=copy]"
		return []string{
			press("Tab"), is(button, "focused"), press("Enter"), says(button, "Copied"),
			click("#search"), press("ControlOrMeta+v"), valueIs("#search", "seqtest run "+path),
		}
	}
	// Only a secure origin, as the test's own is, has navigator.clipboard.
	insecure := holds(`delete Navigator.prototype.clipboard`)
	env.Check(t,
		on("/r#broken", "with the clipboard API", copies("broken.json")...),
		on("/r#checkout", "without it", append([]string{insecure}, copies(checkoutPath)...)...),
		runtest.Case{
			Name: "from a file", Fields: `"startUrl": ` + quoted(onDisk.String()),
			Steps: append(copies("api/order.json"), back, valueIs("#search", ""), opened("api/order.json")),
		},
	)
}

// WHY-2
func TestHTMLStepsOpenToTheirEvents(t *testing.T) {
	env := serveReports(t, map[string]*result.Suite{"/r": detailed()})
	step := func(label string) string {
		return row(checkoutPath) + `[data-testid=steps] [data-step="` + label + `"] `
	}
	reading := []string{
		says(step("0")+"> .step", "before step 1"),
		says(step("2.1"), "typed ada@example.org in browser buyer"),
		says(step("4"), `assert ".thanks" visible not reached`),
		says(step("2.2")+"[data-testid=problems]", "2 errors, 1 warning ERROR saving cart"),
		is(step("2.2")+"[data-kind=log]", "hidden"), click(step("2.2") + "summary"),
		says(step("2.2")+".event:nth-child(2)", `database is locked" store.go:88`),
		says(step("2.2")+".event:nth-child(3)", "try later"),
		says(step("3")+"[data-kind=exception]", "at banner (index.js:231)"),
		click(step("0.1.1") + "summary"), says(step("0.1.1")+".event", "POST /session -> 204"),
	}
	inGo := row("TestRefund/by_card")
	env.Check(t,
		on("/r#checkout", "with scripts", reading...),
		on("/r?noscript", "without scripts",
			append([]string{clickRow(checkoutPath), is("#filters", "hidden"), is(row(checkoutPath)+".copy", "hidden")}, reading...)...),
		on("/r", "a search finds errors and input", search("store.go:88 ada@example"), shown(checkoutPath)),
		on("/r#TestRefund/by_card", "the time before step 1 is derived", says(inGo+`[data-step="0"]`, "250 ms")),
		on("/r#TestRefund/by_card", "an audit",
			says(inGo+".trial:first-child", "POST /api/refunds never reached the app refund_test.go:21"),
			says(inGo+".trial:first-child [data-testid=remedy]", "reload the page"),
			is(inGo+".trial:last-child[data-outcome=sound]", "visible"),
			click(inGo+".trial .copy"), says(inGo+".trial .copy", "Copied"),
			click("#search"), press("ControlOrMeta+v"), valueIs("#search", "SEQTEST_AUDIT=1 go test -run '^TestRefund$'")),
	)
}

func TestHTMLViewer(t *testing.T) {
	large, err := os.Create(filepath.Join(t.TempDir(), "large.png"))
	require.NoError(t, err)
	require.NoError(t, png.Encode(large, image.NewGray(image.Rect(0, 0, 1600, 1200))))
	require.NoError(t, large.Close())
	suite := detailed()
	named(suite, checkoutPath).Steps[0].Picture = large.Name()
	env := serveReports(t, map[string]*result.Suite{"/r": suite})

	open := click(row(checkoutPath) + `[data-step="1"] > .zoom`)
	fullSize := holds(`document.getElementById('viewer-image').width === 1600`)
	panned := holds(`document.getElementById('viewer-stage').scrollLeft > 0`)
	env.Check(t,
		on("/r#checkout", "captions",
			open, says("#viewer-caption", "shop/checkout · attempt 2 of 2 · after step 1: goto /cart (1 of 4)"), onScreen("#viewer-image"),
			press("ArrowRight"), press("ArrowRight"), says("#viewer-caption", `screenshot · failed at step 3: click "#pay"`),
			click("#viewer-next"), says("#viewer-caption", `attempt 1 of 2 · screenshot · failed at step 2.1: type "#user" (4 of 4)`),
			press("ArrowLeft"), says("#viewer-caption", "(3 of 4)"), press("Escape"), is("#viewer", "hidden")),
		on("/r", "full size, and Back",
			clickRow(checkoutPath), open, click("#viewer-image"), fullSize, panned, back, is("#viewer", "hidden")),
		onPhone("/r#checkout", "panning on a phone",
			open, fullSize, `input swipe "from": {"x": 300, "y": 400}, "to": {"x": 60, "y": 400}, "durationMs": 100`, panned,
			onScreen("#viewer-close"), click("#viewer-size"), onScreen("#viewer-image")),
	)
}
