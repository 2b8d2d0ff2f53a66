package tamper

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/network"
)

func (s *saboteur) Send(req *http.Request, next http.RoundTripper) (*http.Response, error) {
	ruling := s.rule(network.HeldRequest{Method: req.Method, URL: req.URL.String(), Body: bodyOf(req), Header: req.Header.Clone()}, false)
	if ruling != nil && ruling.Answer != nil {
		return answerWith(req, *ruling.Answer), nil
	}
	if ruling != nil && ruling.BeforeSend != nil {
		ruling.BeforeSend(req.Context())
	}
	resp, err := next.RoundTrip(req)
	if err == nil && ruling != nil && ruling.Observe != nil {
		resp.Body = &observedBody{ReadCloser: resp.Body, resp: resp, observe: ruling.Observe}
	}
	return resp, err
}

func bodyOf(req *http.Request) string {
	var text strings.Builder
	if req.GetBody != nil {
		if body, err := req.GetBody(); err == nil {
			_, _ = io.Copy(&text, body) // it is in memory
		}
	}
	return text.String()
}

func answerWith(req *http.Request, answer network.Response) *http.Response {
	if req.Body != nil {
		_ = req.Body.Close()
	}
	resp := &http.Response{
		StatusCode: answer.Status, Status: fmt.Sprintf("%d %s", answer.Status, http.StatusText(answer.Status)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{}, Request: req,
		Body: io.NopCloser(strings.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)),
	}
	for _, header := range answer.Headers {
		resp.Header.Add(header[0], header[1])
	}
	return resp
}

// An observedBody passes on its response when it is closed, with as much as was read.
type observedBody struct {
	io.ReadCloser
	resp    *http.Response
	read    bytes.Buffer
	observe func(network.Response)
}

func (b *observedBody) Read(p []byte) (int, error) {
	return io.TeeReader(b.ReadCloser, &b.read).Read(p)
}

func (b *observedBody) Close() error {
	answer := network.Response{Status: b.resp.StatusCode, Body: b.read.String()}
	for name, values := range b.resp.Header {
		if name == "Content-Length" || name == "Transfer-Encoding" || name == "Content-Encoding" && b.resp.Uncompressed {
			continue // they would be wrong for the answer when it is given again
		}
		for _, value := range values {
			answer.Headers = append(answer.Headers, [2]string{name, value})
		}
	}
	b.observe(answer)
	return b.ReadCloser.Close()
}
