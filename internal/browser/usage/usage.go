// Package usage follows what a browser context is used for, to tell whether wiping it
// would remove every trace. Whatever is not known to be harmless is a doubt.
package usage

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// Traces are what a context holds, besides cookies and caches.
type Traces struct {
	Doubt   string // why wiping may not be enough, as a sentence about the sequence; "" if it is
	Origin  string // the one that it has had a document of
	Session bool   // a script has reached for sessionStorage
	Workers int    // how many have started
	// Settings says that the tab has some that last as long as its protocol session.
	Settings bool
	Scripts  bool // some of those are scripts for each new document
}

// A Log gathers the traces of one use. The zero value is ready.
type Log struct {
	followers sync.Map // of *func(string)

	state    cdp.State // guards the rest
	traces   Traces
	requests requests
}

// Traces returns those so far.
func (l *Log) Traces() Traces {
	l.state.Lock()
	defer l.state.Unlock()
	return l.traces
}

func (l *Log) update(change func(*Traces)) {
	l.state.Update(func() { change(&l.traces) })
}

// Spoil notes a doubt. The first is kept.
func (l *Log) Spoil(why string) {
	l.update(func(t *Traces) { t.Doubt = cmp.Or(t.Doubt, why) })
}

// Sent is told of each call to a page once it is set up.
func (l *Log) Sent(method string) {
	switch method {
	case "Runtime.evaluate", "Runtime.callFunctionOn", "Runtime.releaseObject", "Runtime.getProperties", "DOM.describeNode",
		"DOMSnapshot.captureSnapshot", "DOM.getBoxModel", "DOM.resolveNode",
		"Input.dispatchMouseEvent", "Input.dispatchKeyEvent", "Input.insertText",
		"Page.getResourceTree", "Page.getLayoutMetrics", "Page.handleJavaScriptDialog",
		"Page.bringToFront", // a second tab is a doubt by itself
		"Page.navigate", "Page.reload", "Page.getNavigationHistory", "Page.navigateToHistoryEntry",
		"Network.getCookies", "Network.setCookie", "Network.setCookies", "Network.deleteCookies",
		// what sets a worker up
		"Runtime.enable", "Runtime.runIfWaitingForDebugger", "Target.setAutoAttach",
		// and wiping's own
		"Emulation.setScriptExecutionDisabled", "Page.resetNavigationHistory", "Network.clearBrowserCache",
		"Network.setCacheDisabled", "Storage.clearDataForOrigin":
	case "Network.enable", "Network.configureDurableMessages", "Network.getResponseBody",
		"Network.emulateNetworkConditionsByRule", "Network.overrideNetworkState", "Network.emulateNetworkConditions",
		"Fetch.enable", "Fetch.disable", "Fetch.continueRequest", "Fetch.fulfillRequest", "Fetch.failRequest", "Fetch.getResponseBody",
		"Emulation.setDeviceMetricsOverride", "Page.captureScreenshot":
		l.update(func(t *Traces) { t.Settings = true })
	case "Page.addScriptToEvaluateOnNewDocument":
		l.update(func(t *Traces) { t.Settings, t.Scripts = true, true })
	default:
		l.Spoil(describeCall(method))
	}
}

func describeCall(method string) string {
	switch domain, _, _ := strings.Cut(method, "."); {
	case domain == "Debugger" || domain == "DOMDebugger":
		return "it used the debugger"
	case method == "DOM.setFileInputFiles" || method == "Page.setInterceptFileChooserDialog":
		return "it gave the page a file"
	case method == "Input.dispatchTouchEvent":
		return "it used touch"
	case method == "Input.cancelDragging":
		return "it dragged"
	}
	return fmt.Sprintf("a step made a call that is not known to leave no trace (%s)", method)
}

// Heard is told of each event.
func (l *Log) Heard(e *cdp.Event) {
	switch e.Method {
	case "seqtest.doubt":
		var what string
		e.Decode(&what)
		l.Spoil("its page used " + what)
	case "Browser.downloadWillBegin":
		l.Spoil(Download)
	case "seqtest.session":
		l.update(func(t *Traces) { t.Session = true })
	default:
		l.heardNetwork(e)
	}
}

// Mocked is told the name of each header that a route answers with.
func (l *Log) Mocked(header string) {
	switch strings.ToLower(header) {
	case "accept-ch", "strict-transport-security", "alt-svc", "origin-agent-cluster", "nel", "report-to", "set-login":
		l.Spoil("a route answered with " + header + ", which the browser remembers")
	}
}

// Held is told the kind of each request that a route keeps waiting. One that outlives its page is sent when the route ends.
func (l *Log) Held(kind string) {
	if kind == "CSPViolationReport" || kind == "Ping" {
		l.Spoil("a route delayed a request that outlives its page")
	}
}

// Download is the doubt that a download leaves.
const Download = "it downloaded a file"

// Visited is told of each document. Only one origin's storage is wiped.
func (l *Log) Visited(address string) {
	if strings.HasPrefix(address, "about:") {
		return
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		l.Spoil("it opened an address that cannot be read")
	case parsed.Scheme == "chrome-error":
		l.Spoil("a page did not load")
	case parsed.Scheme != "http" && parsed.Scheme != "https":
		l.Spoil(fmt.Sprintf("it had a %s: document", parsed.Scheme))
	case parsed.User != nil:
		l.Spoil(credentialsInURL)
	default:
		l.update(func(t *Traces) {
			origin := parsed.Scheme + "://" + parsed.Host
			if t.Origin != "" && t.Origin != origin {
				t.Doubt = cmp.Or(t.Doubt, "it had a document of a second origin, "+origin)
			}
			t.Origin = origin
		})
	}
}

// Attached is told of each frame in another process, and of each worker.
func (l *Log) Attached(target cdp.TargetInfo) {
	switch target.Type {
	case "worker", "shared_worker":
		l.workerStarted(target.ID)
	case "iframe":
		l.Spoil("its page had a frame of another site, or a sandboxed one")
	default:
		l.Spoil("its page used a " + strings.ReplaceAll(target.Type, "_", " "))
	}
}
