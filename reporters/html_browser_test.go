package reporters

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// The report is used in a real browser, by sequences.
func TestEV2_TheReportInABrowser(t *testing.T) {
	const awkward = `"'></pre></summary></script><img id=injected src=x onerror=document.title=1>&amp; é 日本`
	env := runtest.New(t, runner.Options{})
	for path, page := range map[string]string{
		"/report":  render(t, HTML{Rerun: rerun}.Write, everyKind()),
		"/awkward": render(t, HTML{Rerun: rerun}.Write, saying(awkward)),
	} {
		env.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	}
	quoted := func(text string) string { return jsonv.NewString(text).String() }
	click := func(selector string) string { return `input click "selector": ` + quoted(selector) }
	choose := func(selector, value string) string {
		return fmt.Sprintf(`input select "selector": %q, "value": %s`, selector, quoted(value))
	}
	search := func(text string) string { return `input type "selector": "#search", "text": ` + quoted(text) }
	is := func(selector, condition string) string {
		return fmt.Sprintf(`assert "selector": %s, "condition": %q`, quoted(selector), condition)
	}
	says := func(selector, text string) string {
		return is(selector, "text") + `, "operator": "contains", "right": ` + quoted(text)
	}
	holds := func(expression string) string { return `wait "expression": ` + quoted(expression) }
	shown := func(paths string) string {
		return holds(`[...document.querySelectorAll('.sequence')].filter((s) => s.checkVisibility()).map((s) => s.dataset.path).sort().join() === ` + quoted(paths))
	}
	on := func(path, name string, steps ...string) runtest.Case {
		return runtest.Case{Name: name, Fields: `"startUrl": "$URL` + path + `"`, Steps: steps}
	}
	const checkout, health = `[data-path="shop/checkout.json"] `, `[data-path="api/health.json"] `
	const bar = `((label) => document.querySelector('` + checkout + `[data-step="' + label + '"] .track i').getBoundingClientRect())`

	env.Check(t,
		on("/report", "verdicts",
			says("#verdict", "Failed"), says("#shown", "9 of 9"),
			click("#show-failed"), shown("api/order.json,api/v1.2/stock.json,broken.json,shop/checkout.json"),
			click("#show-error"), shown("api/v1.2/stock.json"),
			click("#show-flaky"), shown("shop/search.json"),
			click("#show-all"), says("#shown", "9 of 9")),
		on("/report", "tags and folders",
			choose("#tag", "smoke"), shown("shop/checkout.json"),
			choose("#tag", "no tags"), shown("broken.json,welcome.json"),
			choose("#tag", "contract"), choose("#folder", "api/v1.2/"), shown("api/v1.2/stock.json"),
			choose("#folder", "shop/"), shown(""), is("#nothing", "visible"),
			click("#clear"), says("#shown", "9 of 9"), is("#nothing", "hidden")),
		on("/report", "search",
			search("COOKIE-BANNER covered"), shown("shop/checkout.json"),
			search("GET /health"), shown("api/health.json"),
			search("payment sandbox"), shown("shop/gift card.json"),
			search(".*"), says("#shown", "0 of 9")),
		on("/report#shop/checkout.json", "timeline",
			is(checkout+`[data-step="2.2"]`, "visible"), says(checkout+`[data-step="2.2"]`, "the page went to /cart"),
			says(checkout+`[data-testid=steps] [data-status=failed]`, `click "#pay"`), says(checkout+`[data-testid=teardown]`, "DELETE /cart"),
			holds(bar+`('1').left < `+bar+`('3').left && `+bar+`('1').width * 10 < `+bar+`('3').width`),
			is(health+`[data-testid=step]`, "hidden"), click(health+"> summary"), is(health+`[data-testid=step]`, "visible")),
		on("/report#shop/checkout.json", "pictures",
			click(checkout+`[data-testid=picture]`), says("#viewer-caption", "(1 of 3)"), holds(`document.getElementById('viewer-image').naturalWidth > 0`),
			`input press "key": "ArrowRight"`, says("#viewer-caption", "(2 of 3)"),
			click("#viewer-close"), is("#viewer", "hidden")),
		on("/awkward", "text stays text",
			is("#injected", "absent"), holds(`document.scripts.length === 1 && document.images.length === 1`),
			says("#interrupted", awkward), says(`[data-testid=headline]`, awkward), says(`[data-testid=step]`, awkward),
			says(`[data-testid=rerun]`, awkward), says(`[data-testid=artifact]`, awkward),
			search("<img id=injected"), says("#shown", "3 of 3"), search("<video"), says("#shown", "0 of 3")),
	)
}
