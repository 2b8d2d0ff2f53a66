package runner

import (
	"cmp"
	"context"
	"time"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/schedule"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/artifact"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// RunOptions hold for one run of one sequence. The zero value works: a zero field
// leaves the choice to the engine's Settings.
type RunOptions struct {
	BaseURL     string
	KeepOrigins []string // left alone by BaseURL
	StartURL    string   // replaces the sequence's

	// Variables replace recorded text (var_<i>_<selector>) or preset variables.
	// With RequireVariables, a sequence that has recorded text fails if it is nil.
	Variables        map[string]string
	RequireVariables bool
	Presets          jsonv.Value       // an object of variables
	Args             jsonv.Value       // an object of values for the sequence's params
	ArgTexts         map[string]string // more of them, read as each param's type; unknown ones are ignored
	// Getenv gives the value of an {{env:}} token, or "". The default is the session's, or else [os.Getenv].
	Getenv func(name string) string

	StepTimeout     time.Duration
	TotalTimeout    time.Duration
	TeardownTimeout time.Duration
	TeardownBy      time.Time // if set, teardown ends by then at the latest
	RecordedPace    bool      // wait for each step's delay

	Connection     string            // the run's
	Connections    map[string]string // recorded references to live ones
	KillOnFinish   bool              // in a lasting session, close the run's own connections too
	Isolated       bool              // of the session's live connections, it sees only those that Connection and Connections name
	RequireSockets bool
	Strict         string // "errors" or "warnings": fail if the console gained any

	StartFrom  int  // the first step, from 1
	StepTo     int  // pause after this step
	StepByStep bool // pause before every step
	// Pause blocks while the run is paused. If it is nil, a pause ends the run as a failure.
	Pause func(context.Context, step.Pause) (step.Resume, error)
	// Progress is told of each top-level step as it starts, and with its outcome as it ends.
	Progress func(number int, outcome *result.Step)
	// Ended is given the variables, masked, as the run ends.
	Ended func(vars jsonv.Value)
	// Watch is asked after each step whether something outside it has failed, such as the app's handler.
	Watch func() error
	// App, if set, is what [Session.Run] runs against, in place of Watch. A suite has its Harness instead.
	App harness.App
	// Scenario, if set, is where the run keeps what it knows of its agent steps.
	Scenario *step.Scenario
	// OwnApp says that this run has an app to itself, so that it cannot share another run's sign-in.
	OwnApp bool

	// Kept may give the run a cookie jar, under the key (*cookiejar.Jar)(nil).
	//
	// Deprecated: steps keep what they share in named fields.
	Kept map[any]any
	// Tamper watches or sabotages the run.
	//
	// Deprecated: it served seqtest audit, which has its own way in.
	Tamper *Tamper

	app      harness.Env
	saboteur harness.Saboteur
	signIns  *signIns         // the suite's; nil outside one
	evidence *artifact.Lease  // the suite's, or the run's own
	worker   *schedule.Worker // nil outside a suite
	attempt  int              // from 0, to keep the artifacts of each apart
}

// over returns a copy of c in which the options that are set replace their counterparts.
func (o *RunOptions) over(c config.Config) *config.Config {
	c.BaseURL = cmp.Or(o.BaseURL, c.BaseURL)
	if o.KeepOrigins != nil {
		c.KeepOrigins = o.KeepOrigins
	}
	c.Vars = config.Overlay(c.Vars, o.Variables)
	c.RequireVars = c.RequireVars || o.RequireVariables
	c.Args = config.Overlay(c.Args, o.ArgTexts)
	c.StepTimeout = cmp.Or(o.StepTimeout, c.StepTimeout)
	c.TotalTimeout = cmp.Or(o.TotalTimeout, c.TotalTimeout)
	c.TeardownTimeout = cmp.Or(o.TeardownTimeout, c.TeardownTimeout)
	if o.RecordedPace {
		c.Pace = "recorded"
	}
	c.RequireSockets = c.RequireSockets || o.RequireSockets
	c.Strict = cmp.Or(o.Strict, c.Strict)
	return &c
}

// SuiteOptions say how a selection is run. A zero field leaves the choice to the engine's Settings.
type SuiteOptions struct {
	Run RunOptions // for each sequence

	Parallel    int
	SharedTab   bool // run in path order, in one tab that is never cleaned
	FailFast    bool
	Retries     int
	FailOnFlaky bool
	Count       int // runs of each sequence

	// Session, if set, is used for every run. Otherwise each has its own.
	Session  *Session
	Observer result.Observer
	// Harness, if set, wraps each sequence and gives it its app.
	Harness harness.Harness

	// Around, if set, is called for each sequence, from several goroutines, and
	// returns its outcome: what run returned, or nil to leave the sequence out.
	//
	// Deprecated: it served seqtest's own fronts, which now leave verdicts to the runner.
	Around func(seq *suite.Sequence, run func(Prepare) *result.Sequence) *result.Sequence
}

// over is as for [RunOptions].
func (o *SuiteOptions) over(c config.Config) *config.Config {
	c.Parallel = cmp.Or(o.Parallel, c.Parallel)
	if o.SharedTab {
		c.Isolation = "none"
	}
	c.FailFast = c.FailFast || o.FailFast
	c.Retries = cmp.Or(o.Retries, c.Retries)
	c.FailOnFlaky = c.FailOnFlaky || o.FailOnFlaky
	c.Count = max(1, cmp.Or(o.Count, c.Count))
	return &c
}
