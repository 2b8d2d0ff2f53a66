package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// An offlineTab reaches an origin's storage through an empty document that no server is asked for.
type offlineTab struct {
	instance *browser.Instance
	page     *browser.Page // opened when first needed
}

func (t *offlineTab) open(ctx context.Context) (err error) {
	if t.instance.Borrowed() {
		return errors.New("it would take a new tab in a browser that seqtest did not start")
	}
	if t.page, err = t.instance.NewPage(ctx); err != nil {
		return err
	}
	t.page.Listen(answerOffline)
	return t.page.Session().CallAll(ctx, proto.NetworkEnable{}, proto.NetworkSetBypassServiceWorker{Bypass: true}, proto.FetchEnable{})
}

// answerOffline answers each request that is held with an empty document.
func answerOffline(s *cdp.Session, e *cdp.Event) {
	if e.Method != "Fetch.requestPaused" {
		return
	}
	var paused struct{ RequestID proto.FetchRequestID }
	e.Decode(&paused)
	s.Tell(proto.FetchFulfillRequest{
		RequestID: paused.RequestID, ResponseCode: 200, Body: []byte(`<link rel="icon" href="data:,">`),
		ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
	})
}

func (t *offlineTab) run(ctx context.Context, origin, script string, out any, args ...any) error {
	if t.page == nil {
		if err := t.open(ctx); err != nil {
			return err
		}
	}
	if err := t.page.Goto(ctx, origin+"/", browser.Parsed); err != nil {
		return err
	}
	return t.page.Read(ctx, script, out, args...)
}

func (t *offlineTab) close(ctx context.Context) {
	if t.page != nil {
		_ = t.page.Close(ctx) // it goes with its instance at the latest
	}
}

func (t *offlineTab) write(ctx context.Context, origins []savedOrigin) error {
	for _, o := range origins {
		if err := t.run(ctx, o.origin, pagejs.StateRestore, nil, o.data); err != nil {
			return fmt.Errorf("cannot write the storage of %s: %w", o.origin, err)
		}
	}
	return nil
}

// writeInNewTab works whatever the instance's tabs are doing. It costs a renderer, and keeps the context from being reused.
func writeInNewTab(ctx context.Context, instance *browser.Instance, origins []savedOrigin) error {
	visitor := offlineTab{instance: instance}
	defer visitor.close(ctx)
	return visitor.write(ctx, origins)
}

// writeInUntouched goes through the page's own tab, and leaves that as it was.
func writeInUntouched(ctx context.Context, p *browser.Page, origins []savedOrigin) error {
	aside, detach, err := p.Aside(ctx, answerOffline)
	if err != nil {
		return err
	}
	defer detach()
	if err := aside.Call(ctx, proto.FetchEnable{}, nil); err != nil {
		return err
	}
	visitor := offlineTab{page: p}
	if err := p.Unseen(ctx, func() error { return visitor.write(ctx, origins) }); err != nil {
		return err
	}
	return aside.Call(ctx, proto.FetchDisable{}, nil)
}
