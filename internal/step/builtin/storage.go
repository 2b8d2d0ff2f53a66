package builtin

import (
	"context"
	"errors"
	"slices"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

func storageSteps() []step.Def {
	return slices.Concat(
		[]step.Def{
			step.OnPage("storage", "getCookies", "Reads the cookies of a URL.", runGetCookies).Saving(),
			step.OnPage("storage", "setCookie", "Sets a cookie. It fails if the browser refuses it.", runSetCookie),
		},
		areaSteps("LocalStorage", storage.Local),
		areaSteps("SessionStorage", storage.Session),
		indexedDBSteps(),
		[]step.Def{step.OnPage("storage", "clear", "Clears what the page's origin has stored.", runClearStorage)},
	)
}

type getCookiesParams struct {
	URL string `json:"url" role:"url" doc:"Whose cookies to read; by default the page's."`
}

func runGetCookies(ctx context.Context, h step.Host, page *browser.Page, p getCookiesParams) (_ any, err error) {
	if p.URL != "" {
		if p.URL, err = h.ResolveURL(p.URL); err != nil {
			return nil, err
		}
	}
	cookies, err := storage.Cookies(ctx, page, p.URL)
	for _, c := range cookies {
		h.Secrets().AddHeader("Cookie", c.Name+"="+c.Value)
	}
	return struct {
		Cookies []storage.Cookie `json:"cookies"`
	}{cookies}, err
}

type setCookieParams struct {
	Name     string   `json:"name" required:"true" doc:"The cookie's name."`
	Value    string   `json:"value" required:"true" doc:"The value to store."`
	Domain   string   `json:"domain" doc:"By default the page's host."`
	Path     string   `json:"path" default:"/" doc:"The cookie's path."`
	Expires  *float64 `json:"expires" doc:"Seconds since 1970; by default it lasts for the session."`
	HTTPOnly bool     `json:"httpOnly" doc:"Hide it from scripts."`
	Secure   bool     `json:"secure" doc:"Send it only to secure origins."`
	SameSite string   `json:"sameSite" enum:"Strict,Lax,None" doc:"Its SameSite."`
}

func runSetCookie(ctx context.Context, h step.Host, page *browser.Page, p setCookieParams) (any, error) {
	h.Secrets().AddHeader("Cookie", p.Name+"="+p.Value)
	c := storage.Cookie{Name: p.Name, Value: p.Value, Domain: p.Domain, Path: p.Path, HTTPOnly: p.HTTPOnly, Secure: p.Secure, SameSite: p.SameSite}
	if p.Expires != nil && *p.Expires >= 0 {
		c.Expires = max(*p.Expires, 1) // 0 is long past, but would read as no expiry
	}
	return nil, storage.SetCookie(ctx, page, c)
}

type optionalKey struct {
	Key jsonv.Value `json:"key" type:"string,number" doc:"The key; without it, every key is read."`
}

type storageKey struct {
	Key jsonv.Value `json:"key" type:"string,number" required:"true" doc:"The key. In IndexedDB, 42 and \"42\" differ."`
}

type setItemParams struct {
	storageKey
	Value string `json:"value" required:"true" doc:"The value to store."`
}

func areaSteps(name string, area storage.Area) []step.Def {
	get := func(ctx context.Context, _ step.Host, page *browser.Page, p optionalKey) (any, error) {
		if p.Key.IsZero() {
			items, err := storage.Items(ctx, page, area)
			return struct {
				Items map[string]string `json:"items"`
			}{items}, err
		}
		value, err := storage.Item(ctx, page, area, p.Key.Text())
		return struct {
			Key   string  `json:"key"`
			Value *string `json:"value"`
		}{p.Key.Text(), value}, err
	}
	set := func(ctx context.Context, _ step.Host, page *browser.Page, p setItemParams) (any, error) {
		return nil, storage.SetItem(ctx, page, area, p.Key.Text(), p.Value)
	}
	remove := func(ctx context.Context, _ step.Host, page *browser.Page, p storageKey) (any, error) {
		return nil, storage.RemoveItem(ctx, page, area, p.Key.Text())
	}
	return []step.Def{
		step.OnPage("storage", "get"+name, "Reads one key of "+string(area)+", or all.", get).Saving(),
		step.OnPage("storage", "set"+name, "Sets a key of "+string(area)+".", set),
		step.OnPage("storage", "remove"+name, "Removes a key of "+string(area)+". A missing key passes.", remove),
	}
}

type clearStorageParams struct {
	Reason string   `json:"reason" required:"true" doc:"Why, for whoever reads the sequence."`
	Types  []string `json:"types" default:"[\"cookies\",\"localStorage\",\"sessionStorage\"]" enum:"cookies,localStorage,sessionStorage,indexedDB" doc:"What to clear."`
}

func (p clearStorageParams) Validate() error {
	if len(p.Types) == 0 {
		return errors.New(`"types" is an empty list`)
	}
	return nil
}

func runClearStorage(ctx context.Context, _ step.Host, page *browser.Page, p clearStorageParams) (_ any, err error) {
	for _, kind := range p.Types {
		switch kind {
		case "cookies":
			err = storage.ClearCookies(ctx, page)
		case "indexedDB":
			err = storage.DeleteDatabases(ctx, page)
		default:
			err = storage.Clear(ctx, page, storage.Area(kind))
		}
		if err != nil {
			return nil, err
		}
	}
	return struct {
		Cleared []string `json:"cleared"`
	}{p.Types}, nil
}
