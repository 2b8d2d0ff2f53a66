package seqtest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
)

// loosePanics are those of a handler that no run could report: they came after
// its sequence had ended, or in a request that may have been any sequence's.
type loosePanics struct {
	mu         sync.Mutex
	all        []loosePanic
	stragglers []straggler
	secrets    []*secret.Masker // of every sequence that a panic may quote
	reported   bool             // there is no longer a test to fail
}

type loosePanic struct {
	err error
	job harness.Job // nil if the sequence is not known
}

// A straggler is a server with a handler that was still running when its sequence ended.
type straggler struct {
	server *app.Server
	job    harness.Job
	until  time.Time
}

// stragglerWait is how much longer than its sequence the test waits for a straggler.
const stragglerWait = 3 * time.Second

func (p *loosePanics) addStray(err error, header http.Header) {
	credentials := secret.New()
	for _, name := range []string{"Authorization", "Cookie"} {
		for _, value := range header.Values(name) {
			credentials.AddHeader(name, value)
		}
	}
	p.hide(credentials)
	p.add(err, nil)
}

// add ends the process if the test has ended, as a panic in any other goroutine would.
func (p *loosePanics) add(err error, job harness.Job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.all = append(p.all, loosePanic{err, job})
	if !p.reported {
		return
	}
	test := "its test"
	if job != nil {
		test = "the test of " + job.Program().Sequence.Path
	}
	text := fmt.Sprintf("seqtest: after %s had ended, %s", test, describePanic(p.masked(err)))
	go func() { panic(text) }() // package http would recover it here
}

// closeServer closes a sequence's server, and goes on watching the handlers that will not end.
func (p *loosePanics) closeServer(server *app.Server, job harness.Job) error {
	server.OnPanicAfterClose(func(err error) { p.add(err, job) })
	err := server.Close()
	if !server.Drained() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stragglers = append(p.stragglers, straggler{server, job, time.Now().Add(stragglerWait)})
	}
	return err
}

func (p *loosePanics) hide(secrets *secret.Masker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.secrets = append(p.secrets, secrets)
}

func (p *loosePanics) mask(text string) string {
	secrets := secret.New()
	for _, more := range p.secrets {
		secrets.AddAll(more)
	}
	return secrets.Mask(text)
}

func (p *loosePanics) masked(err error) *fault.Error {
	masked := fault.New("%s", p.mask(err.Error()))
	masked.Class = fault.Defect
	for _, detail := range fault.From(err).Details {
		masked = masked.With(detail.Label, p.mask(detail.Text))
	}
	return masked
}

func describePanic(err *fault.Error) string {
	text := err.Error()
	for _, detail := range err.Details {
		text += "\n" + detail.Text
	}
	return text
}

// reportPanics follows the last sequence. A panic fails the test, and keeps the reports of the outcome from being green.
func (s *suiteTest) reportPanics(ctx context.Context, outcome *result.Suite) {
	p := &s.panics
	for _, straggler := range p.stragglers {
		ctx, cancel := context.WithDeadline(ctx, straggler.until)
		straggler.server.AwaitHandlers(ctx)
		cancel()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reported = true
	for _, loose := range p.all {
		s.reportPanic(p.masked(loose.err), loose.job, outcome)
	}
	for _, straggler := range p.stragglers {
		if running := straggler.server.Running(); len(running) > 0 {
			warning := p.mask(fmt.Sprintf("the handler of %s was still running when the test ended", strings.Join(running, " and ")))
			s.warn(outcomeOf(straggler.job, outcome), warning)
			preventCaching(s.t) // it may yet panic
		}
	}
}

func (s *suiteTest) reportPanic(err *fault.Error, job harness.Job, outcome *result.Suite) {
	out := s.t.Output()
	switch seq := outcomeOf(job, outcome); {
	case seq == nil:
		_, _ = fmt.Fprintf(out, "seqtest: %s\n%s\n", describePanic(err), strayHint)
		outcome.Interrupted = cmp.Or(outcome.Interrupted, "in a request of no known sequence, "+err.Error())
		s.t.Fail()
		gotest.PrintPanic(goFlag("v"), err.Error())
	case seq.Failed() || seq.Quarantined:
		s.warn(seq, "after the sequence had ended, "+describePanic(err))
	case s.goTest != nil:
		*seq = *job.Fail(err)
		_, _ = io.WriteString(out, s.body.Render(seq))
	default:
		*seq = *job.Fail(err)
		s.failWithoutSubtest(seq)
	}
}

// warn adds a warning to a sequence whose test has been printed. The sequence may be nil.
func (s *suiteTest) warn(seq *result.Sequence, warning string) {
	if seq != nil {
		seq.Warnings = append(slices.Clip(seq.Warnings), warning)
		warning = seq.File + ": " + warning
	}
	_, _ = fmt.Fprintln(s.t.Output(), "seqtest: warning:", warning)
}

func outcomeOf(job harness.Job, outcome *result.Suite) *result.Sequence {
	if job == nil {
		return nil
	}
	wanted := job.Program().Sequence
	for i := range outcome.Sequences {
		if seq := &outcome.Sequences[i]; seq.Path == wanted.Path && seq.Case == wanted.Case.Name {
			return seq
		}
	}
	return nil
}

const strayHint = "The request came from neither the browser nor a step, so it is not known which sequence led to it. " +
	"With SEQTEST_ISOLATION=fresh each has a port of its own."
