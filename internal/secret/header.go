package secret

import (
	"cmp"
	"encoding/base64"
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
	if value = strings.Trim(value, ` "`); len(value) >= minCookieValue {
		m.Add(value)
	}
}
