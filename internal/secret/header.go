package secret

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// A cookie value shorter than this is more likely a setting, such as "en" or "true", than a credential.
const minCookieValue = 8

// AddHeader adds the secrets in an Authorization, Proxy-Authorization, Cookie or
// Set-Cookie header, and ignores any other. Each line of value is one header.
func (m *Masker) AddHeader(name, value string) {
	var add func(line string)
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "authorization", "proxy-authorization":
		add = m.addCredential
	case "cookie":
		add = func(line string) {
			for pair := range strings.SplitSeq(line, ";") {
				m.addCookie(pair)
			}
		}
	case "set-cookie":
		add = func(line string) {
			pair, _, _ := strings.Cut(line, ";")
			m.addCookie(pair)
		}
	default:
		return
	}
	for line := range strings.SplitSeq(value, "\n") {
		line = strings.TrimSpace(line)
		m.learn(entry{text: line, compound: true})
		add(line)
	}
}

func (m *Masker) addCredential(header string) {
	scheme, credential, _ := strings.Cut(header, " ")
	credential = strings.TrimSpace(credential)
	m.Add(cmp.Or(credential, header))
	if !strings.EqualFold(scheme, "Basic") {
		return
	}
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(credential, "=")); err == nil {
		_, password, _ := strings.Cut(string(decoded), ":")
		m.Add(password)
	}
}

func (m *Masker) addCookie(pair string) {
	_, value, _ := strings.Cut(pair, "=")
	m.AddCookieValue(value)
}

// AddCookieValue adds a cookie's value, if it is long enough to be a credential.
func (m *Masker) AddCookieValue(value string) {
	if value = strings.Trim(value, ` "`); len(value) < minCookieValue {
		return
	}
	if isOrdinary(value) {
		m.learn(entry{text: value, verbatim: true})
		return
	}
	parts, compound := partsOf(value)
	if m.learn(entry{text: value, compound: compound}) {
		for _, part := range parts {
			if !compound || !isOrdinary(part) {
				m.Add(part)
			}
		}
	}
}

var (
	email     = regexp.MustCompile(`^[\w.+-]+@[\w-]+(?:\.[\w-]+)+$`)
	webOrigin = regexp.MustCompile(`^https?://[\w.:-]+`)
	// wordOrCount is too short or too plain to be a token.
	wordOrCount = regexp.MustCompile(`^(?:\p{L}\p{Ll}{0,13}|\d{1,5})$`)
)

// isOrdinary reports whether a cookie holds what pages show for other reasons: a word, a message, an email or a page's address.
func isOrdinary(value string) bool {
	text := unescape(value)
	if email.MatchString(text) {
		return true
	}
	text = webOrigin.ReplaceAllString(text, "/")
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" +/-_.,!'", r) })
	if len(words) > 1 && !strings.ContainsAny(text, " +/") {
		return false
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !wordOrCount.MatchString(word) })
}
