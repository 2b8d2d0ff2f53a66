package network

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

const maxRedirects = 20

// A Hop is a URL that answered with a redirect.
type Hop struct {
	URL    string
	Status int
}

// ListHops puts one on each line.
func ListHops(hops []Hop) string {
	var lines []string
	for _, hop := range hops {
		lines = append(lines, fmt.Sprintf("%d %s", hop.Status, hop.URL))
	}
	return strings.Join(lines, "\n")
}

// IsRedirect reports whether a status is one that is followed. 300 and 304 are not.
func IsRedirect(status int) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, status)
}

// Follow sends a request and follows its redirects as fetch does. An [http.Client] would refuse a Location that a
// browser takes, turn a PUT into a GET on 301 and 302, send credentials to another port, and add a Referer.
func Follow(transport http.RoundTripper, req *http.Request) (*http.Response, []Hop, error) {
	var hops []Hop
	for {
		resp, err := transport.RoundTrip(req)
		if err != nil {
			return nil, nil, after(hops, webclient.Cause(req.Context(), err))
		}
		if !IsRedirect(resp.StatusCode) || resp.Header.Get("Location") == "" {
			return resp, hops, nil
		}
		_, _ = io.CopyN(io.Discard, resp.Body, 2048) // so that the connection can be used again
		_ = resp.Body.Close()
		hops = append(hops, Hop{webclient.Address(req.URL), resp.StatusCode})
		if len(hops) > maxRedirects {
			return nil, nil, after(hops, fmt.Errorf("more than %d redirects", maxRedirects))
		}
		if req, err = redirected(req, resp); err != nil {
			problem := fault.New("cannot follow the redirect to %q: %w", resp.Header.Get("Location"), err)
			return nil, nil, after(hops, problem.With("hint", `a request with "redirect": "manual" gets the redirect itself`))
		}
	}
}

func after(hops []Hop, err error) error {
	if len(hops) == 0 {
		return err
	}
	return fault.From(err).With("via", ListHops(hops))
}

// redirected returns the request that a redirect asks for.
func redirected(last *http.Request, resp *http.Response) (*http.Request, error) {
	from := webclient.Address(last.URL)
	location := resp.Header.Get("Location")
	to, err := webclient.ResolveLocation(location, from)
	if err != nil {
		return nil, err
	}
	if browser.WebOrigin(to) == "" {
		return nil, errors.New("it is not an http or https URL")
	}
	req, err := webclient.NewRequest(last.Context(), last.Method, to, nil)
	if err != nil {
		return nil, webclient.Cause(last.Context(), err)
	}
	req.Response = resp
	sameOrigin := browser.WebOrigin(from) == browser.WebOrigin(to)
	if sameOrigin && !webclient.IsAbsolute(location) {
		req.Host = last.Host
	}
	asGet := resp.StatusCode == http.StatusSeeOther && last.Method != http.MethodHead ||
		resp.StatusCode < http.StatusSeeOther && last.Method == http.MethodPost
	for name, values := range last.Header {
		isCredential := slices.Contains([]string{"Authorization", "Cookie", "Cookie2", "Proxy-Authorization"}, name)
		isOfBody := slices.Contains([]string{"Content-Encoding", "Content-Language", "Content-Location", "Content-Type"}, name)
		if (sameOrigin || !isCredential) && (!asGet || !isOfBody) {
			req.Header[name] = values
		}
	}
	if asGet {
		req.Method = http.MethodGet
	} else if last.GetBody != nil {
		req.GetBody = last.GetBody
		req.ContentLength = last.ContentLength
		req.Body, err = last.GetBody()
	}
	return req, err
}
