package runner

import (
	"cmp"
	"context"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// RunOptions hold for one run of one sequence. The zero value works.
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

	StepTimeout     time.Duration // default 30 s
	TotalTimeout    time.Duration // default 5 min
	TeardownTimeout time.Duration // default 60 s
	TeardownBy      time.Time     // if set, teardown ends by then at the latest
	RecordedPace    bool          // wait for each step's delay

	Connection     string            // the run's
	Connections    map[string]string // recorded references to live ones
	KillOnFinish   bool              // in a lasting session, close the run's own connections too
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
	// Kept is what steps find under these keys with Host.Kept.
	Kept   map[any]any
	Tamper *Tamper
	// OwnApp says that this run has an app to itself, so that it cannot share another run's sign-in.
	OwnApp bool

	signIns *signIns // the suite's; nil outside one
	attempt int      // from 0, to keep the artifacts of each apart
}

func (o RunOptions) withDefaults() RunOptions {
	o.StepTimeout = cmp.Or(o.StepTimeout, 30*time.Second)
	o.TotalTimeout = cmp.Or(o.TotalTimeout, 5*time.Minute)
	o.TeardownTimeout = cmp.Or(o.TeardownTimeout, time.Minute)
	o.StartFrom = cmp.Or(o.StartFrom, 1)
	return o
}
