// Package reach tells where the pages of an instance go, and what they ask for. It only listens to what
// the browser announces anyway, so no page can tell, and a context stays fit for reuse.
package reach

import (
	"cmp"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Listener is told from the browser's dispatcher, so it must not block.
type Listener interface {
	// Reaches is given the URL of a document, a request or a socket.
	Reaches(url string)
	// MayLeave says that some requests may not be seen, as those of a worker.
	MayLeave()
}

// Watch follows an instance's pages until stop is called.
func Watch(instance *browser.Instance, l Listener) (stop func()) {
	if !instance.LogsRequests() {
		l.MayLeave()
	}
	stopRequests := instance.Usage().Follow(l.Reaches)
	stopEvents := instance.Listen(func(_ *browser.Page, s *cdp.Session, e *cdp.Event) {
		if s != nil && !s.HasDocument() || e.Method == "seqtest.unlogged" {
			l.MayLeave()
		}
		if url := urlOf(e); url != "" {
			l.Reaches(url)
		}
	})
	return func() {
		stopRequests()
		stopEvents()
	}
}

func urlOf(e *cdp.Event) string {
	switch e.Method {
	case "Page.frameRequestedNavigation", "Page.windowOpen", "Page.frameNavigated":
		var at struct {
			URL   string
			Frame struct{ URL, UnreachableURL string }
		}
		e.Decode(&at)
		return cmp.Or(at.URL, at.Frame.UnreachableURL, at.Frame.URL)
	}
	return ""
}
