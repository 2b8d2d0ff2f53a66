package reporters

import (
	"testing"

	"github.com/seqtest/seqtest/result"
)

// The report is used in a real browser, by sequences.
func TestEV2_TheReportInABrowser(t *testing.T) {
	const awkward = `"'></pre></summary></script><img id=injected src=x onerror=document.title=1>&amp; é 日本 ?q=1#%2 +`
	env := serveReports(t, map[string]*result.Suite{"/report": everyKind(), "/awkward": sayingAll(awkward)})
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
			is("#injected", "absent"), holds(`document.scripts.length === 1 && document.images.length === 4`),
			says("#interrupted", awkward), click(".sequence:first-child > summary"),
			holds(`location.hash !== ''`), reload, holds(`document.querySelector('.sequence').open`),
			holds(`['headline', 'step', 'rerun', 'artifact', 'input', 'connection', 'event', 'problems', 'output', 'trial', 'remedy', 'link']
				.every((id) => document.querySelector('[data-testid=' + id + ']').textContent.includes(`+quoted(awkward)+`))`),
			click(".sequence[open] [data-testid=picture]"), says("#viewer-caption", awkward), press("Escape"),
			search("<img id=injected"), says("#shown", "3 of 3"), reload, valueIs("#search", "<img id=injected"),
			search("<video"), says("#shown", "0 of 3"),
			visit("/awkward#<img id=injected>"), says("#unknown", "<img id=injected>"), is("#injected", "absent")),
		on("/awkward", "rows with one path have a link each",
			click(".sequence:nth-child(2) > summary"), holds(`location.hash.endsWith('~2')`),
			click(".sequence[open] [data-testid=link]"), reload,
			holds(`[...document.querySelectorAll('.sequence')].map((row) => row.open).join() === 'false,true,false'`)),
	)
}
