package storage

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// SeedLocal writes items into an origin's localStorage. It sends no request, and leaves the page and its history as they were.
func SeedLocal(ctx context.Context, p *browser.Page, origin string, items map[string]string) error {
	var pairs []jsonv.Value
	for _, key := range slices.Sorted(maps.Keys(items)) {
		pairs = append(pairs, jsonv.NewArray(jsonv.NewString(key), jsonv.NewString(items[key])))
	}
	data := jsonv.NewObject().With("local", jsonv.NewArray(pairs...)).With("databases", jsonv.NewArray()).String()
	return restore(ctx, p, []savedOrigin{{origin, data}})
}

// restore writes storage by the cheapest way that is open.
func restore(ctx context.Context, p *browser.Page, origins []savedOrigin) error {
	if len(origins) == 0 {
		return nil
	}
	if earlier, ok := p.Instance().TakeSeed().(*seed); ok {
		origins = slices.Concat(earlier.origins, origins)
	}
	switch {
	case !p.Untouched():
		return writeInNewTab(ctx, p.Instance(), origins)
	case p.Windowless() && fitInSeed(origins): // in a window, a person could load a page first
		p.Plant(&seed{p, origins})
		return nil
	}
	return writeInUntouched(ctx, p, origins)
}

// maxSeed is well within the quota, so that what is too large is refused before step 1.
const maxSeed = 1 << 20

// fitInSeed reports whether there is only one origin's localStorage, which a script can write without waiting.
func fitInSeed(origins []savedOrigin) bool {
	size := 0
	for _, o := range origins {
		var content struct{ Databases []json.RawMessage }
		if o.origin != origins[0].origin || json.Unmarshal([]byte(o.data), &content) != nil || len(content.Databases) > 0 {
			return false
		}
		size += len(o.data)
	}
	return size <= maxSeed
}

// A seed is localStorage that the page's first document writes before its own scripts run. It is a [browser.Seed].
type seed struct {
	page    *browser.Page
	origins []savedOrigin // all of one origin
}

func (s *seed) Write(ctx context.Context) error {
	return writeInNewTab(ctx, s.page.Instance(), s.origins)
}

//go:embed seed.js
var seedModule string

func (s *seed) script() string {
	var copies []string
	for _, o := range s.origins {
		copies = append(copies, o.data)
	}
	args, _ := json.Marshal([]any{s.origins[0].origin, copies}) // strings always can be
	return fmt.Sprintf("(() => {\n%s\nseed(...%s); })()", strings.Replace(seedModule, "export ", "", 1), args)
}

// lateSeedTime bounds the writing of a seed whose page did not load, when the step may have no time left.
const lateSeedTime = 10 * time.Second

func (s *seed) Around(ctx context.Context, load func() error) error {
	first := &firstLoad{seed: s, ctx: ctx}
	defer s.page.Listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method == "seqtest.seeded" {
			first.stored.Store(true)
		}
	})()
	aside, detach, err := s.page.Aside(ctx, first.handle)
	if err == nil {
		if err = first.prepare(aside); err == nil {
			err = load()
		}
		detach()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lateSeedTime)
	defer cancel()
	return cmp.Or(err, first.ensure(ctx))
}

// A firstLoad holds the answer that becomes the first document, to learn its origin.
type firstLoad struct {
	seed     *seed
	ctx      context.Context
	script   atomic.Value // the id under which the browser has the seed's
	answered bool
	stored   atomic.Bool
	writing  sync.Mutex
}

func (f *firstLoad) prepare(aside *cdp.Session) error {
	aside.Start(proto.PageEnable{})
	var added proto.PageAddScriptToEvaluateOnNewDocumentResult
	if err := aside.Call(f.ctx, proto.PageAddScriptToEvaluateOnNewDocument{Source: f.seed.script()}, &added); err != nil {
		return err
	}
	f.script.Store(added.Identifier)
	answers := &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeDocument, RequestStage: proto.FetchRequestStageResponse}
	return aside.Call(f.ctx, proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{answers}}, nil)
}

func (f *firstLoad) handle(aside *cdp.Session, e *cdp.Event) {
	if e.Method != "Fetch.requestPaused" || f.answered {
		return
	}
	var held struct {
		RequestID          proto.FetchRequestID
		Request            struct{ URL string }
		ResponseStatusCode int
		ResponseHeaders    []proto.FetchHeaderEntry
	}
	e.Decode(&held)
	if isRedirect(held.ResponseStatusCode, held.ResponseHeaders) {
		aside.Tell(proto.FetchContinueRequest{RequestID: held.RequestID})
		return
	}
	f.answered = true
	go func() {
		if browser.WebOrigin(held.Request.URL) != f.seed.origins[0].origin { // that page may come straight back
			_ = f.ensure(f.ctx) // it is tried again after the load
		}
		// The browser keeps what is sent to a page during a navigation until that has committed, and delivers it
		// before the next can. So the script runs in this document and in no later one, and signing out lasts.
		aside.Start(proto.PageRemoveScriptToEvaluateOnNewDocument{Identifier: f.script.Load().(proto.PageScriptIdentifier)})
		aside.Start(proto.FetchDisable{}) // which lets the answer through
	}()
}

func isRedirect(status int, headers []proto.FetchHeaderEntry) bool {
	isLocation := func(h proto.FetchHeaderEntry) bool { return strings.EqualFold(h.Name, "Location") && h.Value != "" }
	return slices.Contains([]int{301, 302, 303, 307, 308}, status) && slices.ContainsFunc(headers, isLocation)
}

// ensure writes the seed through another tab, unless it has been stored.
func (f *firstLoad) ensure(ctx context.Context) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	if f.stored.Load() {
		return nil
	}
	err := f.seed.Write(ctx)
	f.stored.Store(err == nil)
	return err
}
