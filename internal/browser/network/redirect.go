package network

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

const maxRedirects = 20

// RedirectAsFetch corrects the request that follows a redirect. Package http would turn a PUT,
// PATCH or DELETE into a GET on 301 and 302, would send credentials to another port or a subdomain,
// would add a Referer, and would not escape the URL as that of the first request is.
func RedirectAsFetch(req *http.Request, via []*http.Request) (err error) {
	if len(via) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	last, status := via[len(via)-1], req.Response.StatusCode
	if req.URL, err = last.URL.Parse(webclient.Escape(req.Response.Header.Get("Location"))); err != nil {
		return err
	}
	if via[0].Header.Get("Referer") == "" {
		req.Header.Del("Referer")
	}
	if slices.ContainsFunc(via, func(hop *http.Request) bool {
		return browser.WebOrigin(hop.URL.String()) != browser.WebOrigin(req.URL.String())
	}) {
		req.Header.Del("Authorization")
		req.Header.Del("Cookie")
	}
	if status == http.StatusSeeOther || last.Method == http.MethodPost && status < http.StatusSeeOther {
		return nil
	}
	req.Method = last.Method
	if last.GetBody == nil || req.Body != nil {
		return nil
	}
	for name, values := range last.Header {
		if strings.HasPrefix(name, "Content-") {
			req.Header[name] = values
		}
	}
	req.GetBody, req.ContentLength = last.GetBody, last.ContentLength
	req.Body, err = last.GetBody()
	return err
}
