package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
)

// CheckNoneDropped fails on a required socket, or on any if none is, that has dropped since before.
func CheckNoneDropped(sockets, before []Socket, required []string) error {
	for i, s := range sockets {
		watched := len(required) == 0 || slices.ContainsFunc(required, func(part string) bool { return strings.Contains(s.URL, part) })
		if !watched || s.State != SocketDropped || i < len(before) && before[i].State == SocketDropped {
			continue
		}
		what := "closed during the run"
		if !s.Opened {
			what = "never opened: its connection failed"
		}
		return fault.New("the socket %s %s", s.URL, what).With("close", strings.TrimSpace(fmt.Sprintf("code %d %s", s.Code, s.Reason)))
	}
	return nil
}

// CheckOpen fails unless, for each required part of a URL, a socket that has it is open.
func CheckOpen(sockets []Socket, required []string) error {
	for _, part := range required {
		var open, opened bool
		var seen []string
		for _, s := range sockets {
			if seen = append(seen, s.URL+" ("+s.State+")"); strings.Contains(s.URL, part) {
				open, opened = open || s.State == SocketOpen, opened || s.Opened
			}
		}
		if what := "never opened"; !open {
			if opened {
				what = "opened, but is not open after the last step"
			}
			return fault.New("the required socket %q %s", part, what).With("sockets", cmp.Or(strings.Join(seen, "\n"), "none"))
		}
	}
	return nil
}

const reconnectTime = 5 * time.Second

var errNoReconnect = errors.New("no socket opened in time")

// WithReconnectTime bounds how long the calls of [AwaitSockets] wait in all.
func WithReconnectTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, reconnectTime, errNoReconnect)
}

// AwaitSockets returns what is wrong with a page's sockets. If they must be open, it waits for that.
func AwaitSockets(ctx context.Context, p *browser.Page, since []Socket, required []string, mustBeOpen bool) (problem error) {
	_, err := Sockets(ctx, p, func(sockets []Socket) bool {
		if problem = CheckNoneDropped(sockets, since, required); problem != nil || !mustBeOpen {
			return true
		}
		problem = CheckOpen(sockets, required)
		return problem == nil
	})
	if err != nil && !errors.Is(err, errNoReconnect) {
		return fmt.Errorf("cannot read the sockets: %w", err)
	}
	return problem
}
