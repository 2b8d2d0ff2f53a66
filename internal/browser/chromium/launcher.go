package chromium

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
)

// A Launcher starts browsers. Unless the user has named one, it tries those that are
// installed, and keeps to the first that starts. The zero value is ready.
type Launcher struct {
	chosen sync.Map // the path of a program, by its purpose
}

// A purpose is what decides, besides the program, whether a browser starts.
type purpose struct {
	headed bool
	args   string
}

// Start starts a browser that already watches its targets, and gives its own events to handle.
func (l *Launcher) Start(ctx context.Context, o Options, handle cdp.Handler) (*Process, error) {
	paths, err := programs(o.Program, o.Headed)
	if err != nil {
		return nil, err
	}
	if o.Headed && !HasDisplay() {
		return nil, fault.New("cannot show a browser: there is no display").OfKind(fault.Infrastructure).
			With("hint", "run without a window, or under xvfb-run")
	}
	use := purpose{o.Headed, strings.Join(o.Args, "\x00")}
	var failures []*StartError
	for _, path := range l.narrow(paths, use) {
		b, err := o.start(ctx, path, handle)
		if crashed(err) { // Chromium now and then does as it starts, when it has run nothing yet
			b, err = o.start(ctx, path, handle)
		}
		if err == nil {
			l.chosen.Store(use, path)
			b.Path = path
			b.Skipped = failures
			return b, nil
		}
		failure, itsFault := errors.AsType[*StartError](err)
		if !itsFault {
			return nil, fault.New("cannot start a browser: %w", err).OfKind(fault.Infrastructure)
		}
		failures = append(failures, failure)
		if ctx.Err() != nil {
			break
		}
	}
	return nil, explain(failures)
}

// narrow returns only the program that has started before, if it is still installed.
// One that needed arguments to start is not chosen for a start without them.
func (l *Launcher) narrow(paths []string, use purpose) []string {
	for _, earlier := range []purpose{use, {headed: use.headed}} {
		if path, ok := l.chosen.Load(earlier); ok && slices.Contains(paths, path.(string)) {
			return []string{path.(string)}
		}
	}
	return paths
}
