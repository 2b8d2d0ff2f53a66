// Package credential signs a user in with no UI: it gives cookies, localStorage
// and headers to a browser and to requests, for one origin. Cookies know no ports, so they go to its whole host.
package credential

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/secret"
)

// Values are what an app knows a user by.
type Values struct {
	Cookies      []*http.Cookie
	LocalStorage map[string]string
	Headers      http.Header
}

// IsZero reports whether there are none.
func (v Values) IsZero() bool { return len(v.Cookies)+len(v.LocalStorage)+len(v.Headers) == 0 }

// A Set is checked values for one app and one run. A nil Set gives nothing.
type Set struct {
	values  Values
	origin  *url.URL
	headers *network.Headers // nil if there are none
	given   sync.Map         // of *browser.Instance
}

// New copies the values, and returns nil if there are none. Its errors quote no value.
func New(baseURL string, v Values) (*Set, error) {
	if v.IsZero() {
		return nil, nil
	}
	origin, err := url.Parse(browser.WebOrigin(baseURL))
	if err != nil || origin.Host == "" {
		return nil, errors.New("Env.Cookies, Env.LocalStorage and Env.Headers are for the app's origin, which is not known; give a Handler or a BaseURL")
	}
	s := &Set{origin: origin}
	if s.values, err = v.checked(origin); err != nil {
		return nil, err
	}
	if len(s.values.Headers) > 0 {
		s.headers = &network.Headers{Origin: origin.String(), Values: s.values.Headers}
	}
	return s, nil
}

// Hide makes secrets of the values, and of the tokens within them. As with any cookie, a short one is taken for a setting.
func (v Values) Hide(secrets *secret.Masker) {
	for _, c := range v.Cookies {
		if c != nil {
			hide(secrets, c.Value)
		}
	}
	for _, value := range v.LocalStorage {
		hide(secrets, value)
	}
	for name, values := range v.Headers {
		for _, value := range values {
			secrets.AddHeader(name, value)
			hide(secrets, value)
		}
	}
}

// OnlySecrets returns a set for a run that will not start. It is not checked, and serves only to hide the values.
func OnlySecrets(values Values) *Set { return &Set{values: values} }

// Hide is [Values.Hide].
func (s *Set) Hide(secrets *secret.Masker) {
	if s != nil {
		s.values.Hide(secrets)
	}
}

func hide(secrets *secret.Masker, value string) {
	secrets.AddCookieValue(value)
	if scheme, token, _ := strings.Cut(value, " "); token != "" && (strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Token")) {
		secrets.AddCookieValue(token)
	}
	if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
		hide(secrets, decoded)
	}
	if parsed, err := jsonv.Parse(value); err == nil {
		parsed.EachString(func(inner string) { hide(secrets, inner) })
	}
}

// Fill puts the cookies in a jar.
func (s *Set) Fill(jar http.CookieJar) {
	if s != nil {
		jar.SetCookies(s.origin, s.values.Cookies)
	}
}

// Transport returns one that adds the headers to each request for the origin.
func (s *Set) Transport(next http.RoundTripper) http.RoundTripper {
	if s == nil || s.headers == nil {
		return next
	}
	return s.headers.Transport(next)
}

// Has reports whether a page of the instance has been given the set.
func (s *Set) Has(instance *browser.Instance) bool {
	if s == nil {
		return false
	}
	_, has := s.given.Load(instance)
	return has
}

// Give has a page send the headers until stop is called. Its instance gets
// the cookies and storage only the first time, so that signing out lasts.
func (s *Set) Give(ctx context.Context, page *browser.Page) (stop func(), err error) {
	stop = func() {}
	if s == nil {
		return stop, nil
	}
	if _, had := s.given.LoadOrStore(page.Instance(), true); !had {
		if err := s.store(ctx, page); err != nil {
			return stop, err
		}
	}
	if s.headers == nil {
		return stop, nil
	}
	return network.AddHeaders(ctx, page, s.headers)
}

func (s *Set) store(ctx context.Context, page *browser.Page) error {
	if err := storage.JarOf(page).Keep(ctx, s.origin, s.values.Cookies); err != nil {
		return fmt.Errorf("cannot set Env.Cookies: %w", err)
	}
	if len(s.values.LocalStorage) == 0 {
		return nil
	}
	if err := storage.SeedLocal(ctx, page, s.origin.String(), s.values.LocalStorage); err != nil {
		return fmt.Errorf("cannot set Env.LocalStorage: %w", err)
	}
	return nil
}
