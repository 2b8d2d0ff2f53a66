package storage

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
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
	first := &firstLoad{seed: s}
	over, end := context.WithCancel(ctx)
	defer end()
	defer s.page.Listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method == "seqtest.seeded" {
			first.stored.Store(true)
			end()
		}
	})()
	aside, detach, err := s.page.Aside(ctx, func(aside *cdp.Session, e *cdp.Event) {
		if e.Method == "Fetch.requestPaused" {
			first.judge(ctx, aside, e, end)
		}
	})
	if err == nil {
		// Detaching removes the script and lets a held answer through, in that order. A call to remove the script
		// would not do: during a navigation it arrives after the document, or before it if that has a new process.
		detach = sync.OnceFunc(detach)
		context.AfterFunc(over, detach)
		answers := &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeDocument, RequestStage: proto.FetchRequestStageResponse}
		err = aside.CallAll(ctx, proto.PageEnable{}, proto.PageAddScriptToEvaluateOnNewDocument{Source: s.script()},
			proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{answers}})
		if err == nil {
			err = load()
		}
		detach()
	}
	late, cancel := context.WithTimeout(context.WithoutCancel(ctx), lateSeedTime)
	defer cancel()
	return cmp.Or(err, first.ensure(late))
}

// A firstLoad holds the answers that become documents, so that exactly one of them writes the seed, or none.
type firstLoad struct {
	seed    *seed
	stored  atomic.Bool
	writing sync.Mutex
}

// judge lets a held answer through if it may run the seed's script. Any other waits until end has had that removed.
func (f *firstLoad) judge(ctx context.Context, aside *cdp.Session, e *cdp.Event, end func()) {
	var held struct {
		RequestID          proto.FetchRequestID
		Request            struct{ URL string }
		ResponseStatusCode int
		ResponseHeaders    []proto.FetchHeaderEntry
	}
	e.Decode(&held)
	ownOrigin := browser.WebOrigin(held.Request.URL) == f.seed.origins[0].origin && !slices.ContainsFunc(held.ResponseHeaders, isSandbox)
	switch {
	case f.stored.Load(): // the page may have signed out since
	case ownOrigin || isRedirect(held.ResponseStatusCode, held.ResponseHeaders):
		aside.Tell(proto.FetchContinueRequest{RequestID: held.RequestID})
	default: // that page may come straight back
		go func() {
			_ = f.ensure(ctx) // it is tried again after the load
			end()
		}()
	}
}

// isSandbox reports whether a header may give its document an origin of its own.
func isSandbox(h proto.FetchHeaderEntry) bool {
	return strings.EqualFold(h.Name, "Content-Security-Policy") && sandboxDirective.MatchString(h.Value)
}

var sandboxDirective = regexp.MustCompile(`(?i)(^|[;,])\s*sandbox\b`)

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
