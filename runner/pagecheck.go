package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/tabs"
)

// A use is a run's dealings with one connection.
type use struct {
	*tabs.Connection
	since     map[*frame]baseline
	stepped   bool // a step used it
	navigated bool // a navigate step did
	loaded    bool // it was opened on a URL
}

// A baseline is what a page had been through before a sequence began, and is not blamed on it.
type baseline struct {
	mark    browser.Mark
	sockets []network.Socket
}

func baselineNow(c *tabs.Connection) baseline {
	sockets, _ := network.Sockets(context.Background(), c.Page, nil) // the check reports it if they cannot be read
	return baseline{c.Page.Mark(), sockets}
}

// use notes that the run has to do with a connection.
func (r *run) use(c *tabs.Connection) *use {
	c.Instance.Clipboard.Join(c.Instance.Instance, &r.state.Clipboard)
	if r.top.seq == nil {
		return &use{}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.uses, func(u *use) bool { return u.Connection == c }); i >= 0 {
		return r.uses[i]
	}
	u := &use{Connection: c, since: map[*frame]baseline{}}
	r.guardPage(c.Page)
	r.watchReach(c.Page)
	r.journal.Watch(c.Page)
	if c.Owner != &r.owner {
		u.since[r.top] = baselineNow(c)
	}
	r.uses, r.ownOpened = append(r.uses, u), r.ownOpened || r.session.tabs.NameOf(c) == r.ownName
	return u
}

// watchFrom starts a nested sequence's own checks from now.
func (f *frame) watchFrom() {
	for _, u := range f.run.uses {
		u.since[f] = baselineNow(u.Connection)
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
		if u.Page.Closed() && u.Instance.Alive() || f.run.session.tabs.Find(f.run.session.tabs.NameOf(u.Connection)) != u.Connection {
			continue
		}
		if err := u.Page.Flush(ctx); err != nil {
			return fmt.Errorf("cannot read the state of the connection %q: %w", f.run.session.tabs.NameOf(u.Connection), err)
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
		if problems := u.Page.Problems(u.baselineOf(f).mark, strict == "warnings"); len(problems) > 0 {
			err := fault.New("strict: the console of %q gained %d new %s", f.run.session.tabs.NameOf(u.Connection), len(problems), strict)
			for _, m := range problems[:min(5, len(problems))] {
				err = err.With(m.Type, m.Text)
			}
			return err
		}
	}
	return nil
}

func (f *frame) checkSockets(ctx context.Context, uses []*use) error {
	// An idle browser has no socket, so only those that the steps drove need one.
	driven := slices.DeleteFunc(slices.Clone(uses), func(u *use) bool { return !u.navigated })
	if len(driven) == 0 {
		driven = slices.DeleteFunc(slices.Clone(uses), func(u *use) bool { return !u.stepped })
	}
	if len(driven) == 0 {
		driven = slices.DeleteFunc(slices.Clone(uses), func(u *use) bool { return !u.loaded })
	}
	if len(driven) == 0 && len(f.seq.Sockets) > 0 {
		return fmt.Errorf("the socket %q never opened: no step used a page, and there is no startUrl", f.seq.Sockets[0])
	}
	ctx, cancel := network.WithReconnectTime(ctx)
	defer cancel()
	for _, u := range uses {
		name, since := f.run.session.tabs.NameOf(u.Connection), u.baselineOf(f).sockets
		mustBeOpen := slices.Contains(driven, u) && f.run.session.tabs.Find(name) == u.Connection
		if problem := network.AwaitSockets(ctx, u.Page, since, f.seq.Sockets, mustBeOpen); problem != nil {
			return fault.From(problem).With("in", fmt.Sprintf("the connection %q", name)).With("page", u.Page.URL())
		}
	}
	if len(f.seq.Sockets) > 0 && !slices.ContainsFunc(driven, func(u *use) bool { return !u.Page.Closed() }) {
		return fmt.Errorf("the socket %q is not open: its tab was closed", f.seq.Sockets[0])
	}
	return nil
}
