package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

var errNoName = errors.New("a connection's name may not be empty")

func (h *host) resolve(reference string) string {
	return h.frame.rebind(suite.NormalizeReference(reference))
}

func (h *host) connectionName() string {
	if h.connection != "" {
		return h.resolve(h.connection)
	}
	return h.frame.connection
}

func (h *host) lookup(name string) (*connection, error) {
	if c := h.run.session.find(name); c != nil {
		return c, nil
	}
	err := h.run.session.notLive(name)
	if h.frame.seq != nil {
		err.step = h.number
	}
	return nil, err
}

func (h *host) Page(ctx context.Context) (*browser.Page, error) {
	r, name := h.run, h.connectionName()
	h.waits, h.frame.usedBrowser = true, true
	if name == "" { // the first live call
		name = suite.DefaultReference
		if _, _, err := h.frame.launch(ctx, name, step.Launch{}, false); err != nil {
			return nil, err
		}
	} else if name == r.ownName && !r.ownOpened && r.session.find(name) == nil {
		// No step was known to need it: a script asks, or a token hid the step.
		if err := r.top.openOwn(ctx, r.top.startURL != "" && !h.step.Is(step.Loads)); err != nil {
			return nil, err
		}
	}
	c, err := h.lookup(name)
	if err != nil {
		return nil, err
	}
	u := r.use(c)
	u.stepped = true
	u.navigated = u.navigated || h.step.Is(step.Navigates)
	h.page = c.page
	c.page.FollowRules(h.Rules().Page)
	if h.caller != nil && h.caller.watch != nil && c.page.Err() == nil {
		return c.page, h.caller.watch(ctx, c.page)
	}
	return c.page, cmp.Or(c.page.Err(), h.runPastPauses(ctx, c.page))
}

func (h *host) PageJar() (storage.PageJar, error) {
	r, name := h.run, h.connectionName()
	if name == "" || name == r.ownName && !r.ownOpened && r.session.find(name) == nil {
		return r.earlyCookies.Jar(r.ownSignIn(), r.state.Jar), nil
	}
	c, err := h.lookup(name)
	if err != nil {
		return nil, err
	}
	return storage.JarOf(c.page), c.page.Err()
}

func (h *host) PageOf(reference string) (*browser.Page, error) {
	c, err := h.lookup(h.resolve(reference))
	if err != nil {
		return nil, err
	}
	c.page.FollowRules(h.Rules().Page)
	return c.page, nil
}

func (h *host) Adopt(reference string, page *browser.Page) error {
	s, name := h.run.session, h.resolve(reference)
	if name == "" {
		return errNoName
	}
	s.remove(func(c *connection) bool { return c.name == name && c.page.Closed() })
	if s.find(name) != nil {
		return fmt.Errorf("a connection named %q is already live", name)
	}
	c := &connection{name: name, page: page, owner: h.run}
	if c.instance = s.findInstance(func(i *instance) bool { return i.Instance == page.Instance() }); c.instance == nil {
		c.instance = &instance{Instance: page.Instance()}
		s.mu.Lock()
		s.numbered++
		c.instance.number, s.instances, s.connections = s.numbered, append(s.instances, c.instance), append(s.connections, c)
		s.active = cmp.Or(s.active, name)
		s.mu.Unlock()
	} else {
		s.add(c)
	}
	h.run.use(c)
	return nil
}

func (h *host) Rename(reference, to string) error {
	s, name := h.run.session, h.resolve(to)
	c, err := h.lookup(h.resolve(reference))
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case name == "":
		return errNoName
	case s.findLocked(name) != nil:
		return fmt.Errorf("a connection named %q is already live", name)
	}
	if s.active == c.name {
		s.active = name
	}
	for f := h.frame; f != nil; f = f.parent { // bare steps stay with their tab
		if f.connection == c.name {
			f.connection = name
		}
	}
	c.name = name
	return nil
}

func (h *host) Switch(ctx context.Context, reference string) error {
	s, name := h.run.session, h.resolve(reference)
	c, err := h.lookup(name)
	if err != nil {
		return err
	}
	if h.frame.seq == nil {
		s.mu.Lock()
		s.active = name
		s.mu.Unlock()
	}
	return c.page.BringToFront(ctx)
}

func (h *host) Close(ctx context.Context, reference string) error {
	s := h.run.session
	c, err := h.lookup(h.resolve(reference))
	if err != nil {
		return err
	}
	h.waits = true
	s.remove(func(other *connection) bool { return other == c })
	defer s.closeUnused()
	return c.page.Close(ctx)
}

func (c *connection) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	_ = c.page.Close(ctx) // it goes with its instance at the latest
}

func (h *host) Kill(_ context.Context, port int) ([]string, error) {
	h.waits = true
	found := false
	freed := h.run.session.closeInstances(func(i *instance) bool {
		own := i.owner == h.run || h.frame.seq == nil && i.owner != nil && i.owner.ended
		fits := own && (port == 0 || i.port == port)
		found = found || fits
		return fits
	})
	if port != 0 && !found {
		return nil, fmt.Errorf("this run launched no browser with the port %d", port)
	}
	return append([]string{}, freed...), nil
}

func (h *host) List() []step.Connection { return h.run.session.Connections() }
