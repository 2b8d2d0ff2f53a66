package webclient

import (
	"bufio"
	"compress/gzip"
	"compress/zlib"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
)

// A Transport sends requests, and gives each response the header that the server sent, which
// package http would edit. It unpacks gzip and deflate, and then sets the response's Uncompressed;
// Content-Encoding and Content-Length still describe what came. See [Packing].
type Transport struct{ base *http.Transport }

// NewTransport returns one that has no connections yet.
func NewTransport(anyCertificate bool) *Transport {
	return &Transport{&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		TLSClientConfig:     TLSConfig(anyCertificate),
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 64,
		// Short, so that a request is not written to a connection that the server is just closing.
		IdleConnTimeout: time.Second,
	}}
}

// TLSConfig returns a client's, which is nil for the default one.
func TLSConfig(anyCertificate bool) *tls.Config {
	if !anyCertificate {
		return nil
	}
	return &tls.Config{InsecureSkipVerify: true}
}

// Close ends the connections that are not in use.
func (t *Transport) Close() { t.base.CloseIdleConnections() }

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodHead && req.Header.Get("Accept-Encoding") == "" && req.Header.Get("Range") == "" {
		req = new(*req)
		req.Header = req.Header.Clone()
		req.Header.Set("Accept-Encoding", "gzip")
	}
	resp, err := t.base.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	restoreHeader(resp)
	unpack(resp)
	return resp, nil
}

// restoreHeader undoes what package http does to the header of an HTTP/1 response.
func restoreHeader(resp *http.Response) {
	header := resp.Header
	if header["Pragma"] != nil && addressOf(header.Get("Cache-Control")) == inventedCacheControl() {
		header.Del("Cache-Control")
	}
	if len(resp.TransferEncoding) > 0 {
		header["Transfer-Encoding"] = resp.TransferEncoding
	}
	if len(resp.Trailer) > 0 {
		header["Trailer"] = slices.Sorted(maps.Keys(resp.Trailer))
	}
	endsWithConnection := resp.ContentLength < 0 && len(resp.TransferEncoding) == 0 // which sets Close by itself
	if resp.Close && resp.Proto == "HTTP/1.1" && !endsWithConnection && header["Connection"] == nil {
		header.Set("Connection", "close")
	}
}

// inventedCacheControl is the address of the "no-cache" that package http adds beside
// "Pragma: no-cache". Nothing but its address tells it from one that was read from the wire.
var inventedCacheControl = sync.OnceValue(func() uintptr {
	const sample = "HTTP/1.1 204 No Content\r\nPragma: no-cache\r\n\r\n"
	resp, err := http.ReadResponse(bufio.NewReader(strings.NewReader(sample)), nil)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return addressOf(resp.Header.Get("Cache-Control"))
})

func addressOf(text string) uintptr { return reflect.ValueOf(text).Pointer() }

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
		body.open = func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	case "deflate":
		body.open = func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) }
	default:
		return
	}
	resp.Body = body
	resp.Uncompressed = true
	resp.ContentLength = -1
}

// An unpackedBody reads nothing until it is read, since a stream may be slow to begin.
type unpackedBody struct {
	io.ReadCloser
	open  func(io.Reader) (io.Reader, error)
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
