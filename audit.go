package seqtest

import (
	"context"
	"errors"
	"reflect"
	"strconv"
	"sync"
	"testing"

	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/result"
)

// beginAudit has the sequences audited, if SEQTEST_AUDIT asks for that.
func (s *suiteTest) beginAudit() {
	s.t.Helper()
	mode := getenv("SEQTEST_AUDIT")
	o := &audit.Options{Timing: mode == "timing", Trial: getenv("SEQTEST_AUDIT_TRIAL"), Guarded: true, Rerun: s.auditCommand}
	on, err := strconv.ParseBool(mode)
	switch {
	case o.Trial != "" && !o.Timing:
		s.t.Fatal("seqtest: SEQTEST_AUDIT_TRIAL needs SEQTEST_AUDIT=timing")
	case mode == "" || err == nil && !on:
		return
	case err != nil && !o.Timing:
		s.t.Fatalf("seqtest: SEQTEST_AUDIT must be 1, timing or 0, not %q", mode)
	}
	if err := o.Prepare(s.config); err != nil {
		s.t.Fatal("seqtest: ", err)
	}
	preventCaching(s.t)
	s.audit = o
	s.body.Rerun = func(seq *result.Sequence) string {
		if trial := audit.FirstUnsound(seq.Audit); trial != nil {
			return trial.Rerun
		}
		return s.auditCommand(seq, o.Trial)
	}
}

func (s *suiteTest) auditCommand(seq *result.Sequence, trial string) string {
	variables := []string{"SEQTEST_AUDIT=1"}
	if s.audit.Timing {
		variables[0] = "SEQTEST_AUDIT=timing"
	}
	if trial != "" {
		variables = append(variables, "SEQTEST_AUDIT_TRIAL="+trial)
	}
	return s.rerunWith(seq, variables...)
}

// runJob runs the sequence, or audits it. One in quarantine can fail nothing, so it only runs.
func (s *subtest) runJob() *result.Sequence {
	program := s.job.Program()
	if s.audit == nil || !program.Runs() || program.Sequence.Quarantine != "" {
		return s.job.Run(s, nil)
	}
	s.attempts = 1
	_, outcome := audit.Examine(s.job, &auditStage{parent: s}, *s.audit)
	return outcome
}

// An auditStage gives each run of an audit a subtest, with which the clean-ups of its Setup end.
type auditStage struct {
	parent *subtest

	mu   sync.Mutex
	apps []*Env // of the runs so far; nil for one that had no app of its own
}

// An auditRun is the app of one such run.
type auditRun struct {
	*subtest
	stage *auditStage
}

func (r auditRun) Start(ctx context.Context) (harness.Env, error) {
	given, err := r.subtest.Start(ctx)
	var own *Env
	if given.Own {
		own, _ = given.Value.(*Env)
	}
	r.stage.mu.Lock()
	defer r.stage.mu.Unlock()
	if len(r.stage.apps) < 2 {
		r.stage.apps = append(r.stage.apps, own)
	}
	return given, err
}

var errFailedThroughT = errors.New("a run failed through t, and not through its Session; see the output of go test. " +
	"An audit needs runs to fail, and a failure of t cannot be taken back: give s to assert and require, and call s.Fatal for t.Fatal")

func (a *auditStage) Run(name string, job harness.Job, saboteur harness.Saboteur) (*result.Sequence, error) {
	parent := a.parent
	run := &subtest{suiteTest: parent.suiteTest, job: parent.job} // a panic that outlasts a run is the sequence's
	passed := false
	apart(func() {
		passed = parent.t.Run(name, func(t *testing.T) {
			run.t = t
			run.outcome = job.Run(auditRun{run, a}, saboteur)
		})
	})
	switch {
	case run.t == nil && leftByFailFast(parent.t, name):
		return job.Stop(errFailFast.Error()), errFailFast
	case run.t == nil:
		const reason = "a flag of go test left out a run of its audit"
		return job.Skip(reason), errors.New(reason)
	case run.outcome == nil && !passed:
		return job.Fail(errSetupFailed), errSetupFailed
	case run.outcome == nil && run.t.Skipped():
		return job.Skip("Setup skipped it"), errors.New("the Setup function skipped a run")
	case run.outcome == nil:
		run.abandoned.Store(true)
		return job.Fail(errParallel), errParallel
	case !passed:
		return run.outcome, errFailedInRun
	case parent.t.Failed() && !parent.failedBefore:
		return run.outcome, errFailedThroughT
	case parent.t.Skipped():
		return run.outcome, errors.New("the test skipped a run")
	}
	return run.outcome, nil
}

var errFailedInRun = errors.New("a run failed outside its steps, through the t of Setup or the race detector; see the output of go test")

func (a *auditStage) Separate() bool {
	if len(a.apps) < 2 || a.apps[0] == nil || a.apps[1] == nil || sameApp(a.apps[0], a.apps[1]) {
		return false
	}
	test := a.parent.goTest
	return test == nil || !gobody.ShareState(a.parent.opts.Setup, test.body)
}

func sameApp(a, b *Env) bool {
	if a.Handler == nil {
		return a.BaseURL == b.BaseURL
	}
	return reflect.ValueOf(a.Handler).Comparable() && a.Handler == b.Handler
}
