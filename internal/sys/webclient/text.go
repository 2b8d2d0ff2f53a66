package webclient

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// Text decodes a body as a browser would: by its byte order mark, else by the
// charset of its Content-Type, else by that of an HTML meta tag, else as UTF-8.
func Text(body []byte, contentType string) string {
	if charset := charsetOf(body, contentType); charset != "" && charset != "utf-8" {
		encoding, _ := htmlindex.Get(charset)
		body, _ = encoding.NewDecoder().Bytes(body) // it replaces what it cannot decode
	}
	return strings.TrimPrefix(strings.ToValidUTF8(string(body), string(utf8.RuneError)), "\ufeff")
}

// charsetOf returns a name that htmlindex knows, or "".
func charsetOf(body []byte, contentType string) string {
	mediaType, label := readContentType(contentType)
	declared := knownCharset(label)
	switch {
	case bytes.HasPrefix(body, []byte("\xef\xbb\xbf")):
		return "utf-8"
	case bytes.HasPrefix(body, []byte("\xff\xfe")):
		return "utf-16le"
	case bytes.HasPrefix(body, []byte("\xfe\xff")):
		return "utf-16be"
	case declared == "" && mediaType == "text/html":
		return metaCharset(body)
	}
	return declared
}

// readContentType passes over a parameter that is malformed, as a browser does and package mime does not.
func readContentType(value string) (mediaType, charset string) {
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(value, ",", ";")), ";") // a comma joins repeats of the header
	for _, part := range parts[1:] {
		if name, label, _ := strings.Cut(part, "="); strings.TrimSpace(name) == "charset" {
			charset = cmp.Or(charset, strings.Trim(label, `" `))
		}
	}
	return strings.TrimSpace(parts[0]), charset
}

func knownCharset(label string) string {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(encoding) // it has just been found by name
	return name
}

// metaWindow is how far into a document its charset must be declared.
const metaWindow = 1024

var (
	metaOrComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<meta[\s/]((?:"[^"]*"|'[^']*'|[^>])*)>`)
	})
	attribute = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"']+)`)
	})
)

func metaCharset(document []byte) string {
	start := strings.ToLower(string(document[:min(len(document), metaWindow)]))
	for _, tag := range metaOrComment().FindAllStringSubmatch(start, -1) {
		values := map[string]string{}
		for _, pair := range attribute().FindAllStringSubmatch(tag[1], -1) {
			values[pair[1]] = strings.Trim(pair[2], `"'`)
		}
		label := values["charset"]
		if label == "" && values["http-equiv"] == "content-type" {
			_, label, _ = strings.Cut(values["content"], "charset=")
		}
		// A document in UTF-16 could not have been read this far.
		if name := knownCharset(strings.Trim(label, `"';/ `)); name != "" && !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	return ""
}
