package usage

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

func TestEachDoubtSaysWhy(t *testing.T) {
	sent := func(method string) func(*Log) { return func(l *Log) { l.Sent(method) } }
	visited := func(address string) func(*Log) { return func(l *Log) { l.Visited(address) } }
	attached := func(kind string) func(*Log) { return func(l *Log) { l.Attached(cdp.TargetInfo{Type: kind}) } }
	heard := func(method, params string) func(*Log) {
		return func(l *Log) { l.Heard(&cdp.Event{Method: method, Params: []byte(params)}) }
	}
	answer := func(kind, url, name, value string) func(*Log) {
		return heard("Network.responseReceived", fmt.Sprintf(`{"type":%q,"response":{"url":%q,"headers":{%q:%q}}}`, kind, url, name, value))
	}
	const unanswered = "a request that the browser itself sent was still unanswered"
	leftOpen := func(kind, method, document string) func(*Log) {
		return func(l *Log) {
			heard("Network.requestWillBeSent", fmt.Sprintf(`{"requestId":"1","type":%q,"request":{"method":%q},"documentURL":%q}`, kind, method, document))(l)
			l.AwaitAnswers(t.Context(), 0)
		}
	}
	workerScript := heard("Network.requestWillBeSent", `{"requestId":"w","type":"Script","documentURL":"/w.js","request":{"url":"/w.js"}}`)
	workerStarts := func(l *Log) { l.Attached(cdp.TargetInfo{ID: "w", Type: "worker"}) }
	inTurn := func(uses ...func(*Log)) func(*Log) {
		return func(l *Log) {
			for _, use := range uses {
				use(l)
			}
			l.AwaitAnswers(t.Context(), 0)
		}
	}
	failed := func(kind string, canceled bool) func(*Log) {
		return func(l *Log) {
			heard("Network.requestWillBeSent", fmt.Sprintf(`{"requestId":"1","type":%q}`, kind))(l)
			heard("Network.loadingFailed", fmt.Sprintf(`{"requestId":"1","type":%q,"canceled":%t}`, kind, canceled))(l)
			l.AwaitAnswers(t.Context(), 0)
		}
	}
	for _, c := range []struct {
		use func(*Log)
		why string
	}{
		{sent("Page.navigate"), ""},
		{sent("Fetch.enable"), ""},
		{sent("Debugger.enable"), "it used the debugger"},
		{sent("DOM.setFileInputFiles"), "it gave the page a file"},
		{sent("Input.dispatchTouchEvent"), "it used touch"},
		{sent("Input.cancelDragging"), "it dragged"},
		{sent("Page.printToPDF"), "a step made a call that is not known to leave no trace (Page.printToPDF)"},
		{visited("about:blank"), ""},
		{visited("http://app.test/more"), ""},
		{visited("https://app.test/"), "it had a document of a second origin, https://app.test"},
		{visited("http://u:p@app.test/"), "it had credentials in a URL"},
		{visited("chrome-error://chromewebdata/"), "a page did not load"},
		{visited("data:text/html,"), "it had a data: document"},
		{visited("http://app.test/%"), "it opened an address that cannot be read"},
		{attached("worker"), ""},
		{attached("shared_worker"), ""},
		{attached("service_worker"), "its page used a service worker"},
		{attached("iframe"), "its page had a frame of another site, or a sandboxed one"},
		{heard("Browser.downloadWillBegin", `{}`), "it downloaded a file"},
		{heard("seqtest.doubt", `"fetchLater"`), "its page used fetchLater"},
		{heard("Network.webSocketCreated", `{"url":"ws://u:p@app.test/"}`), "it had credentials in a URL"},
		{heard("Network.requestWillBeSent", `{"request":{"url":"http://app.test/@vite/client?to=a@b"}}`), ""},
		{heard("Network.responseReceivedExtraInfo", `{"headers":{"location":"//u:p@app.test/"}}`), "it had credentials in a URL"},
		{heard("Network.responseReceivedExtraInfo", `{"headers":{"location":"/in?next=http://a@b/"}}`), ""},
		{answer("Document", "http://app.test/", "accept-ch", "DPR"), "a server answered with Accept-CH, which the browser remembers"},
		{answer("Document", "http://app.test/", "Origin-Agent-Cluster", "?1"), ""},
		{answer("Fetch", "http://app.test/api", "nel", "{}"), "a server answered with NEL, which the browser remembers"},
		{answer("Script", "http://cdn.test/a.js", "nel", "{}"), ""},
		{leftOpen("Fetch", "POST", "http://app.test/"), ""},
		{leftOpen("Other", "GET", "http://app.test/"), ""},
		{leftOpen("Other", "POST", "http://app.test/"), unanswered},
		{leftOpen("Other", "GET", "about:blank"), unanswered},
		{leftOpen("Ping", "POST", "http://app.test/"), unanswered},
		{leftOpen("NewKind", "GET", "http://app.test/"), unanswered},
		{inTurn(workerScript), unanswered},
		{inTurn(workerScript, workerStarts), ""},
		{inTurn(workerStarts, workerScript), ""},
		{failed("Ping", true), unanswered},
		{failed("Ping", false), ""},
		{failed("Fetch", true), ""},
		{failed("Manifest", true), ""},
		{func(l *Log) { l.Mocked("Content-Type") }, ""},
		{func(l *Log) { l.Mocked("Alt-Svc") }, "a route answered with Alt-Svc, which the browser remembers"},
		{func(l *Log) { l.Held("Fetch") }, ""},
		{func(l *Log) { l.Held("CSPViolationReport") }, "a route delayed a request that outlives its page"},
		{func(l *Log) { l.Spoil("first"); l.Spoil("second") }, "first"},
	} {
		var log Log
		log.Visited("http://app.test/")
		c.use(&log)
		assert.Equal(t, c.why, log.Traces().Doubt)
	}
}
