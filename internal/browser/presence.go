package browser

import (
	"context"
	_ "embed" // the probe script
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

//go:embed js/presence.js
var presenceJS string

type storageKey struct {
	DB    string `json:"db"`
	Store string `json:"store"`
	Key   string `json:"key"`
}

// HasLocalStorage reports whether the key exists.
func (p *Page) HasLocalStorage(ctx context.Context, key string) (has bool, err error) {
	err = p.read(ctx, presenceJS, &has, storageKey{Key: key})
	return has, err
}

// HasRecord reports whether an IndexedDB store has the record or, with an empty key, any.
// A key that looks like a number is also tried as one.
func (p *Page) HasRecord(ctx context.Context, db, store, key string) (has bool, err error) {
	err = p.read(ctx, presenceJS, &has, storageKey{db, store, key})
	return has, err
}

// HasCookie reports whether the page's URL has a cookie of this name.
func (p *Page) HasCookie(ctx context.Context, name string) (bool, error) {
	type cookie struct{ Name string }
	var found struct{ Cookies []cookie }
	err := p.main.call(ctx, proto.NetworkGetCookies{Urls: []string{p.URL()}}, &found)
	return slices.Contains(found.Cookies, cookie{name}), err
}
