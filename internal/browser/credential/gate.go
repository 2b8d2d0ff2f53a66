package credential

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// A Gate is the headers that every user needs to reach the app at all, as on a staging server. A nil Gate has none.
type Gate struct {
	headers network.Headers
	user    *url.Userinfo // nil if the base URL has none
}

// NewGate returns that of the option headers, and of the user name and password in a base URL.
// It is for the origin of appURL, and nil if there is nothing to send.
func NewGate(headers map[string]string, baseURL, appURL string) *Gate {
	user := userOf(baseURL)
	if len(headers) == 0 && user == nil {
		return nil
	}
	values := http.Header{}
	if user != nil {
		values.Set("Authorization", webclient.BasicAuth(user))
	}
	for name, value := range headers {
		values.Set(name, strings.TrimSpace(value))
	}
	return &Gate{headers: network.Headers{Origin: browser.WebOrigin(appURL), Values: values}, user: user}
}

func userOf(address string) *url.Userinfo {
	if !strings.Contains(address, "@") {
		return nil
	}
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return nil // the run refuses such a base URL
	}
	return u.User
}

// Hide makes secrets of the values, as [Values.Hide] does.
func (g *Gate) Hide(secrets *secret.Masker) {
	if g == nil {
		return
	}
	Values{Headers: g.headers.Values}.Hide(secrets)
	if password, _ := g.user.Password(); password != "" {
		secrets.Add(password)
	} else {
		secrets.AddCookieValue(g.user.Username()) // a token, then
	}
}

// Unsent reports whether there are headers, and no origin to send them to.
func (g *Gate) Unsent() bool { return g != nil && g.headers.Origin == "" }

// Transport returns one that adds the headers to each request for the origin.
func (g *Gate) Transport(next http.RoundTripper) http.RoundTripper {
	if g == nil || g.Unsent() {
		return next
	}
	return g.headers.Transport(next)
}

// Give has a page send the headers for as long as it lives.
func (g *Gate) Give(ctx context.Context, page *browser.Page) error {
	if g == nil || g.Unsent() {
		return nil
	}
	return network.AddLastingHeaders(ctx, page, &g.headers)
}
