package seqtest

import (
	"net/http"
	"testing"
	"time"
)

// Options say what [Run] runs, and how. The zero value runs the folder
// "sequences" against the URLs that its files name. A field that is zero leaves
// the choice to seqtest.json, and then to the default.
type Options struct {
	// Dir is the folder of sequences. The default is "sequences".
	Dir string

	// Handler is the app. It is served on a loopback port, which becomes the base
	// URL. A panic in it fails the sequence whose request caused it.
	Handler http.Handler
	// BaseURL is the address of an app that is already running. It replaces the
	// scheme, host and port of the URLs in sequences. Set it or Handler, not both.
	BaseURL string
	// KeepOrigins are origins that the base URL leaves alone.
	KeepOrigins []string

	// Setup is called in each sequence's subtest before its first step, and again
	// before each retry or repeat. Sequences run at the same time, so it must not
	// call t.Parallel, t.Setenv or t.Chdir. If it fails or skips t, the steps do not run.
	Setup func(t *testing.T, env *Env)
	// Steps adds tools written in Go, by name.
	Steps map[string]StepFunc

	Folders     []string // select what is under any of these folders or globs
	Tags        []string // select what has any of these tags
	ExcludeTags []string // leave out what has any of these tags
	Shard       string   // run one part of the selection, such as "2/3"
	Timings     string   // an earlier results file, by which shards are balanced

	Vars           map[string]string // preset variables, or replacements of recorded text
	Args           map[string]string // values of the sequences' params
	RequireVars    bool              // fail a sequence that types recorded text if Vars is nil
	Pace           string            // "recorded" waits for each step's delay; the default is "fast"
	Strict         string            // "errors" or "warnings" fails a sequence whose console gains any
	RequireSockets bool              // fail a sequence whose WebSockets close or fail

	StepTimeout     time.Duration // the default is 30 seconds
	TotalTimeout    time.Duration // of one sequence; the default is 5 minutes
	TeardownTimeout time.Duration // the default is 1 minute
	SettleTimeout   time.Duration // the longest wait for the work that an input started; the default is 2 seconds

	Parallel    int    // sequences at once; the default is up to four per core, and go test -parallel beats it
	Isolation   string // "fresh" never reuses a wiped context, and "none" runs in path order in one shared tab; the default is "context"
	FailFast    bool   // start no more sequences after a failure, as go test -failfast does
	Retries     int    // further attempts at a failed sequence; a later pass is flaky
	FailOnFlaky bool   // count a flaky sequence as failed
	Count       int    // runs of each sequence, for a failure rate; the default is 1

	Browser         string        // a name or path; the default is the fastest one installed
	Connect         string        // the debugging address of a browser to use instead
	Headed          bool          // show the browser's window
	SlowMo          time.Duration // a pause between steps
	AllowCommands   bool          // let steps and the webServer of seqtest.json start programs
	UpdateSnapshots bool          // write the baselines of screenshot comparisons

	// JUnit, Results and HTML are report files to write; by default there are
	// none. In them and in Artifacts, {pkg} and {test} stand for the names of the
	// package and the test.
	JUnit, Results, HTML string
	// Artifacts is where the evidence of failures goes. The default is
	// t.ArtifactDir() under go test -artifacts, and otherwise .seqtest/artifacts/{test}.
	Artifacts string
	// Trace takes a picture after every step, for the HTML report.
	Trace bool
}
