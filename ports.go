package seqtest

import (
	"sync"
	"testing"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/secret"
)

// vouchedPorts are those of every call that has [Options.ReusePorts].
var vouchedPorts app.Pool

// portPool returns where the site's port comes from, or nil if it is its own. It then says why, if the user can change that.
func (s *site) portPool() (pool *app.Pool, why string) {
	usesBrowser := s.program != nil && (s.program.SharesBrowser || s.goTest != nil)
	switch {
	case !usesBrowser || len(s.profiles) > 0 || s.config.Isolation != "context":
		return nil, ""
	case s.opts.ReusePorts:
		return &vouchedPorts, ""
	case s.opts.Setup != nil || s.goTest != nil || s.hasGoSteps(s.program):
		return nil, "Go code was given its address; see Options.ReusePorts"
	}
	return &s.ports, ""
}

// handOn returns what offers the server's port to a later sequence.
func (s *site) handOn(server *app.Server) func() string {
	if pool, why := s.portPool(); pool == nil {
		return func() string { return why }
	}
	return server.HandOn
}

// strayPanics are those of requests that may have been any sequence's. They fail the test, and no sequence.
type strayPanics struct {
	mu  sync.Mutex
	all []error
}

func (p *strayPanics) add(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.all = append(p.all, err)
}

func (p *strayPanics) report(t *testing.T, secrets *secret.Masker) {
	t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, err := range p.all {
		t.Errorf("seqtest: %s\nThe request came from neither the browser nor a step, so it is not known which sequence led to it. "+
			"With SEQTEST_ISOLATION=fresh each has a port of its own.", secrets.Mask(err.Error()))
	}
}
