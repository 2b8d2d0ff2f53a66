package runner_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

// wrap makes a harness of a function.
type wrap func(harness.Job)

func (w wrap) Wrap(job harness.Job) { w(job) }

// A fakeApp gives the errors that it is set to.
type fakeApp struct {
	env                    harness.Env
	start, err, late, died error
	started, stopped       int
}

func (a *fakeApp) Start(context.Context) (harness.Env, error) {
	a.started++
	return a.env, a.start
}

func (a *fakeApp) Err() error { return a.err }

func (a *fakeApp) Stop() error {
	a.stopped++
	return a.late
}

func (a *fakeApp) Died(context.Context) error { return a.died }

func (a *fakeApp) Wrap(job harness.Job) { job.Run(a, nil) }

const holds = `assert "left": 1, "operator": "exists"`

func runWith(t *testing.T, h harness.Harness, retries int, files map[string][]string) []result.Sequence {
	t.Helper()
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	return runAll(t.Context(), t, env, runner.SuiteOptions{Harness: h, Parallel: 1, Retries: retries}, files).Sequences
}

func TestAnAppIsStartedForEachAttemptAndGivesItsVariables(t *testing.T) {
	app := &fakeApp{env: harness.Env{Vars: jsonv.NewObject().With("n", jsonv.NewInt(1))}}
	out := runWith(t, app, 2, map[string][]string{
		"a": {"", `assert "left": "{{var:n}}", "operator": "equals", "right": 1`}, "b": {"", fails}, "c": {"", `nope`}, "d": {`"skip": "later"`, holds},
	})
	assert.Equal(t, "a:pass b:fail c:fail d:skip ", verdicts(&result.Suite{Sequences: out}))
	assert.Equal(t, []int{4, 4}, []int{app.started, app.stopped}, "once for a, and three times for b")
}

func TestALateFaultFailsAPassAndLeavesAFailureItsCause(t *testing.T) {
	out := runWith(t, &fakeApp{late: errors.New("the handler panicked")}, 1, map[string][]string{"a": {"", holds}, "b": {"", fails}})
	assert.Equal(t, result.Fail, out[0].Verdict)
	assert.Equal(t, "the handler panicked", out[0].Failure.Message)
	assert.Len(t, out[0].Steps, 1)
	assert.Empty(t, out[0].Attempts, "it is not retried")
	assert.NotContains(t, out[1].Error, "panicked")
}

func TestAnAppThatDiedMakesAFailureAnErrorAndLeavesAPass(t *testing.T) {
	died := fault.Coded(fault.AppEnded, "it ended").OfKind(fault.Infrastructure)
	out := runWith(t, &fakeApp{died: died}, 0, map[string][]string{"a": {"", holds}, "b": {"", fails}, "c": {"", `nope`}})
	assert.Equal(t, "a:pass b:error c:fail ", verdicts(&result.Suite{Sequences: out}))
	assert.Contains(t, out[1].Failure.Details, result.Detail{Label: "app", Text: "it ended"})
	assert.Contains(t, out[1].Error, "it ended")

	out = runWith(t, &fakeApp{err: died, died: died}, 0, map[string][]string{"a": {"", holds}})
	assert.Equal(t, result.Error, out[0].Verdict)
	assert.Equal(t, 1, strings.Count(out[0].Error, "it ended"), out[0].Error)
}

func TestACauseThatFailsManyIsToldOnce(t *testing.T) {
	notStarted := fault.Coded(fault.AppNotStarted, "no such command").OfKind(fault.Infrastructure)
	out := runWith(t, &fakeApp{start: notStarted}, 1, map[string][]string{"a": {"", holds}, "b": {"", holds}})
	assert.Equal(t, "no such command", out[0].Failure.Message)
	assert.Equal(t, "the webServer did not start; the failure of a.json says why", out[1].Failure.Message)
	assert.Empty(t, out[0].Attempts)

	const click = `input click "selector": "a"`
	out = runWith(t, nil, 0, map[string][]string{
		"a": {"", click}, "b": {`"auth": "a"`, holds},
		"c": {`"requiredConnections": [{"reference": "guest"}]`, holds}, "d": {`"auth": "c"`, holds}, "e": {"", click}, "f": {"", fails},
	})
	assert.Equal(t, "a:error b:error c:error d:error e:error f:fail ", verdicts(&result.Suite{Sequences: out}))
	assert.Contains(t, out[0].Error, noBrowser)
	for _, later := range out[1:5] {
		assert.Equal(t, "the browser did not start; the failure of a.json says why", later.Failure.Message)
		assert.Empty(t, later.Failure.Details)
	}
}

func TestAHarnessMayFailSkipOrLeaveOutASequence(t *testing.T) {
	out := runWith(t, wrap(func(job harness.Job) {
		switch job.Program().Sequence.Name {
		case "a":
			job.Run(nil, nil)
			job.Fail(errors.New("a clean-up failed"))
		case "b":
			job.Fail(errors.New("it never ran"))
		case "c":
			job.Skip("not today")
		}
	}), 0, map[string][]string{"a": {`"quarantine": "known"`, holds}, "b": {"", holds}, "c": {"", holds}, "d": {"", holds}})
	assert.Equal(t, "a:fail b:fail c:skip ", verdicts(&result.Suite{Sequences: out}))
	assert.True(t, out[0].Failed(), "quarantine does not cover it")
	assert.Len(t, out[0].Steps, 1)
	assert.Empty(t, out[1].Steps)
	assert.Equal(t, "not today", out[2].Reason)
}
