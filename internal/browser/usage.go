package browser

import (
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
)

// A usage follows what an instance is used for, to tell whether wiping it would remove every trace.
// Whatever is not known to be harmless is a doubt.
type usage struct {
	session atomic.Bool // a script has reached for sessionStorage

	mu     sync.Mutex
	doubt  bool
	origin string // the one that it has had a document of
}

func (u *usage) spoil() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.doubt = true
}

func (u *usage) doubtful() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.doubt
}

func (u *usage) onlyOrigin() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.origin
}

// sent is told of each call to a page once it is set up.
func (u *usage) sent(method string) {
	switch method {
	case "Runtime.evaluate", "Runtime.callFunctionOn", "Runtime.releaseObject", "DOM.describeNode",
		"Input.dispatchMouseEvent", "Input.dispatchKeyEvent", "Input.insertText",
		"Page.getResourceTree", "Page.navigate", "Page.reload", "Page.getNavigationHistory", "Page.navigateToHistoryEntry", "Page.handleJavaScriptDialog",
		"Network.getCookies", "Network.setCookie", "Network.setCookies", "Network.deleteCookies",
		"Fetch.enable", "Fetch.continueRequest", "Fetch.fulfillRequest", "Fetch.disable", // whoever enables it undoes that, or spoils
		// and wiping's own
		"Emulation.setScriptExecutionDisabled", "Page.resetNavigationHistory", "Network.clearBrowserCache",
		"Network.setCacheDisabled", "Storage.clearDataForOrigin":
	default:
		u.spoil()
	}
}

// heard is told of each event.
func (u *usage) heard(method string) {
	switch method {
	case "seqtest.doubt", "Page.downloadWillBegin":
		u.spoil()
	case "seqtest.session":
		u.session.Store(true)
	}
}

// visited is told of each document. Only one origin's storage is wiped.
func (u *usage) visited(address string) {
	if strings.HasPrefix(address, "about:") {
		return
	}
	parsed, err := url.Parse(address)
	u.mu.Lock()
	defer u.mu.Unlock()
	if err != nil || parsed.User != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		u.doubt = true
		return
	}
	origin := parsed.Scheme + "://" + parsed.Host
	u.doubt, u.origin = u.doubt || u.origin != "" && u.origin != origin, origin
}
