package httpsteps

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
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
	transport, err := p.transport(h)
	if err != nil {
		return answer{}, err
	}
	resp, hops, err := exchange(transport, req, f.Manual)
	if err != nil {
		return answer{}, err
	}
	defer resp.Body.Close()
	a := answer{Response: headOf(resp, hops), packing: webclient.Packing(resp)}
	body := io.LimitReader(resp.Body, browser.MaxBody+1)
	var data []byte
	if p.Events > 0 && a.packing == "" && isEventStream(resp.Header) {
		var read bytes.Buffer
		a.stream = readEvents(ctx, io.TeeReader(body, &read), p.Events)
		data = read.Bytes()[:a.stream.size] // what came after the last event depends on timing
	} else if data, err = io.ReadAll(body); err != nil {
		return answer{}, fmt.Errorf("cannot read the response: %w", webclient.Cause(ctx, err))
	}
	if len(data) > browser.MaxBody {
		return answer{}, fmt.Errorf("cannot read the response: %w", browser.ErrBodyTooLarge)
	}
	if len(data) == 0 {
		a.packing = ""
	}
	a.SetBody(data, resp.Header.Get("Content-Type"))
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
	req, err := webclient.NewRequest(ctx, f.Method, address, body)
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

// transport returns one that treats cookies as the step asks.
func (p requestParams) transport(h step.Host) (http.RoundTripper, error) {
	plain := h.HTTP().Transport
	switch {
	case p.Cookies.Bool():
		return storage.SharingJar(h.State().Jar, plain), nil
	case p.Cookies.Str() != "":
		jar, err := h.PageJar()
		return storage.Sharing(jar, plain), err
	}
	return plain, nil
}

func exchange(transport http.RoundTripper, req *http.Request, manual bool) (*http.Response, []network.Hop, error) {
	if !manual {
		return network.Follow(transport, req)
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return nil, nil, webclient.Cause(req.Context(), err)
	}
	return resp, nil, nil
}

// headOf returns all of a response but its body.
func headOf(resp *http.Response, hops []network.Hop) network.Response {
	_, reason, _ := strings.Cut(resp.Status, " ")
	head := network.Response{URL: webclient.Address(resp.Request.URL), Status: resp.StatusCode, StatusText: reason, Redirects: hops}
	for name, values := range resp.Header {
		for _, value := range values {
			head.Headers = append(head.Headers, [2]string{name, value})
		}
	}
	return head
}
