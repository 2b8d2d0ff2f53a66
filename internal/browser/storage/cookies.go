package storage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/wording"
)

// A Cookie is one of the browser's cookies.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain,omitempty"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires,omitempty"` // in seconds since 1970; -1 or 0 for a session cookie
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`

	PartitionKey json.RawMessage `json:"partitionKey,omitempty"`
}

// Cookies returns those that a request to url would carry; for "", to the page's own.
func Cookies(ctx context.Context, p *browser.Page, url string) ([]Cookie, error) {
	var found struct{ Cookies []Cookie }
	err := p.Session().Call(ctx, proto.NetworkGetCookies{Urls: []string{cmp.Or(url, p.URL())}}, &found)
	slices.SortStableFunc(found.Cookies, func(a, b Cookie) int { return strings.Compare(a.Name, b.Name) })
	return found.Cookies, err
}

// HasCookie reports whether the page's URL has a cookie of this name.
func HasCookie(ctx context.Context, p *browser.Page, name string) (bool, error) {
	cookies, err := Cookies(ctx, p, "")
	return slices.ContainsFunc(cookies, func(c Cookie) bool { return c.Name == name }), err
}

// SetCookie sets a cookie. One with no domain is for the page's host alone.
func SetCookie(ctx context.Context, p *browser.Page, c Cookie) error {
	req := proto.NetworkSetCookie{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: proto.TimeSinceEpoch(c.Expires),
		HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: proto.NetworkCookieSameSite(c.SameSite),
	}
	if c.Domain == "" {
		if err := p.ErrorPage(); err != nil {
			return err
		}
		if req.URL = cmp.Or(p.URL(), "about:blank"); !strings.HasPrefix(req.URL, "http") {
			return fmt.Errorf(`the page at %s has no host; load a page of the app first, or give "domain"`, wording.Clip(req.URL, 80))
		}
	}
	answer := struct{ Success bool }{true}
	err := p.Session().Call(ctx, req, &answer)
	if refusal, ok := errors.AsType[*cdp.ProtocolError](err); ok {
		return fmt.Errorf("the browser refused the cookie: %s", refusal.Message)
	}
	if err == nil && !answer.Success {
		return errors.New("the browser refused the cookie")
	}
	return err
}

// cookieDeletion carries a partition key in whatever form the browser gave it.
type cookieDeletion struct {
	Name         string          `json:"name"`
	Domain       string          `json:"domain"`
	Path         string          `json:"path"`
	PartitionKey json.RawMessage `json:"partitionKey,omitempty"`
}

func (cookieDeletion) ProtoReq() string { return "Network.deleteCookies" }

// ClearCookies deletes the cookies of the page's URL.
func ClearCookies(ctx context.Context, p *browser.Page) error {
	cookies, err := Cookies(ctx, p, "")
	if err != nil {
		return err
	}
	reqs := make([]proto.Request, len(cookies))
	for i, c := range cookies {
		reqs[i] = cookieDeletion{c.Name, c.Domain, c.Path, c.PartitionKey}
	}
	return p.Session().CallAll(ctx, reqs...)
}
