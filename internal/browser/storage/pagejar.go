package storage

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A PageJar is a page's cookies, as the requests that seqtest sends itself see them.
type PageJar interface {
	// For returns the cookies that a request to u carries.
	For(ctx context.Context, u *url.URL) ([]*http.Cookie, error)
	// Keep takes those that an answer from u has set or deleted.
	Keep(ctx context.Context, u *url.URL, cookies []*http.Cookie) error
}

// JarOf returns the jar of an open page.
func JarOf(p *browser.Page) PageJar { return openJar{p} }

type openJar struct{ page *browser.Page }

func (j openJar) For(ctx context.Context, u *url.URL) ([]*http.Cookie, error) {
	found, err := Cookies(ctx, j.page, u.String())
	slices.SortStableFunc(found, func(a, b Cookie) int { return len(b.Path) - len(a.Path) })
	cookies := make([]*http.Cookie, len(found))
	for i, c := range found {
		cookies[i] = &http.Cookie{Name: c.Name, Value: c.Value}
	}
	return cookies, err
}

var sameSiteNames = map[http.SameSite]proto.NetworkCookieSameSite{
	http.SameSiteLaxMode:    proto.NetworkCookieSameSiteLax,
	http.SameSiteStrictMode: proto.NetworkCookieSameSiteStrict,
	http.SameSiteNoneMode:   proto.NetworkCookieSameSiteNone,
}

// cookieSetting has the partition key in the form that the browser takes.
type cookieSetting struct {
	proto.NetworkSetCookie

	PartitionKey *partitionKey `json:"partitionKey,omitempty"`
}

type partitionKey struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func (j openJar) Keep(ctx context.Context, u *url.URL, cookies []*http.Cookie) error {
	for _, c := range cookies {
		req := proto.NetworkSetCookie{
			Name: c.Name, Value: c.Value, URL: u.Scheme + "://" + u.Host, Path: c.Path,
			HTTPOnly: c.HttpOnly, Secure: c.Secure, SameSite: sameSiteNames[c.SameSite],
		}
		if !c.Expires.IsZero() {
			req.Expires = proto.TimeSinceEpoch(max(1, c.Expires.Unix())) // 0 would be left out
		}
		if c.Domain != "" && !isAddress(c.Domain) {
			req.Domain = "." + c.Domain
		}
		setting := cookieSetting{NetworkSetCookie: req}
		if c.Partitioned {
			setting.PartitionKey = &partitionKey{TopLevelSite: req.URL}
		}
		err := j.page.Session().Call(ctx, setting, nil)
		if _, refused := errors.AsType[*cdp.ProtocolError](err); err != nil && !refused { // a browser drops a bad cookie
			return err
		}
	}
	return nil
}

// isAddress reports whether a host is an IP address, which has no subdomains.
func isAddress(host string) bool {
	return strings.Contains(host, ":") || strings.Trim(host, "0123456789.") == ""
}

func pairOf(c *http.Cookie) string {
	switch {
	case c.Name == "":
		return c.Value
	case c.Quoted:
		return c.Name + `="` + c.Value + `"`
	}
	return c.Name + "=" + c.Value
}

// cookiesSet reads an answer's cookies. Each gets its path, and its end as a moment, so that it can be set later.
func cookiesSet(from *url.URL, header http.Header, refuses func(*http.Cookie) bool) (cookies []*http.Cookie) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, named := strings.Cut(pair, "=")
		c, err := http.ParseSetCookie("name=;" + attributes) // it would refuse values that a browser takes, such as JSON
		if err != nil || !named {
			continue
		}
		c.Name = strings.TrimSpace(name)
		c.Value = strings.TrimSpace(value)
		c.Domain = strings.ToLower(strings.TrimPrefix(c.Domain, "."))
		if c.Domain != "" && !strings.HasSuffix("."+strings.ToLower(from.Hostname()), "."+c.Domain) {
			continue
		}
		if refuses(c) {
			continue
		}
		if !strings.HasPrefix(c.Path, "/") {
			c.Path = defaultPath(from)
		}
		switch {
		case c.MaxAge < 0:
			c.Expires = time.Unix(1, 0)
		case c.MaxAge > 0:
			c.Expires = time.Now().Add(time.Duration(min(c.MaxAge, longestAge)) * time.Second)
		case c.RawExpires != "" && c.Expires.IsZero():
			c.Expires, _ = http.ParseTime(c.RawExpires) // in an older format; with no date it lasts for the session
		}
		c.MaxAge = 0
		cookies = append(cookies, c)
	}
	return cookies
}

// browsersRefuse reports whether a cookie breaks a rule that browsers have, and the standard jar has not.
func browsersRefuse(c *http.Cookie) bool {
	const maxBytes = 4096
	name := strings.ToLower(c.Name)
	hostOnly := strings.HasPrefix(name, "__host-")
	needsSecure := hostOnly || strings.HasPrefix(name, "__secure-") || c.SameSite == http.SameSiteNoneMode || c.Partitioned
	return needsSecure && !c.Secure || hostOnly && (c.Domain != "" || c.Path != "/") || len(c.Name)+len(c.Value) > maxBytes
}

// longestAge is the 400 days, in seconds, to which a browser cuts a cookie's life.
const longestAge = 400 * 24 * 60 * 60

// defaultPath is the folder of the URL's path.
func defaultPath(u *url.URL) string {
	path := u.EscapedPath()
	if end := strings.LastIndex(path, "/"); end > 0 {
		return path[:end]
	}
	return "/"
}
