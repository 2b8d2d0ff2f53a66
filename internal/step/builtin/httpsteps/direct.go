package httpsteps

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// sendDirect sends a request from seqtest itself.
func (p requestParams) sendDirect(ctx context.Context, h step.Host, f network.FetchRequest) (answer, error) {
	req, err := p.directRequest(ctx, h, f)
	if err != nil {
		return answer{}, err
	}
	client, err := p.client(h, f.Manual)
	if err != nil {
		return answer{}, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return answer{}, webclient.Cause(ctx, err)
	}
	defer resp.Body.Close()
	if kept, ok := client.Transport.(*unfollowed); ok {
		kept.restore(resp)
	}
	a := answer{Response: headOf(resp), packing: webclient.Packing(resp)}
	var data bytes.Buffer
	body := io.TeeReader(io.LimitReader(resp.Body, browser.MaxBody+1), &data)
	if p.Events > 0 && a.packing == "" && isEventStream(resp.Header) {
		a.stream = readEvents(ctx, body, p.Events)
		data.Truncate(a.stream.size) // what came after the last event depends on timing
	} else if _, err := io.Copy(io.Discard, body); err != nil {
		return answer{}, fmt.Errorf("cannot read the response: %w", webclient.Cause(ctx, err))
	}
	if data.Len() > browser.MaxBody {
		return answer{}, fmt.Errorf("cannot read the response: %w", browser.ErrBodyTooLarge)
	}
	if data.Len() == 0 {
		a.packing = ""
	}
	a.SetBody(data.Bytes(), resp.Header.Get("Content-Type"))
	return a, nil
}

func (p requestParams) directRequest(ctx context.Context, h step.Host, f network.FetchRequest) (*http.Request, error) {
	address, err := h.ResolveURL(webclient.Escape(strings.TrimSpace(f.URL)))
	if err != nil {
		return nil, err
	}
	var body io.Reader
	if f.Body != nil {
		body = bytes.NewReader(f.Body)
	}
	req, err := http.NewRequestWithContext(ctx, f.Method, address, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "*/*")
	if p.Events > 0 {
		req.Header.Set("Accept", eventStream)
	}
	for name, value := range f.Headers {
		req.Header.Set(name, value)
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	return req, nil
}

// client returns one that treats cookies and redirects as the step asks.
func (p requestParams) client(h step.Host, manual bool) (*http.Client, error) {
	client := *h.HTTP()
	switch {
	case p.Cookies.Bool():
		client.Transport = storage.SharingJar(h.State().Jar, client.Transport)
	case p.Cookies.Str() != "":
		jar, err := h.PageJar()
		if err != nil {
			return nil, err
		}
		client.Transport = storage.Sharing(jar, client.Transport)
	}
	if manual {
		client.Transport = &unfollowed{next: client.Transport}
	}
	return &client, nil
}

// unfollowed hides a Location from the client, which would fail on a bad one before it asked whether to follow it.
type unfollowed struct {
	next     http.RoundTripper
	location []string
}

func (u *unfollowed) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := u.next.RoundTrip(req)
	if err == nil {
		u.location = resp.Header["Location"]
		resp.Header.Del("Location")
	}
	return resp, err
}

func (u *unfollowed) restore(resp *http.Response) {
	if u.location != nil {
		resp.Header["Location"] = u.location
	}
}

// headOf returns all of a response but its body.
func headOf(resp *http.Response) network.Response {
	_, reason, _ := strings.Cut(resp.Status, " ")
	head := network.Response{URL: addressOf(resp.Request), Status: resp.StatusCode, StatusText: reason}
	for name, values := range resp.Header {
		for _, value := range values {
			head.Headers = append(head.Headers, [2]string{name, value})
		}
	}
	for hop := resp.Request.Response; hop != nil; hop = hop.Request.Response {
		head.Redirects = append(head.Redirects, network.Hop{URL: addressOf(hop.Request), Status: hop.StatusCode})
	}
	slices.Reverse(head.Redirects)
	return head
}

// addressOf returns a request's URL as fetch reports it.
func addressOf(req *http.Request) string {
	u := *req.URL
	u.User = nil
	u.Fragment = ""
	u.Path = cmp.Or(u.Path, "/")
	return u.String()
}
