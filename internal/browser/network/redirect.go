package network

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
)

const maxRedirects = 20

// RedirectAsFetch corrects the request that follows a redirect. Package http would turn a PUT,
// PATCH or DELETE into a GET on 301 and 302, and would send credentials to another port or a subdomain.
func RedirectAsFetch(req *http.Request, via []*http.Request) (err error) {
	if len(via) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	if slices.ContainsFunc(via, func(hop *http.Request) bool {
		return browser.WebOrigin(hop.URL.String()) != browser.WebOrigin(req.URL.String())
	}) {
		req.Header.Del("Authorization")
		req.Header.Del("Cookie")
	}
	last, status := via[len(via)-1], req.Response.StatusCode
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
