package seqtest

import (
	"log/slog"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/journal"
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
	case s.audit != nil: // its probes are neither the browser nor a step, and may outlast their run
		return nil, ""
	case s.opts.ReusePorts:
		return &vouchedPorts, ""
	case s.opts.Setup != nil || s.goTest != nil || s.hasGoSteps(s.program):
		return nil, "Go code was given its address; see Options.ReusePorts"
	}
	return &s.ports, ""
}

// handOn returns what ends an attempt that has this server and journal, and offers its port to a later one.
func (s *site) handOn(server *app.Server, j *journal.Journal) func(*secret.Masker, bool) string {
	pool, why := s.portPool()
	return func(secrets *secret.Masker, quiet bool) string {
		mayHaveStrays := s.opts.Setup == nil && s.goTest == nil && !s.opts.ReusePorts
		if mayHaveStrays || !server.Drained() {
			s.panics.hide(j.Secrets(secrets))
		}
		switch {
		case !quiet:
			return ""
		case pool == nil:
			return why
		}
		return server.HandOn()
	}
}

// strayEnv returns the Env of a request that is put down to no sequence.
func strayEnv(url string) *Env {
	env := newEnv(nil, "", nil)
	env.URL = url
	env.BaseURL = url
	env.Logger = slog.New(slog.DiscardHandler)
	return env
}
