package network

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// A FetchRequest is a request to send.
type FetchRequest struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Body    []byte            `json:"body"`   // nil for none
	Manual  bool              `json:"manual"` // a redirect is not to be followed
}

// A Response is a whole answer to a request.
type Response struct {
	URL        string // that gave it, after any redirects
	Status     int
	StatusText string
	Headers    [][2]string // name and value
	Body       string
	Undecoded  string // the body before it was read as text, if that has changed it
	Redirects  []Hop  // that led to it, in order
}

// SetBody reads the bytes of a body as text.
func (r *Response) SetBody(data []byte, contentType string) {
	r.Body = webclient.Text(data, contentType)
	if r.Body != string(data) {
		r.Undecoded = string(data)
	}
}

// ErrHiddenRedirect is what a page gets for a redirect that it does not follow.
var ErrHiddenRedirect = errors.New("a page cannot read a redirect")

// Fetch sends a request from the page, with its cookies and origin.
// The response has the headers that the page may read, and Set-Cookie.
func Fetch(ctx context.Context, p *browser.Page, req FetchRequest) (Response, error) {
	if err := LogRequests(ctx, p); err != nil {
		return Response{}, err
	}
	wire := &wireLog{method: req.Method, raw: map[string][]rawHeaders{}}
	defer p.Listen(wire.handle)()
	var got struct {
		Response
		Asked, Failure, ContentType string
		Data                        []byte
		TooLarge, Hidden            bool
	}
	switch err := p.Top().Run(ctx, pagejs.Fetch, &got, req, browser.MaxBody); {
	case err != nil:
		return Response{}, err
	case got.TooLarge:
		return Response{}, browser.ErrBodyTooLarge
	case got.Hidden:
		return Response{}, ErrHiddenRedirect
	case got.Failure != "":
		return Response{}, fetchFailure(got.Failure, wire.failure(got.Asked))
	}
	got.SetBody(got.Data, got.ContentType)
	err := wire.complete(ctx, p, got.Asked, &got.Response)
	return got.Response, err
}

// fetchFailure adds the browser's code for a failure to the little that the page was told.
func fetchFailure(message, code string) error {
	if code == "" {
		return errors.New(message)
	}
	return explainCode(fmt.Errorf("%s (%s)", message, code), code)
}

// explainCode adds to an error the way around it, if its code, such as net::ERR_CERT_DATE_INVALID, has one.
func explainCode(err error, code string) error {
	if strings.HasPrefix(code, "net::ERR_CERT_") {
		return webclient.WithCertificateHint(err)
	}
	return err
}
