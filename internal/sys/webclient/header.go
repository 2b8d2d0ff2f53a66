package webclient

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// browsersOwn are the headers that a browser lets nobody set.
var browsersOwn = []string{"Connection", "Content-Length", "Cookie", "Cookie2", "Host", "Keep-Alive", "Set-Cookie", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

// notForScripts are the others that fetch drops. The standard allows User-Agent, but Chromium does not.
var notForScripts = []string{
	"Accept-Charset", "Accept-Encoding", "Access-Control-Request-Headers", "Access-Control-Request-Method",
	"Date", "Dnt", "Expect", "Origin", "Referer", "User-Agent", "Via",
}

func isBrowsersOwn(name string) bool {
	return slices.Contains(browsersOwn, name) || strings.HasPrefix(name, "Proxy-")
}

// IsHeaderName reports whether a header can have this name.
func IsHeaderName(name string) bool {
	notToken := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	return name != "" && !strings.ContainsFunc(name, notToken)
}

// CheckAddedHeader refuses a header that cannot be added to a browser's requests. Its errors quote nothing.
func CheckAddedHeader(name, value string) error {
	switch {
	case !IsHeaderName(name):
		return errors.New("that is not a header's name")
	case isBrowsersOwn(http.CanonicalHeaderKey(name)):
		return errors.New("a browser does not let this header be set")
	case !utf8.ValidString(value) || strings.ContainsFunc(value, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }):
		return errors.New("its value has a line break, or another byte that a header cannot hold")
	}
	return nil
}

// FetchForbids reports whether a page's fetch would leave this header out, and not say so.
func FetchForbids(name, value string) bool {
	name = http.CanonicalHeaderKey(name)
	if slices.Contains([]string{"X-Http-Method", "X-Http-Method-Override", "X-Method-Override"}, name) {
		return slices.ContainsFunc(strings.Split(strings.ToUpper(value), ","), func(method string) bool {
			return slices.Contains([]string{"CONNECT", "TRACE", "TRACK"}, strings.TrimSpace(method))
		})
	}
	return isBrowsersOwn(name) || slices.Contains(notForScripts, name) || strings.HasPrefix(name, "Sec-")
}
