package retarget

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// A location is an absolute http or https URL, cut without re-encoding any of it.
type location struct {
	scheme string // lower case, with "://"
	user   string // with "@", or empty
	host   string // lower case, with any port but the default one
	rest   string
}

func (l location) origin() string { return l.scheme + l.host }

var locationPattern = regexp.MustCompile(`^\s*((?i:https?)://)([^/?#\\\s]*@)?(\[[0-9a-fA-F:.]+\]|[\pL\pN._~%-]+)(:\d+)?`)

// locate cuts s, if it starts with an origin that is written out in full.
func locate(s string) (location, bool) {
	if !strings.Contains(s, "://") {
		return location{}, false
	}
	m := locationPattern.FindStringSubmatch(s)
	if m == nil {
		return location{}, false
	}
	l := location{scheme: strings.ToLower(m[1]), user: m[2], host: strings.ToLower(m[3]), rest: s[len(m[0]):]}
	port := m[4]
	// A token or a wildcard here is part of the host, or stands for the port.
	if port == "" && l.rest != "" && strings.IndexByte("{*:", l.rest[0]) >= 0 {
		return location{}, false
	}
	if port != ":80" && l.scheme == "http://" || port != ":443" && l.scheme == "https://" {
		l.host += port
	}
	return l, true
}

// withoutUser drops what may be a user name and password, even from what is not a URL.
func withoutUser(text string) string {
	at := strings.LastIndex(text, "@")
	if at < 0 {
		return text
	}
	if scheme, _, found := strings.Cut(text[:at], "://"); found {
		return scheme + "://" + text[at+1:]
	}
	return text[at+1:]
}

// parseOption reads a URL that the user gave as an option.
func parseOption(option, text string) (location, error) {
	text = strings.TrimSpace(text)
	shown := withoutUser(text)
	if lower := strings.ToLower(text); !strings.HasPrefix(lower, "http://") && !strings.HasPrefix(lower, "https://") {
		return location{}, fmt.Errorf("%s %q must start with http:// or https://", option, shown)
	}
	l, ok := locate(text)
	u, err := url.Parse(text)
	if err != nil && shown != text { // the cause may quote the password
		return l, fmt.Errorf("%s %q is not a URL; percent-encode the signs in its user name and password", option, shown)
	}
	if err != nil {
		return l, fmt.Errorf("%s %q is not a URL: %w", option, text, errors.Unwrap(err))
	}
	if !ok || l.rest != "" && strings.IndexByte("/?#", l.rest[0]) < 0 {
		return l, fmt.Errorf("%s %q has no valid host", option, shown)
	}
	if port := u.Port(); port != "" {
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return l, fmt.Errorf("%s %q has a port outside 1 to 65535", option, shown)
		}
	}
	return l, nil
}
