package devserver

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
)

// A Manager runs servers by id. One that has ended stays known, so that its
// logs can be read and it can be restarted. Its methods are safe for concurrent
// use, and their errors have codes.
type Manager struct {
	logDir       string
	readyTimeout time.Duration
	stopGrace    time.Duration

	mu      sync.Mutex
	servers map[string]*server
}

// NewManager returns a Manager that writes logs to logDir, usually .seqtest/logs.
func NewManager(logDir string) *Manager {
	return &Manager{logDir: logDir, readyTimeout: 30 * time.Second, stopGrace: stopGrace, servers: map[string]*server{}}
}

// Start starts a server and waits for it to accept connections. If it has not
// after 30 seconds, it is left running and reported as not ready. If ctx ends
// first, it is stopped.
func (m *Manager) Start(ctx context.Context, spec Spec) (Status, error) {
	if err := spec.validate(); err != nil {
		return Status{}, err
	}
	s, err := m.add(ctx, spec)
	if err != nil {
		return Status{}, fault.Coded(codeStartFailed, "start server %q: %w", spec.ID, err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, m.readyTimeout, errTimeout)
	defer cancel()
	if err := s.await(ctx, s.probe); err != nil && !errors.Is(err, errTimeout) {
		s.stop(m.stopGrace)
		return Status{}, fault.Coded(codeStartFailed, "start server %q: %w%s", spec.ID, err, s.lastWords())
	}
	return s.status(), nil
}

func (s Spec) validate() error {
	switch {
	case strings.TrimSpace(s.ID) == "":
		return fault.Coded(codeMissingID, `"id" is required: a name for the server`)
	case strings.TrimSpace(s.Command) == "":
		return fault.Coded(codeMissingCommand, `"command" is required: the shell command that starts server %q`, s.ID)
	case s.Port < 0 || s.Port > math.MaxUint16:
		return fault.Coded(fault.InvalidParameter, `"port" must be from 1 to 65535, not %d`, s.Port)
	}
	for name := range s.Env {
		if name == "" || strings.Contains(name, "=") {
			return fault.Coded(fault.InvalidParameter, `"env": %q cannot name a variable`, name)
		}
	}
	return nil
}

func (m *Manager) add(ctx context.Context, spec Spec) (*server, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if old := m.servers[spec.ID]; old != nil {
		if old.running() {
			return nil, errors.New("it is already running; stop or restart it")
		}
		old.stop(m.stopGrace) // what it left behind may still hold the port
	}
	s, err := startServer(ctx, spec, m.logDir)
	if err == nil {
		m.servers[spec.ID] = s
	}
	return s, err
}

// Stop ends a server and all that it started, by force after 5 seconds.
func (m *Manager) Stop(id string) (Status, error) {
	s, err := m.find(id)
	if err != nil {
		return Status{}, err
	}
	s.stop(m.stopGrace)
	return s.status(), nil
}

// Restart stops a server and starts it as before, with new logs.
func (m *Manager) Restart(ctx context.Context, id string) (Status, error) {
	s, err := m.find(id)
	if err != nil {
		return Status{}, err
	}
	s.stop(m.stopGrace)
	return m.Start(ctx, s.spec)
}

// Logs returns the output of a server's latest run.
func (m *Manager) Logs(id string) (Logs, error) {
	s, err := m.find(id)
	if err != nil {
		return Logs{}, err
	}
	return Logs{Lines: s.output.tail(keptLines), StdoutPath: s.stdoutPath, StderrPath: s.stderrPath}, nil
}

// List returns every server, ended ones included, in order of id.
func (m *Manager) List() []Status {
	list := []Status{}
	for _, s := range m.all() {
		if s.running() {
			s.probe(context.Background()) // a slow one may be ready by now
		}
		list = append(list, s.status())
	}
	return list
}

// StopAll stops all servers at once and returns those that were running.
func (m *Manager) StopAll() []Status {
	var wg sync.WaitGroup
	var running []*server
	for _, s := range m.all() {
		if s.running() {
			running = append(running, s)
		}
		wg.Go(func() { s.stop(m.stopGrace) })
	}
	wg.Wait()
	stopped := []Status{}
	for _, s := range running {
		stopped = append(stopped, s.status())
	}
	return stopped
}

func (m *Manager) all() []*server {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Values(m.servers), func(a, b *server) int { return strings.Compare(a.spec.ID, b.spec.ID) })
}

func (m *Manager) find(id string) (*server, error) {
	if strings.TrimSpace(id) == "" {
		return nil, fault.Coded(codeMissingServerID, `"serverId" is required: the id that the server was started with`)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.servers[id]; s != nil {
		return s, nil
	}
	if len(m.servers) == 0 {
		return nil, fault.Coded(codeNotFound, "no server %q; none has been started", id)
	}
	return nil, fault.Coded(codeNotFound, "no server %q; the servers are: %s", id, strings.Join(slices.Sorted(maps.Keys(m.servers)), ", "))
}
