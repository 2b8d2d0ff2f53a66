// Package harness says what a front may put around the runner's work: something
// that wraps each sequence, the app that it runs against, and a saboteur. They
// only tell the runner what happened. The runner alone writes a verdict.
package harness

import (
	"context"
	"net/http"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/credential"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/journal"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/retarget"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// A Harness wraps each sequence of a suite, as go test does in a subtest.
type Harness interface {
	// Wrap is called once for each sequence, from several goroutines. The
	// sequence has the outcome that the job gave last. With none, it is left out.
	Wrap(Job)
}

// A Job is one sequence that the runner is ready to run. Nobody else may change an outcome that it gives.
type Job interface {
	Program() *plan.Program
	// Run runs the sequence, with its retries and repeats. Either argument may be nil.
	Run(App, Saboteur) *result.Sequence
	// Fail fails the sequence for a cause outside its steps, even in quarantine. The steps that ran are kept.
	Fail(error) *result.Sequence
	// Skip says that the sequence did not run, and was not meant to.
	Skip(reason string) *result.Sequence
	// Stop says that a stop has left the sequence unrun. One that asks to be skipped is only skipped.
	Stop(reason string) *result.Sequence

	// Fork returns a job for one run of an audit, whose outcome is not the sequence's.
	// Forks with different numbers may run at once.
	Fork(number int) Job
	// Interrupted says why the suite is being cut short, if it is.
	Interrupted() error
	// Audited adds an audit to the outcome of a fork, and makes that the sequence's.
	// The audit's finding, if it has one, fails a sequence that passed.
	Audited(plain *result.Sequence, audit *result.Audit, finding *result.Failure) *result.Sequence
}

// An App is what one sequence runs against.
type App interface {
	// Start readies the app for one attempt.
	Start(context.Context) (Env, error)
	// Err is asked after each step whether the app has failed.
	Err() error
	// Stop follows each attempt that started. It returns a fault that came too late
	// for Err, such as a handler's panic, which then fails a sequence that passed.
	Stop() error
	// Died is asked when the sequence has failed, and may wait to be sure. If the
	// app's process has ended, the failure is the infrastructure's.
	Died(context.Context) error
}

// An Env is what an app gives one attempt. Zero fields change nothing.
type Env struct {
	BaseURL string
	Own     bool        // the attempt has the app to itself, so it cannot share another's sign-in
	Vars    jsonv.Value // an object of variables
	Value   any         // becomes the Env of [step.State]
	Body    step.Body   // makes the steps, if they are written in Go
	// Journal has what the app has logged and served. It is given even beside an error.
	Journal *journal.Journal
	// Credentials sign the run's own connection in. Auth sequences run without them.
	Credentials *credential.Set
	// Identity, if not nil, is equal for the suites of a process whose runs may share sign-ins.
	Identity any
	// Transport goes around what sends the run's own requests.
	Transport func(http.RoundTripper) http.RoundTripper
	// HandOn is called after Stop, with the run's secrets. If the run is quiet, which is that no page
	// of it can send anything more, it offers the app's address to a later sequence, or says why not.
	HandOn func(secrets *secret.Masker, quiet bool) (why string)
	// Bounds, if not nil, is told what the run reaches.
	Bounds Bounds
}

// Bounds is told, from any goroutine, of what a run rests on that no plan shows.
type Bounds interface {
	// Reaches is given the URL of each document, and of each request of the run or its pages.
	Reaches(url string)
	// Reads is given the path of each file that a step names.
	Reads(path string)
	// MayLeave says that the run does what cannot be followed, or leaves a file behind.
	MayLeave()
}

// A Saboteur watches or spoils one run, for an audit. It is not told of auth sequences.
type Saboteur interface {
	// Begin is called before anything opens.
	Begin(Run) error
	// Enter is called before a file that Go code has led to, and that no plan shows.
	Enter(*plan.Program) error
	// Step is called before each step, and says whether to leave it out.
	Step(Step) (skip bool)
	// Page is called with each page that the run opens, while it is still blank.
	Page(context.Context, *browser.Page) error
	// Send sends one of the run's own requests through next, or answers it.
	Send(req *http.Request, next http.RoundTripper) (*http.Response, error)
	// End is called when the steps have passed or failed, before evidence and teardown.
	End(context.Context)
	// Guarded says whether the guards count, as they do outside an audit.
	Guarded() bool
	// WantsEvidence says whether a failure should leave any.
	WantsEvidence() bool
}

// A Run is what a [Saboteur] knows of its run.
type Run struct {
	Program  *plan.Program
	File     string
	Settings *config.Config // the run's own copy, which Begin may change
	URLs     *retarget.Map
	// Unique and Timestamp are the values of those tokens.
	Unique    string
	Timestamp int64
	Secrets   *secret.Masker
}

// A Step is one that is about to run.
type Step struct {
	*step.Resolved
	File     string
	Number   int
	Depth    int // greater for a step that another one runs
	Teardown bool
}
