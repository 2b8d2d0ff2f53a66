package webclient

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Escape encodes what cannot be sent as it is in a URL's path and query, and keeps the escapes that are there.
// Left to itself, package url would decode and encode all of such a path again, and so turn %2F into a slash.
func Escape(address string) string {
	head, path, rest := split(address)
	return head + escapeBytes(path, "\"<>\\^`{|}") + escapeBytes(rest, `"<>`)
}

// split cuts a URL, which may be relative, before and after its path.
func split(address string) (head, path, rest string) {
	end := strings.IndexAny(address+"?", "?#")
	start := pathStart(address[:end])
	return address[:start], address[start:end], address[end:]
}

// pathStart returns where the host ends, or 0 if there is none.
func pathStart(address string) int {
	before, rest, found := strings.Cut(address, "//")
	if !found || before != "" && (!IsAbsolute(before) || strings.Contains(before, "/")) {
		return 0
	}
	return len(address) - len(rest) + strings.Index(rest+"/", "/")
}

// escapeBarePercents encodes each percent sign that begins no escape.
func escapeBarePercents(path string) string {
	parts := strings.Split(path, "%")
	for i, part := range parts[1:] {
		if len(part) < 2 || strings.Trim(part[:2], "0123456789abcdefABCDEF") != "" {
			parts[i+1] = "25" + part
		}
	}
	return strings.Join(parts, "%")
}

func hasBarePercent(path string) bool { return escapeBarePercents(path) != path }

// NewRequest returns one for an absolute URL that has been through [Escape]. A user name and password in that become
// its Authorization. A percent sign that begins no escape, which package url refuses, is sent as it is by a [Transport].
func NewRequest(ctx context.Context, method, address string, body io.Reader) (*http.Request, error) {
	address, _, _ = strings.Cut(address, "#")
	head, path, query := split(address)
	req, err := http.NewRequestWithContext(ctx, method, head+escapeBarePercents(path)+query, body)
	if err != nil {
		return nil, err
	}
	if hasBarePercent(path) {
		req.URL.RawPath = path
	}
	if user := req.URL.User; user != nil {
		req.Header.Set("Authorization", BasicAuth(user))
	}
	return req, nil
}

// Address returns the URL of a request from [NewRequest] as fetch reports it.
func Address(u *url.URL) string {
	address := u.Scheme + "://" + u.Host + cmp.Or(u.RawPath, u.EscapedPath(), "/")
	if u.ForceQuery || u.RawQuery != "" {
		address += "?" + u.RawQuery
	}
	return address
}

// escapeBytes encodes spaces, controls, what is not ASCII, and those given.
func escapeBytes(text, these string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c >= 0x7f || strings.IndexByte(these, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// WithoutUser returns a URL without its user name and password.
func WithoutUser(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		return scheme + "://" + rest[at+1:]
	}
	return address
}
