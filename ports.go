package seqtest

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"testing"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/journal"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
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
		if s.opts.Setup == nil && s.goTest == nil && !s.opts.ReusePorts { // else there are no strays
			s.strays.hide(j.Secrets(secrets))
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

// strayPanics are those of requests that may have been any sequence's. They fail the suite, and no sequence.
type strayPanics struct {
	mu      sync.Mutex
	all     []error
	secrets []*secret.Masker // of every sequence, since a panic may quote any
}

func (p *strayPanics) add(err error, header http.Header) {
	credentials := secret.New()
	for _, name := range []string{"Authorization", "Cookie"} {
		for _, value := range header.Values(name) {
			credentials.AddHeader(name, value)
		}
	}
	p.hide(credentials)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.all = append(p.all, err)
}

func (p *strayPanics) hide(secrets *secret.Masker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.secrets = append(p.secrets, secrets)
}

// report fails the test, and keeps the reports of the outcome from being green.
func (p *strayPanics) report(t *testing.T, outcome *result.Suite) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.all) == 0 {
		return
	}
	secrets := secret.New()
	for _, more := range p.secrets {
		secrets.AddAll(more)
	}
	for _, err := range p.all {
		text := err.Error()
		for _, detail := range fault.From(err).Details {
			text += "\n" + detail.Text
		}
		_, _ = fmt.Fprintf(t.Output(), "seqtest: %s\n%s\n", secrets.Mask(text), strayHint)
	}
	outcome.Interrupted = cmp.Or(outcome.Interrupted, "in a request of no known sequence, "+secrets.Mask(p.all[0].Error()))
	t.Fail()
}

const strayHint = "The request came from neither the browser nor a step, so it is not known which sequence led to it. " +
	"With SEQTEST_ISOLATION=fresh each has a port of its own."
