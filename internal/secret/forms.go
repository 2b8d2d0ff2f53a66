package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A secret shorter than this turns up by chance in other words, and in base64.
const minDistinct = 6

// A form is one spelling of a secret.
type form struct {
	text      string
	wholeWord bool
}

func formsOf(secret string) []form {
	short := len(secret) < minDistinct
	texts := slices.Concat([]string{secret}, urlForms(secret), htmlForms(secret))
	for _, once := range quotedForms(secret) {
		texts = append(append(texts, once), quotedForms(once)...)
	}
	if !short {
		texts = append(texts, base64Forms(secret)...)
	}
	slices.Sort(texts)
	var forms []form
	for _, text := range slices.Compact(texts) {
		forms = append(forms, form{text, short})
	}
	return forms
}

// urlForms covers the encoders of Go and of browsers, which differ in the punctuation that they leave alone.
func urlForms(s string) []string {
	return []string{
		percentEncode(s, "~", "+"),                            // url.QueryEscape
		percentEncode(s, "~", "%20"),                          // RFC 3986
		percentEncode(s, "*", "+"),                            // a submitted form
		percentEncode(s, "~$&+=:@", "%20"),                    // url.PathEscape
		percentEncode(s, "~$&+,/:;=@", "%20"),                 // the path of a url.URL
		percentEncode(s, "~!*'()", "%20"),                     // encodeURIComponent
		percentEncode(s, "~!*()", "%20"),                      // the same, once in a browser's query
		percentEncode(s, "~!*'();/?:@&=+$,#", "%20"),          // encodeURI
		percentEncode(s, "~!*();/?:@&=+$,#%[]\\^`{|}", "%20"), // a browser's query
		percentEncode(s, "~!*'();/?:@&=+$,#%[]", "%20"),       // a browser's path
	}
}

func percentEncode(s, keep, space string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		switch {
		case c == ' ':
			b.WriteString(space)
		case c < 0x80 && isWordRune(rune(c)), strings.IndexByte("-_."+keep, c) >= 0:
			b.WriteByte(c)
		default:
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

// quotedForms returns s as it stands within a JSON or Go string.
func quotedForms(s string) []string {
	htmlSafe, _ := json.Marshal(s)
	forms := []string{jsonv.NewString(s).String(), string(htmlSafe), strconv.Quote(s)}
	for i, quoted := range forms {
		forms[i] = quoted[1 : len(quoted)-1]
	}
	return forms
}

func htmlForms(s string) []string {
	escaped := html.EscapeString(s)
	text := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
	return []string{
		escaped,
		strings.ReplaceAll(escaped, "+", "&#43;"), // html/template
		text,                                    // a browser's text
		strings.ReplaceAll(text, `"`, "&quot;"), // a browser's attribute
	}
}

// base64Forms returns s as it appears in base64 after 0, 1 or 2 other bytes:
// with more to follow, and at the end, with and without padding.
func base64Forms(s string) (forms []string) {
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for before := range 3 {
			padded := encoding.EncodeToString(append(make([]byte, before), s...))
			// Characters that share bits with a neighbouring byte are left out.
			first, last := (before*8+5)/6, (before+len(s))*8/6
			forms = append(forms, padded[first:last], padded[first:], strings.TrimRight(padded[first:], "="))
		}
	}
	return forms
}
