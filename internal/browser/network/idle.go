package network

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
)

// Goto is [browser.Page.Goto] for a waitUntil of load, domcontentloaded, networkidle0 or networkidle2.
func Goto(ctx context.Context, p *browser.Page, url, waitUntil string) error {
	until, then, err := prepareWait(ctx, p, waitUntil)
	if err != nil {
		return err
	}
	err = p.Goto(ctx, url, until, then...)
	if load, ok := errors.AsType[*browser.LoadError](err); ok {
		return explainCode(err, load.Code)
	}
	return err
}

// Reload is [browser.Page.Reload] for a waitUntil that [Goto] takes.
func Reload(ctx context.Context, p *browser.Page, waitUntil string, ignoreCache bool) error {
	until, then, err := prepareWait(ctx, p, waitUntil)
	if err != nil {
		return err
	}
	return p.Reload(ctx, until, ignoreCache, then...)
}

// prepareWait starts the log of requests if waitUntil needs it.
func prepareWait(ctx context.Context, p *browser.Page, waitUntil string) (browser.LoadState, []browser.Wait, error) {
	open, waitsForIdle := strings.CutPrefix(waitUntil, "networkidle")
	if !waitsForIdle {
		return browser.LoadState(waitUntil), nil, nil
	}
	idle := func(ctx context.Context) error { return awaitIdle(ctx, p, int(open[0]-'0')) }
	return browser.Loaded, []browser.Wait{idle}, LogRequests(ctx, p)
}

const idleTime = 500 * time.Millisecond

var errQuiet = errors.New("the network stayed idle")

// awaitIdle waits until no more than limit requests have been open for idleTime.
func awaitIdle(ctx context.Context, p *browser.Page, limit int) error {
	log := requestLogOf(p)
	life := p.Session().Context()
	busy := func() bool {
		open := 0
		for _, r := range log.open {
			if r.session.Err() == nil {
				open++
			}
		}
		return open > limit
	}
	for {
		var seen int
		if err := log.state.Until(ctx, life, func() bool { seen = log.count; return !busy() }); err != nil {
			return err
		}
		quiet, cancel := context.WithTimeoutCause(ctx, idleTime, errQuiet)
		err := log.state.Until(quiet, life, func() bool { return busy() || limit == 0 && log.count != seen })
		cancel()
		if errors.Is(err, errQuiet) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
