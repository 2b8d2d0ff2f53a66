package webclient

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
)

// A Transport sends requests, and gives each response the header that the server sent, which
// package http would edit. It unpacks gzip and deflate, and then sets the response's Uncompressed;
// Content-Encoding and Content-Length still describe what came. See [Packing].
type Transport struct {
	base  *http.Transport
	proxy func(*http.Request) (*url.URL, error)
}

// NewTransport returns one that has no connections yet.
func NewTransport(anyCertificate bool) *Transport {
	t := &Transport{proxy: http.ProxyFromEnvironment}
	t.base = &http.Transport{
		Proxy:               t.plainProxy,
		DialContext:         dialPlain,
		DialTLSContext:      t.dialTLS,
		TLSClientConfig:     TLSConfig(anyCertificate),
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 64,
		// Short, so that a request is not written to a connection that the server is just closing.
		IdleConnTimeout: time.Second,
	}
	return t
}

// TLSConfig returns a client's.
func TLSConfig(anyCertificate bool) *tls.Config {
	return &tls.Config{InsecureSkipVerify: anyCertificate}
}

// Close ends the connections that are not in use.
func (t *Transport) Close() { t.base.CloseIdleConnections() }

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	var wire tap
	ctx := context.WithValue(req.Context(), dialedFor{}, req)
	resp, err := t.base.RoundTrip(t.outgoing(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: wire.attach}), req))
	wire.detach()
	if record, ok := errors.AsType[tls.RecordHeaderError](err); ok && string(record.RecordHeader[:]) == "HTTP/" {
		err = http.ErrSchemeMismatch
	}
	if err != nil {
		return nil, err
	}
	resp.Request = req
	if wire.conn != nil {
		if resp.Header, err = wire.header(resp.StatusCode); err != nil {
			_ = resp.Body.Close()
			return nil, err
		}
	} else if len(resp.Trailer) > 0 { // all that is taken from an HTTP/2 header
		resp.Header["Trailer"] = slices.Sorted(maps.Keys(resp.Trailer))
	}
	unpack(resp)
	return resp, nil
}

// outgoing returns a request as package http must be given it.
func (t *Transport) outgoing(ctx context.Context, req *http.Request) *http.Request {
	req = req.Clone(ctx)
	if req.Method != http.MethodHead && req.Header.Get("Accept-Encoding") == "" && req.Header.Get("Range") == "" {
		req.Header.Set("Accept-Encoding", "gzip")
	}
	if path := req.URL.RawPath; hasBarePercent(path) {
		req.URL.Opaque = path
		if via, _ := t.plainProxy(req); via != nil || strings.HasPrefix(path, "//") {
			req.URL.Opaque = "//" + req.Host + path // which is sent as a whole URL
		}
	}
	return req
}

// Packing returns the Content-Encoding in which a response's body still is, or "" if it can be read as it is.
func Packing(resp *http.Response) string {
	encoding := strings.ToLower(strings.Join(resp.Header["Content-Encoding"], ", "))
	known := slices.Contains([]string{"gzip", "x-gzip", "deflate", "br", "zstd", "compress"}, encoding)
	if resp.Uncompressed || !known && !strings.Contains(encoding, ",") { // a browser passes over an unknown one too
		return ""
	}
	return encoding
}

func unpack(resp *http.Response) {
	body := &unpackedBody{ReadCloser: resp.Body}
	switch Packing(resp) {
	case "gzip", "x-gzip":
		body.open = func(r *bufio.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	case "deflate":
		body.open = inflate
	default:
		return
	}
	resp.Body = body
	resp.Uncompressed = true
	resp.ContentLength = -1
}

// inflate reads deflate with or without the wrapper of zlib, as a browser does.
func inflate(r *bufio.Reader) (io.Reader, error) {
	const zlibMethod = 8
	if first, err := r.Peek(1); err == nil && first[0]&0x0f != zlibMethod {
		return flate.NewReader(r), nil
	}
	return zlib.NewReader(r)
}

// An unpackedBody reads nothing until it is read, since a stream may be slow to begin.
type unpackedBody struct {
	io.ReadCloser
	open  func(*bufio.Reader) (io.Reader, error)
	plain io.Reader
	err   error
}

func (b *unpackedBody) Read(p []byte) (int, error) {
	if b.plain == nil && b.err == nil {
		packed := bufio.NewReader(b.ReadCloser)
		if _, b.err = packed.Peek(1); b.err == nil { // the answer to a HEAD names an encoding, and is empty
			b.plain, b.err = b.open(packed)
		}
	}
	if b.err != nil {
		return 0, b.err
	}
	return b.plain.Read(p)
}

// IsUntrusted reports whether err says that a server's certificate was not accepted.
func IsUntrusted(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted
}

// WithCertificateHint adds to the error of an untrusted certificate how to accept it.
func WithCertificateHint(err error) error {
	return fault.From(err).WithHint(
		`to accept this certificate, pass --ignore-https-errors or set "ignoreHttpsErrors" in seqtest.json`,
		"to accept this certificate, set Options.IgnoreHTTPSErrors (on the command line, --ignore-https-errors)")
}
