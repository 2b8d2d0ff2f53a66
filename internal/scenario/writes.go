package scenario

import (
	"context"
	"net/http"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// A writeWatch notices when a realization does what cannot be taken back.
type writeWatch struct {
	host      step.Host
	before    map[*browser.Page]int
	called    bool
	requested bool
}

func watchWrites(h step.Host) *writeWatch {
	w := &writeWatch{host: h, before: map[*browser.Page]int{}}
	h.WatchPages(w.page)
	return w
}

func (w *writeWatch) page(ctx context.Context, page *browser.Page) error {
	if _, watched := w.before[page]; watched {
		return nil
	}
	err := page.CountWrites(ctx)
	w.before[page] = page.Writes()
	return err
}

func (w *writeWatch) call(ctx context.Context, tool string, input jsonv.Value) (jsonv.Value, error) {
	output, err := w.host.Call(ctx, tool, input)
	if !fault.InParams(err) && fault.KindOf(err) != fault.Infrastructure {
		w.called, w.requested = true, w.requested || IsWrite(tool, input)
	}
	return output, err
}

// IsWrite reports whether a call is a request other than GET or HEAD.
func IsWrite(tool string, input jsonv.Value) bool {
	method := input.Get("method").Str()
	return tool == "request" && method != "" && method != http.MethodGet && method != http.MethodHead
}

func (w *writeWatch) wrote() bool {
	for page, before := range w.before {
		if page.Writes() > before {
			return true
		}
	}
	return w.requested
}
