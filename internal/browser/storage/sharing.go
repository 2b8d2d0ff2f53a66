package storage

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Sharing returns a transport that sends the jar's cookies with each request, and keeps those of each answer.
// Unlike an [http.Client] with a jar, it leaves values as they are, as a browser does.
func Sharing(jar PageJar, next http.RoundTripper) http.RoundTripper {
	return sharing{jar: jar, next: next, ofPage: true}
}

// SharingJar is [Sharing] for a jar that no page sees. That takes cookies which a browser would refuse, and goes by the Host header.
func SharingJar(jar http.CookieJar, next http.RoundTripper) http.RoundTripper {
	return sharing{jar: plainJar{jar}, next: next}
}

type plainJar struct{ jar http.CookieJar }

func (j plainJar) For(_ context.Context, u *url.URL) ([]*http.Cookie, error) {
	return j.jar.Cookies(u), nil
}

func (j plainJar) Keep(_ context.Context, u *url.URL, cookies []*http.Cookie) error {
	if len(cookies) > 0 {
		j.jar.SetCookies(u, cookies)
	}
	return nil
}

type sharing struct {
	jar    PageJar
	next   http.RoundTripper
	ofPage bool
}

func (s sharing) refuses(c *http.Cookie) bool { return s.ofPage && browsersRefuse(c) }

func (s sharing) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	at := *req.URL
	if !s.ofPage {
		at.Host = cmp.Or(req.Host, at.Host)
	}
	cookies, err := s.jar.For(ctx, &at)
	if err != nil {
		return nil, fmt.Errorf("cannot read the page's cookies: %w", err)
	}
	pairs := ownPairs(req)
	for _, c := range cookies {
		pairs = append(pairs, pairOf(c))
	}
	req = req.Clone(ctx)
	req.Header.Del("Cookie")
	if len(pairs) > 0 {
		req.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
	resp, err := s.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if err := s.jar.Keep(ctx, &at, cookiesSet(&at, resp.Header, s.refuses)); err != nil {
		_ = resp.Body.Close() // it was only read from
		return nil, fmt.Errorf("cannot give the page the answer's cookies: %w", err)
	}
	return resp, nil
}

// ownPairs returns the cookies in a request's own header, less those that a redirect on its way has replaced.
func ownPairs(req *http.Request) []string {
	own := req.Header.Get("Cookie")
	if own == "" {
		return nil
	}
	pairs := strings.Split(own, "; ")
	for hop := req.Response; hop != nil; hop = hop.Request.Response {
		for _, line := range hop.Header.Values("Set-Cookie") {
			name, _, _ := strings.Cut(line, "=")
			pairs = slices.DeleteFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
		}
	}
	return pairs
}
