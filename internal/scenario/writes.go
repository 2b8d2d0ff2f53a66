package scenario

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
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
	err := network.CountWrites(ctx, page)
	w.before[page] = network.Writes(page)
	return err
}

func (w *writeWatch) call(ctx context.Context, tool string, input jsonv.Value) (jsonv.Value, error) {
	output, err := w.host.Call(ctx, tool, input)
	if !fault.InParams(err) && fault.KindOf(err) != fault.Infrastructure {
		w.called = true
		w.requested = w.requested || w.host.State().Table.ResolveCall(tool, input).Is(step.Writes)
	}
	return output, err
}

func (w *writeWatch) wrote() bool {
	for page, before := range w.before {
		if network.Writes(page) > before {
			return true
		}
	}
	return w.requested
}
