package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/wording"
)

// A Session owns live connections. Runs borrow it, and single calls use it directly.
type Session struct {
	engine  *Engine
	lasting bool
	secrets *secret.Masker // the engine's, and the passwords typed here
	spared  string         // a connection that no run closes

	mu          sync.Mutex
	connections []*connection
	instances   []*instance
	numbered    int
	reserved    map[string]*run          // the names that runs have chosen for themselves
	opening     map[string]chan struct{} // closed when the launch of that name ends
	active      string                   // the one that live calls use
	live        *run
}

// A connection is a named tab.
type connection struct {
	name     string // guarded by the session's lock
	page     *browser.Page
	instance *instance
	owner    *run // nil if it is borrowed
	declared bool
}

// An instance is one cookie jar and its storage.
type instance struct {
	*browser.Instance
	number  int
	profile string
	port    int
	home    bool // it was made for its owner's own connection, or for tabs that share with that
	owner   *run
}

// NewSession returns a session with no connections. In a lasting one, a run's
// own connection outlives it, and pages log their requests and sockets from the
// start, since a later call may ask for them.
func (e *Engine) NewSession(lasting bool) *Session {
	return &Session{
		engine: e, lasting: lasting, secrets: e.secrets.Child(),
		reserved: map[string]*run{}, opening: map[string]chan struct{}{},
	}
}

// Secrets masks the environment's secrets and the passwords typed in this session.
func (s *Session) Secrets() *secret.Masker { return s.secrets }

// learnCredentials makes secrets of the Authorization and Cookie values that the pages were seen to send.
func (s *Session) learnCredentials() {
	s.mu.Lock()
	connections := slices.Clone(s.connections)
	s.mu.Unlock()
	for _, c := range connections {
		c.page.TakeCredentials(s.secrets.AddHeader)
	}
}

// Close closes every connection, and lets go of borrowed ones.
func (s *Session) Close() {
	s.mu.Lock()
	live := s.live
	s.mu.Unlock()
	if live != nil {
		live.release()
	}
	s.closeInstances(func(*instance) bool { return true })
}

func (s *Session) find(name string) *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findLocked(name)
}

func (s *Session) findLocked(name string) *connection {
	if i := slices.IndexFunc(s.connections, func(c *connection) bool { return c.name == name }); i >= 0 {
		return s.connections[i]
	}
	return nil
}

// Connections describes the live connections, oldest first.
func (s *Session) Connections() []step.Connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := []step.Connection{}
	for _, c := range s.connections {
		if !c.page.Closed() {
			list = append(list, s.describeLocked(c))
		}
	}
	return list
}

func (s *Session) describeLocked(c *connection) step.Connection {
	return step.Connection{
		Reference: c.name, URL: c.page.URL(), Instance: c.instance.number, Profile: c.instance.profile, Active: c.name == s.active,
	}
}

// A NotLiveError is a name that no connection has.
type NotLiveError struct {
	Name string
	Live []string
	step int
}

func (e *NotLiveError) Error() string {
	who := "it"
	if e.step > 0 {
		who = fmt.Sprintf("step %d", e.step)
	}
	return fmt.Sprintf("%s needs connection %q, which does not exist in this session; %s", who, e.Name, wording.Choices("the live ones are", e.Live))
}

func (s *Session) notLive(name string) *NotLiveError {
	err := &NotLiveError{Name: name}
	for _, c := range s.Connections() {
		err.Live = append(err.Live, c.Reference)
	}
	return err
}

// reserve returns a name like base that is neither live, nor another run's, nor among avoid.
func (s *Session) reserve(base string, avoid []string, r *run) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := base
	for n := 2; s.findLocked(name) != nil || s.reserved[name] != nil || slices.Contains(avoid, name); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	s.reserved[name] = r
	return name
}

