package credential

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// checked returns a copy in the form that browsers and jars agree on. What a browser would drop quietly is an error.
func (v Values) checked(origin *url.URL) (Values, error) {
	out := Values{LocalStorage: maps.Clone(v.LocalStorage), Headers: http.Header{}}
	for i, given := range v.Cookies {
		if given == nil {
			return out, fmt.Errorf("Env.Cookies[%d] is nil", i)
		}
		c := normalized(*given)
		if err := checkCookie(c, origin); err != nil {
			return out, fmt.Errorf("Env.Cookies[%d] (%q): %w", i, c.Name, err)
		}
		out.Cookies = append(out.Cookies, c)
	}
	for key, value := range v.LocalStorage {
		if !utf8.ValidString(key) || !utf8.ValidString(value) {
			return out, fmt.Errorf("Env.LocalStorage[%q] is not UTF-8", key)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Headers)) {
		for _, value := range v.Headers[name] {
			if err := checkHeader(http.CanonicalHeaderKey(name), value); err != nil {
				return out, fmt.Errorf("Env.Headers[%q]: %w", name, err)
			}
			out.Headers.Add(name, strings.TrimSpace(value))
		}
	}
	return out, nil
}

func normalized(c http.Cookie) *http.Cookie {
	if c.Path == "" {
		c.Path = "/"
	}
	c.Domain = strings.ToLower(strings.TrimPrefix(c.Domain, "."))
	switch {
	case c.MaxAge < 0:
		c.Expires = time.Unix(1, 0)
	case c.MaxAge > 0:
		c.Expires = time.Now().Add(time.Duration(min(c.MaxAge, longestAge)) * time.Second)
	}
	c.MaxAge = 0
	return &c
}

// A browser's limits on a cookie: its life in seconds, and the bytes of its name and value.
const (
	longestAge    = 400 * 24 * 60 * 60
	maxCookieSize = 4096
)

func checkCookie(c *http.Cookie, origin *url.URL) error {
	if err := c.Valid(); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "http: "))
	}
	host := origin.Hostname()
	loopback := host == "localhost" || host == "::1" || strings.HasPrefix(host, "127.") || strings.HasSuffix(host, ".localhost")
	switch {
	case len(c.Name)+len(c.Value) > maxCookieSize:
		return fmt.Errorf("a browser keeps no cookie of more than %d bytes", maxCookieSize)
	case !strings.HasPrefix(c.Path, "/"):
		return errors.New(`its Path must start with "/"`)
	case c.Domain != "" && !strings.HasSuffix("."+host, "."+c.Domain):
		return fmt.Errorf("its Domain is %s, but the app is on %s; leave Domain empty", c.Domain, host)
	case c.Secure && origin.Scheme != "https" && !loopback:
		return errors.New("it is Secure, but the app is not on https")
	case !c.Secure && c.SameSite == http.SameSiteNoneMode:
		return errors.New("a browser takes SameSite=None only with Secure")
	case !c.Secure && (strings.HasPrefix(c.Name, "__Secure-") || strings.HasPrefix(c.Name, "__Host-")):
		return errors.New("a browser takes this name only with Secure")
	case strings.HasPrefix(c.Name, "__Host-") && (c.Domain != "" || c.Path != "/"):
		return errors.New(`a browser takes this name only with the Path "/" and no Domain`)
	}
	return nil
}

func checkHeader(name, value string) error {
	if name == "Cookie" {
		return errors.New("put cookies in Env.Cookies")
	}
	return webclient.CheckAddedHeader(name, value)
}
