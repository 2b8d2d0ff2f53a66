package httpsteps

import (
	"compress/gzip"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// sendDirect sends a request from seqtest itself.
func sendDirect(ctx context.Context, h step.Host, client *http.Client, f network.FetchRequest) (network.Response, error) {
	address, err := h.ResolveURL(f.URL)
	if err != nil {
		return network.Response{}, err
	}
	var body io.Reader
	if f.Body != nil {
		body = strings.NewReader(*f.Body)
	}
	req, err := http.NewRequestWithContext(ctx, f.Method, address, body)
	if err != nil {
		return network.Response{}, err
	}
	req.URL.RawQuery = webclient.EscapeQuery(req.URL.RawQuery)
	req.Header.Set("Accept", "*/*")
	for name, value := range f.Headers {
		req.Header.Set(name, value)
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	resp, err := client.Do(req)
	if err != nil {
		return network.Response{}, webclient.Cause(ctx, err)
	}
	defer resp.Body.Close()
	text, data, err := readText(resp)
	if err != nil {
		return network.Response{}, fmt.Errorf("cannot read the response: %w", webclient.Cause(ctx, err))
	}
	_, reason, _ := strings.Cut(resp.Status, " ")
	answer := network.Response{URL: resp.Request.URL.String(), Status: resp.StatusCode, StatusText: reason, Body: text}
	if string(data) != text {
		answer.Undecoded = string(data)
	}
	for name, values := range resp.Header {
		for _, value := range values {
			answer.Headers = append(answer.Headers, [2]string{name, value})
		}
	}
	return answer, nil
}

// canUnpack reports whether readText gives the text of a body with this Content-Encoding.
func canUnpack(encoding string) bool {
	encoding = strings.ToLower(encoding)
	return !strings.Contains(encoding, ",") && !slices.Contains([]string{"br", "zstd", "compress"}, encoding)
}

// readText returns the body as text, and its bytes, unpacked.
func readText(resp *http.Response) (text string, data []byte, err error) {
	var body io.Reader = resp.Body
	if resp.ContentLength != 0 && resp.Body != http.NoBody { // the transport unpacks only what it asked for itself
		switch strings.ToLower(resp.Header.Get("Content-Encoding")) {
		case "gzip":
			body, err = gzip.NewReader(body)
		case "deflate":
			body, err = zlib.NewReader(body)
		}
	}
	if err != nil {
		return "", nil, err
	}
	data, err = io.ReadAll(io.LimitReader(body, browser.MaxBody+1))
	if err != nil {
		return "", nil, err
	}
	if len(data) > browser.MaxBody {
		return "", nil, browser.ErrBodyTooLarge
	}
	decoded := data
	_, params, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if encoding, err := htmlindex.Get(params["charset"]); err == nil && !strings.EqualFold(params["charset"], "utf-8") {
		if decoded, err = encoding.NewDecoder().Bytes(data); err != nil {
			return "", nil, err
		}
	}
	return strings.TrimPrefix(strings.ToValidUTF8(string(decoded), string(utf8.RuneError)), "\ufeff"), data, nil
}
