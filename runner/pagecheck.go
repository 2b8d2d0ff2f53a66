package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
)

// A use is a run's dealings with one connection.
type use struct {
	*connection
	since     map[*frame]baseline
	stepped   bool // a step used it
	navigated bool // a navigate step did
}

// A baseline is what a page had been through before a sequence began, and is not blamed on it.
type baseline struct {
	mark    browser.Mark
	sockets []network.Socket
}

func (c *connection) baseline() baseline {
	sockets, _ := network.Sockets(context.Background(), c.page, nil) // the check reports it if they cannot be read
	return baseline{c.page.Mark(), sockets}
}

// use notes that the run has to do with a connection.
func (r *run) use(c *connection) *use {
	if r.top.seq == nil {
		return &use{}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.uses, func(u *use) bool { return u.connection == c }); i >= 0 {
		return r.uses[i]
	}
	u := &use{connection: c, since: map[*frame]baseline{}}
	r.guardPage(c.page)
	r.journal.Watch(c.page)
	if c.owner != r {
		u.since[r.top] = c.baseline()
	}
	r.uses, r.ownOpened = append(r.uses, u), r.ownOpened || r.session.nameOf(c) == r.ownName
	return u
}

func (s *Session) nameOf(c *connection) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return c.name
}

// watchFrom starts a nested sequence's own checks from now.
func (f *frame) watchFrom() {
	for _, u := range f.run.uses {
		u.since[f] = u.baseline()
	}
}

func (u *use) baselineOf(f *frame) baseline {
	if since, ok := u.since[f]; ok {
		return since
	}
	return u.since[f.run.top]
}

func isStrict(level string) bool { return level == "errors" || level == "warnings" }

// checkPages makes the checks that follow the last step: sockets, and the console if strict.
func (f *frame) checkPages(ctx context.Context, requireSockets bool, strict string) error {
	checksSockets := requireSockets || len(f.seq.Sockets) > 0
	if !checksSockets && !isStrict(strict) {
		return nil
	}
	defer f.run.waited(time.Now())
	uses := f.run.uses
	for _, u := range uses {
		if u.page.Closed() && u.instance.Alive() || f.run.session.find(f.run.session.nameOf(u.connection)) != u.connection {
			continue
		}
		if err := u.page.Flush(ctx); err != nil {
			return fmt.Errorf("cannot read the state of the connection %q: %w", f.run.session.nameOf(u.connection), err)
		}
	}
	if checksSockets {
		if err := f.checkSockets(ctx, uses); err != nil {
			return &placedError{file: f.file, line: f.seq.Document.Get("requiredSockets").Line(), err: err}
		}
	}
	if !isStrict(strict) {
		return nil
	}
	for _, u := range uses {
		if problems := u.page.Problems(u.baselineOf(f).mark, strict == "warnings"); len(problems) > 0 {
			err := fault.New("strict: the console of %q gained %d new %s", f.run.session.nameOf(u.connection), len(problems), strict)
			for _, m := range problems[:min(5, len(problems))] {
				err = err.With(m.Type, m.Text)
			}
			return err
		}
	}
	return nil
}

const reconnectTime = 5 * time.Second

var errNoReconnect = errors.New("no socket opened in time")

func (f *frame) checkSockets(ctx context.Context, uses []*use) error {
	// An idle browser has no socket, so only those that the steps drove need one.
	driven := slices.DeleteFunc(slices.Clone(uses), func(u *use) bool { return !u.navigated })
	if len(driven) == 0 {
		driven = slices.DeleteFunc(slices.Clone(uses), func(u *use) bool { return !u.stepped })
	}
	if len(driven) == 0 && len(f.seq.Sockets) > 0 {
		return fmt.Errorf("the socket %q never opened: no step used a page", f.seq.Sockets[0])
	}
	ctx, cancel := context.WithTimeoutCause(ctx, reconnectTime, errNoReconnect)
	defer cancel()
	for _, u := range uses {
		name, since := f.run.session.nameOf(u.connection), u.baselineOf(f).sockets
		mustBeOpen := slices.Contains(driven, u) && f.run.session.find(name) == u.connection
		var problem error
		_, err := network.Sockets(ctx, u.page, func(sockets []network.Socket) bool {
			if problem = network.CheckNoneDropped(sockets, since, f.seq.Sockets); problem != nil || !mustBeOpen {
				return true
			}
			problem = network.CheckOpen(sockets, f.seq.Sockets)
			return problem == nil
		})
		if err != nil && !errors.Is(err, errNoReconnect) {
			problem = fmt.Errorf("cannot read the sockets: %w", err)
		}
		if problem != nil {
			return fault.From(problem).With("in", fmt.Sprintf("the connection %q", name)).With("page", u.page.URL())
		}
	}
	if len(f.seq.Sockets) > 0 && !slices.ContainsFunc(driven, func(u *use) bool { return !u.page.Closed() }) {
		return fmt.Errorf("the socket %q is not open: its tab was closed", f.seq.Sockets[0])
	}
	return nil
}