// claim waits until nobody else is opening a connection of this name.
func (s *Session) claim(ctx context.Context, name string) (release func(), err error) {
	for {
		s.mu.Lock()
		busy := s.opening[name]
		if busy == nil {
			done := make(chan struct{})
			s.opening[name] = done
			s.mu.Unlock()
			return func() {
				s.mu.Lock()
				defer s.mu.Unlock()
				delete(s.opening, name)
				close(done)
			}, nil
		}
		s.mu.Unlock()
		select {
		case <-busy:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (s *Session) add(c *connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections, s.active = append(s.connections, c), cmp.Or(s.active, c.name)
}

func (s *Session) addInstance(i *instance) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.numbered++
	i.number, s.instances = s.numbered, append(s.instances, i)
}

func (s *Session) findInstance(fits func(*instance) bool) *instance {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.instances, fits); i >= 0 {
		return s.instances[i]
	}
	return nil
}

// remove frees the names of the connections that fit, and returns them.
func (s *Session) remove(fits func(*connection) bool) (removed []*connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections = slices.DeleteFunc(s.connections, func(c *connection) bool {
		if fits(c) {
			removed = append(removed, c)
		}
		return len(removed) > 0 && removed[len(removed)-1] == c
	})
	if s.findLocked(s.active) == nil {
		if s.active = ""; len(s.connections) > 0 {
			s.active = s.connections[len(s.connections)-1].name
		}
	}
	return removed
}

// closeInstances closes those that fit, which is asked under the lock, and returns the names freed.
func (s *Session) closeInstances(fits func(*instance) bool) (freed []string) {
	var closing []*instance
	s.mu.Lock()
	s.instances = slices.DeleteFunc(s.instances, func(i *instance) bool {
		if fits(i) {
			closing = append(closing, i)
		}
		return slices.Contains(closing, i)
	})
	s.mu.Unlock()
	for _, c := range s.remove(func(c *connection) bool { return slices.Contains(closing, c.instance) }) {
		freed = append(freed, c.name)
	}
	for _, i := range closing {
		i.Close()
	}
	return freed
}

// closeUnused closes the instances that have no connection left and that no run may open another in.
func (s *Session) closeUnused() {
	s.closeInstances(func(i *instance) bool {
		return s.idle(i.owner) && !slices.ContainsFunc(s.connections, func(c *connection) bool { return c.instance == i })
	})
}

// idle is asked under the lock. Live calls count as a run in progress only while they open something.
func (s *Session) idle(r *run) bool { return r == nil || r.ended || r == s.live && len(s.opening) == 0 }

// prune forgets the tabs that have died, unless a run in progress has yet to notice.
func (s *Session) prune() {
	s.remove(func(c *connection) bool { return c.page.Err() != nil && s.idle(c.owner) })
	s.closeUnused()
}

// endRun closes what a run leaves to be closed, and says what it did.
func (s *Session) endRun(r *run) (notes []string) {
	everything := !s.lasting || r.options.KillOnFinish
	ends := func(c *connection) bool { return c.owner == r && c.name != s.spared && (everything || c.declared) }
	var closed []string
	s.mu.Lock()
	r.ended = true
	for name, holder := range s.reserved {
		if holder == r {
			delete(s.reserved, name)
		}
	}
	stays := map[*connection]bool{}
	for _, c := range s.connections {
		sharer := slices.IndexFunc(s.connections, func(o *connection) bool { return o.instance == c.instance && !ends(o) })
		switch {
		case c.owner != r:
		case !ends(c):
			notes = append(notes, "Browser kept: "+c.name)
		case sharer >= 0 && c.instance.owner == r && s.spared == "":
			stays[c] = true
			notes = append(notes, fmt.Sprintf("Browser kept: %s, which it shares with the live connection %s", c.name, s.connections[sharer].name))
		case c.declared:
			closed = append(closed, c.name)
		}
	}
	s.mu.Unlock()
	removed := s.remove(func(c *connection) bool { return ends(c) && !stays[c] })
	s.closeUnused()
	for _, c := range removed {
		if s.findInstance(func(i *instance) bool { return i == c.instance }) != nil {
			c.close()
		}
	}
	if len(closed) > 0 {
		notes = append(notes, "Browsers closed (declared and launched): "+strings.Join(closed, ", "))
	}
	return notes
}
