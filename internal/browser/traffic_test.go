package browser_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/usage"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func TestOfflineHoldsInFramesAndWorkers(t *testing.T) {
	s := newSite(t)
	const reach = `fetch('/plain', {cache: 'no-store'}).then(() => 'reached', () => 'cut')`
	const reachAndState = reach + `.then((r) => r + ' ' + navigator.onLine)`
	s.serve("/answers.js", "text/javascript", `onmessage = (e) => `+reach+`.then((r) => e.ports[0].postMessage(r))`)
	s.serve("/inner", "text/html", `<script>onmessage = (e) => `+reachAndState+`.then((r) => e.ports[0].postMessage(r))</script>`)
	s.serve("/outer", "text/html", `<iframe src="`+s.other+`/inner"></iframe><script>
		const worker = new Worker('/answers.js');
		const heard = [];
		ononline = onoffline = (e) => heard.push(e.type);
		const ask = (whom, ...origin) => new Promise((done) => {
			const {port1, port2} = new MessageChannel();
			port1.onmessage = (e) => done(e.data);
			whom.postMessage('', ...origin, [port2]);
		});
		const ready = navigator.serviceWorker.register('/answers.js').then(() => navigator.serviceWorker.ready);
		const all = async () => [await `+reachAndState+`, await ask(frames[0], '*'), await ask(worker), await ask((await ready).active)].join();
	</script>`)
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, browser.InstanceOptions{})
		open(t, page, s.url+"/outer")
		becomes := func(c network.Conditions, want string) {
			t.Helper()
			require.NoError(t, network.SetConditions(t.Context(), page, c))
			assert.EventuallyWithT(t, func(collect *assert.CollectT) { // workers are not waited for
				assert.Equal(collect, want, browser.Evaluate(t, page, `all()`))
			}, 10*time.Second, 20*time.Millisecond)
		}
		const online = `"reached true,reached true,reached,reached"`
		becomes(network.Conditions{}, online)
		becomes(network.Conditions{Offline: true}, `"cut false,cut false,cut,cut"`)
		becomes(network.Conditions{}, online)
		assert.Equal(t, `["offline","online"]`, browser.Evaluate(t, page, `heard`))

		require.NoError(t, network.SetConditions(t.Context(), page, network.Conditions{Offline: true}))
		open(t, page, "data:text/html,another process")
		assert.Equal(t, "false", browser.Evaluate(t, page, `navigator.onLine`))
	})
}

func TestWorkletsStart(t *testing.T) {
	s := newSite(t)
	s.serve("/paint.js", "text/javascript", `registerPaint('plain', class { paint() {} })`)
	s.serve("/audio.js", "text/javascript", `registerProcessor('greeter', class extends AudioWorkletProcessor {
		constructor() { super(); this.port.postMessage('hello') }
		process() { return false }
	})`)
	s.serve("/worklets", "text/html", `<script>
		const greeting = async () => {
			const audio = new AudioContext();
			await Promise.all([CSS.paintWorklet.addModule('/paint.js'), audio.audioWorklet.addModule('/audio.js')]);
			return new Promise((done) => { new AudioWorkletNode(audio, 'greeter').port.onmessage = (e) => done(e.data) });
		};
	</script>`)
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, browser.InstanceOptions{})
		require.NoError(t, network.SetConditions(t.Context(), page, network.Conditions{}))
		for range 2 {
			open(t, page, s.url+"/worklets")
			assert.Equal(t, `"hello"`, browser.Evaluate(t, page, `greeting()`))
			require.NoError(t, network.SetConditions(t.Context(), page, network.Conditions{}))
		}
	})
}

func TestAnInterceptorSeesLargeAndBinaryBodies(t *testing.T) {
	s := newSite(t)
	s.HandleFunc("/sink", func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) })
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, browser.InstanceOptions{})
		open(t, page, s.url)
		bodies := make(chan string, 1)
		_, err := network.Intercept(t.Context(), page, func(r network.HeldRequest) *network.Ruling {
			if r.Method == http.MethodPost {
				bodies <- r.Body
			}
			return nil
		})
		require.NoError(t, err)
		for body, want := range map[string]string{
			`'é'`:                               "é",
			`'x'.repeat(3e6)`:                   strings.Repeat("x", 3e6),
			`new Uint8Array([0, 255, 128, 10])`: "\x00\xff\x80\n",
			`new Blob(['a', 'b'])`:              "ab",
		} {
			browser.Evaluate(t, page, fmt.Sprintf(`fetch('/sink', {method: 'POST', body: %s}).then((r) => r.status)`, body))
			got := <-bodies
			assert.True(t, got == want, "%s: got %d bytes, %.20q", body, len(got), got)
		}
	})
}

func (s site) serveDownload() {
	s.serve("/links", "text/html", `<a id=plain href=/file>get</a> <a id=marked download href=/plain>get</a>`)
	s.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.WriteString(w, "abc")
	})
}

func TestADownloadKeepsOnlyItsOwnContextFromReuse(t *testing.T) {
	s := newSite(t)
	s.serveDownload()
	doubt := func(p *browser.Page) string { return p.Instance().Usage().Traces().Doubt }
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		bystander := newTab(t, pool, browser.InstanceOptions{})
		for _, script := range []string{
			`plain.click()`, `void document.body.append(Object.assign(document.createElement('iframe'), {src: '/file'}))`,
		} {
			page := newTab(t, pool, browser.InstanceOptions{})
			open(t, page, s.url+"/links")
			browser.Evaluate(t, page, script)
			require.Eventually(t, func() bool { return doubt(page) != "" }, runtest.Patience, 10*time.Millisecond, script)
			assert.Equal(t, usage.Download, doubt(page), script)
		}
		assert.Empty(t, doubt(bystander))
	})
}

// Such a browser announces no download, since to ask for that would change where its downloads go.
func TestADownloadInABorrowedTabIsNotWaitedFor(t *testing.T) {
	s := newSite(t)
	s.serveDownload()
	t.Setenv("HOME", t.TempDir())
	page := runtest.Attach(t, runtest.StartBrowser(t, s.url+"/links"), "/links")
	open(t, page, s.url+"/links")
	for _, script := range []string{`plain.click()`, `marked.click()`} {
		since := page.Mark()
		browser.Evaluate(t, page, script)
		_, err := page.Settle(browser.Bounded(t), since, time.Hour)
		require.NoError(t, err, script)
	}
}
