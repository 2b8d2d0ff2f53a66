package webclient

import (
	"fmt"
	"strings"
)

// Escape encodes what cannot be sent as it is in a URL's path and query, and keeps the escapes that are there.
// Left to itself, package url would decode and encode all of such a path again, and so turn %2F into a slash.
func Escape(address string) string {
	address, fragment, hasFragment := strings.Cut(address, "#")
	address, query, hasQuery := strings.Cut(address, "?")
	start := pathStart(address)
	address = address[:start] + escapePath(address[start:])
	if hasQuery {
		address += "?" + escapeBytes(query, `"<>`)
	}
	if hasFragment {
		address += "#" + escapePath(fragment)
	}
	return address
}

// pathStart returns where the host ends, or 0 if there is none.
func pathStart(address string) int {
	before, rest, found := strings.Cut(address, "//")
	if !found || before != "" && (!IsAbsolute(before) || strings.Contains(before, "/")) {
		return 0
	}
	return len(address) - len(rest) + strings.Index(rest+"/", "/")
}

func escapePath(path string) string {
	parts := strings.Split(escapeBytes(path, "\"<>\\^`{|}"), "%")
	for i, part := range parts[1:] {
		if len(part) < 2 || strings.Trim(part[:2], "0123456789abcdefABCDEF") != "" {
			parts[i+1] = "25" + part // this percent sign begins no escape
		}
	}
	return strings.Join(parts, "%")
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
