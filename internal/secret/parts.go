package secret

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// partsOf returns the parts of a secret that are secrets by themselves, and whether the rest is public.
func partsOf(secret string) (parts []string, compound bool) {
	if strings.HasPrefix(secret, "{") || strings.HasPrefix(secret, "[") || strings.HasPrefix(secret, `"`) {
		if v, err := jsonv.Parse(secret); err == nil {
			parts = appendFields(nil, "", v)
			return parts, len(parts) > 0
		}
	}
	if strings.Contains(secret, "\n") {
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= ofWords.atWordEnd && !strings.HasPrefix(line, "-----") {
				parts = append(parts, line)
			}
		}
		return parts, false
	}
	if strings.Contains(secret, "@") {
		if u, err := url.Parse(secret); err == nil {
			if password, _ := u.User.Password(); !isShortWord(password) { // as postgres is, which names much else
				parts = append(parts, password)
			}
		}
	}
	return parts, false
}

var secretKey = regexp.MustCompile(`(?i)pass|secret|token$|key$|credential|(^|[^a-z])(pwd?|pin|otp|cv[cv])$`)

// appendFields leaves out keys, and the values that any answer may have, such as true, 3 and "admin", unless their key says otherwise.
func appendFields(fields []string, key string, v jsonv.Value) []string {
	switch v.Kind() {
	case jsonv.Object:
		for _, member := range v.Members() {
			fields = appendFields(fields, member.Key, member.Value)
		}
	case jsonv.Array:
		for _, item := range v.Items() {
			fields = appendFields(fields, key, item)
		}
	case jsonv.String, jsonv.Number:
		text := v.Text()
		if len(text) >= minDistinct && !isShortWord(text) || len(text) >= minCookieValue || secretKey.MatchString(key) {
			fields = append(fields, text)
		}
	}
	return fields
}
