package storage

import (
	"context"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// SeedLocal writes items into an origin's localStorage. It sends no request, and leaves the page and its history as they were.
func SeedLocal(ctx context.Context, p *browser.Page, origin string, items map[string]string) error {
	var pairs []jsonv.Value
	for _, key := range slices.Sorted(maps.Keys(items)) {
		pairs = append(pairs, jsonv.NewArray(jsonv.NewString(key), jsonv.NewString(items[key])))
	}
	data := jsonv.NewObject().With("local", jsonv.NewArray(pairs...)).With("databases", jsonv.NewArray()).String()
	if !p.Instance().Untouched() {
		return RestoreSignIn(ctx, p, &SignIn{origins: []savedOrigin{{origin, data}}})
	}

	// A second tab would cost a renderer, and keep the context from being reused.
	defer answerOffline(p)()
	s := p.Session()
	s.Start(proto.FetchEnable{})
	defer s.Start(proto.FetchDisable{})
	visitor := offlineTab{page: p}
	if err := visitor.run(ctx, origin, pagejs.StateRestore, nil, data); err != nil {
		return err
	}
	if err := p.Goto(ctx, "about:blank", browser.Loaded); err != nil {
		return err
	}
	return s.Call(ctx, proto.PageResetNavigationHistory{}, nil)
}
