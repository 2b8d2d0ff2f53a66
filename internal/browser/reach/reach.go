// Package reach tells where the pages of an instance go, and which other origins they ask for anything.
// It only listens, so it costs no round trip and leaves a context fit for reuse.
package reach

import (
	"cmp"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Listener is told from the browser's dispatcher, so it must not block.
type Listener interface {
	// Reaches is given the URL of a document, or of a request to another origin than its document's.
	Reaches(url string)
	// MayLeave says that there is a worker, whose requests are not seen.
	MayLeave()
}

// Watch follows an instance's pages until stop is called.
func Watch(instance *browser.Instance, l Listener) (stop func()) {
	return instance.Listen(func(_ *browser.Page, s *cdp.Session, e *cdp.Event) {
		if s != nil && !s.HasDocument() {
			l.MayLeave()
		}
		if url := urlOf(e); url != "" {
			l.Reaches(url)
		}
	})
}

func urlOf(e *cdp.Event) string {
	switch e.Method {
	case "seqtest.elsewhere", "Page.frameRequestedNavigation", "Page.windowOpen", "Page.frameNavigated":
		var at struct {
			URL   string
			Frame struct{ URL, UnreachableURL string }
		}
		e.Decode(&at)
		return cmp.Or(at.URL, at.Frame.UnreachableURL, at.Frame.URL)
	}
	return ""
}
