// Package webclient is the HTTP client of steps. It treats URLs and text as a browser does,
// shows a response as it was sent, and tells why a request could not connect.
package webclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// IsRefused reports whether err says that nothing is listening.
func IsRefused(err error) bool {
	const windowsRefused = syscall.Errno(10061)
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, windowsRefused)
}

// HostPort returns the address that a URL is fetched from.
func HostPort(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
}

var hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

// IsAbsolute reports whether an address has a scheme.
func IsAbsolute(address string) bool { return hasScheme.MatchString(address) }

// Resolve makes an address absolute. against may be empty.
func Resolve(address, against string) (string, error) {
	if address = strings.TrimSpace(address); hasScheme.MatchString(address) {
		return address, nil
	}
	// Package url would refuse a percent sign that begins no escape, and may decode the others. So it is shown none.
	hidden := func(text string) string { return strings.ReplaceAll(text, "%", "%25") }
	base, err := url.Parse(hidden(against))
	if err != nil || !base.IsAbs() {
		return "", fmt.Errorf("the URL %q is relative, and there is no base URL or startUrl to resolve it against", address)
	}
	// The rest is kept as it is written, where a browser would put up with it and package url would not.
	path, rest := address, ""
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		path, rest = address[:i], address[i:]
	}
	if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ":") {
		path = "./" + path // it is not a scheme
	}
	resolved, err := base.Parse(hidden(path))
	if err != nil {
		return "", fmt.Errorf("cannot read the URL %q: %w", address, errors.Unwrap(err))
	}
	if strings.HasPrefix(rest, "?") {
		resolved.RawQuery = ""
	}
	resolved.Fragment = ""
	return strings.ReplaceAll(resolved.String(), "%25", "%") + rest, nil
}

// ResolveLocation returns the escaped URL to which a Location header leads. As in a browser, a backslash is a slash.
func ResolveLocation(location, from string) (string, error) {
	end := strings.IndexAny(location+"?", "?#")
	return Resolve(Escape(strings.ReplaceAll(location[:end], `\`, "/")+location[end:]), from)
}

// IsLocal reports whether a URL names this machine in one of the usual ways.
func IsLocal(u *url.URL) bool {
	name := strings.ToLower(u.Hostname())
	return name == "localhost" || name == "127.0.0.1" || name == "0.0.0.0"
}

// Knock connects to a URL's port, and hangs up.
func Knock(ctx context.Context, u *url.URL) error {
	conn, err := (&net.Dialer{Timeout: 2 * time.Second}).DialContext(ctx, "tcp", HostPort(u))
	if err != nil {
		return err
	}
	return conn.Close()
}

// Cause returns why a request that was made with ctx failed, without the URL that a client adds.
func Cause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
