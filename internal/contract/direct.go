package contract

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// Transport returns one that checks the exchanges that seqtest itself makes through next.
func (w *Watch) Transport(next http.RoundTripper) http.RoundTripper { return transport{w, next} }

type transport struct {
	watch *Watch
	next  http.RoundTripper
}

func (t transport) RoundTrip(sent *http.Request) (*http.Response, error) {
	req := &Request{Method: sent.Method, URL: sent.URL, Header: sent.Header}
	s, operation := t.watch.sent(req)
	resp, err := t.next.RoundTrip(sent)
	if s == nil || err != nil {
		return resp, err
	}
	req.Body, req.BodyLost = bodyOf(sent)
	t.watch.answered(s, operation, req, &Response{Status: resp.StatusCode, Header: resp.Header, Read: func() ([]byte, error) {
		if resp.ContentLength > MaxBody {
			return nil, errTooLarge
		}
		if packing := webclient.Packing(resp); packing != "" {
			return nil, &Unreadable{packing + " cannot be unpacked"}
		}
		data, err := peek(resp)
		if err != nil && sent.Context().Err() != nil { // the step has a failure of its own
			return nil, &Unreadable{"the step ended before the body had come"}
		}
		if err != nil {
			return nil, fmt.Errorf("it was cut short: %w", err)
		}
		return data, nil
	}})
	return resp, nil
}

func bodyOf(req *http.Request) (data []byte, lost bool) {
	if req.GetBody == nil {
		return nil, req.Body != nil && req.Body != http.NoBody
	}
	body, err := req.GetBody()
	if err != nil {
		return nil, true
	}
	defer body.Close()
	data, err = readLimited(body)
	return data, err != nil || len(data) > MaxBody
}

// readLimited stops one byte past the limit.
func readLimited(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, MaxBody+1)) }

// peek reads a body, and leaves it to be read again, with any error.
func peek(resp *http.Response) ([]byte, error) {
	data, err := readLimited(resp.Body)
	var rest io.Reader = resp.Body
	if err != nil {
		rest = failingReader{err}
	}
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(data), rest), resp.Body}
	return data, err
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
