// Code generated from internal/config by make generate. DO NOT EDIT.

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
	// Handler is the app. It is served on a loopback port, which becomes the base
	// URL. A panic in it fails the sequence whose request caused it.
	Handler http.Handler

	// Setup is called in each sequence's subtest before its first step, and again
	// before each retry or repeat. Sequences run at the same time, so it must not
	// call t.Parallel, t.Setenv or t.Chdir. If it fails or skips t, the steps do not run.
	Setup func(t *testing.T, env *Env)

	// Steps adds tools written in Go, by name.
	Steps map[string]StepFunc

	// ReusePorts lets a sequence have the port of one that has ended, so that the
	// browser need not compile the app's scripts again. [Run] does that anyway where
	// there is only a Handler. Setup, steps in Go and [Test] are given the address,
	// so set this only if no Go code sends to it after its sequence has ended, be it
	// a clean-up or the app itself: such a request would reach the next sequence's app.
	// A page's never does.
	ReusePorts bool

	// OpenAPI has every exchange with the app's API checked against its OpenAPI
	// document. It comes from the package github.com/seqtest/seqtest/openapi.
	OpenAPI OpenAPI

	// The folder of sequences. The default is sequences, or else devharness's
	// folder.
	Dir string

	// The browser's name or path. The default is the fastest one installed.
	Browser string

	// Use the browser at this debugging address instead of starting one.
	Connect string

	// Show the browser's window.
	Headed bool

	// Pause this long between steps.
	SlowMo time.Duration

	// Take a picture after every step, for the HTML report.
	Trace bool

	// Where the evidence of failures goes. The default is .seqtest/artifacts. Under
	// go test it is t.ArtifactDir() with -artifacts, and otherwise a folder in that
	// named for the test. Its path is as for JUnit.
	Artifacts string

	// Write the baselines of screenshots and outlines.
	UpdateSnapshots bool

	// Let steps and webServer start programs.
	AllowCommands bool

	// The longest wait for the work that an input started. The default is 2s.
	SettleTimeout time.Duration

	// Accept any certificate, such as a self-signed one, in pages and requests.
	IgnoreHTTPSErrors bool

	// Select what is under any of these folders or globs.
	Folders []string

	// Select what has any of these tags.
	Tags []string

	// Leave out what has any of these tags.
	ExcludeTags []string

	// Run one part of the selection, such as 2/3.
	Shard string

	// An earlier results file, by which shards are balanced. Its path is as for
	// JUnit.
	Timings string

	// The rule set of the files that name none. The default is 1.
	Rules int

	// The app's address. It replaces the scheme, host and port of the URLs in
	// sequences. A user name and password in it are sent to that origin as Basic
	// authentication. Set it or Handler, not both.
	BaseURL string

	// Origins that the base URL leaves alone.
	KeepOrigins []string

	// Send this header with the requests of pages and steps, to the app's origin
	// only.
	Headers map[string]string

	// Preset a variable, or replace recorded text (var_INDEX_SELECTOR).
	Vars map[string]string

	// Give a value to a sequence's param.
	Args map[string]string

	// Fail a sequence that types recorded text when no variables are given.
	RequireVars bool

	// With recorded, wait for each step's delay. One of fast, recorded. The default
	// is fast.
	Pace string

	// Fail a sequence whose console gains errors, or warnings too. One of off,
	// errors, warnings. The default is off.
	Strict string

	// Fail a sequence whose WebSockets close or fail.
	RequireSockets bool

	// How long checks, input and retry wait, unless they have a timeoutMs. The step
	// timeout still bounds a check or an input. The default is 5s.
	ExpectTimeout time.Duration

	// The time limit of a step. The default is 30s.
	StepTimeout time.Duration

	// The time limit of a sequence. The default is 5m.
	TotalTimeout time.Duration

	// The time limit of a sequence's teardown. The default is 1m.
	TeardownTimeout time.Duration

	// How many sequences run at once. By default it follows the load: from one per
	// core, or per core of a container's quota, up to four while the processor has
	// time to spare, and at most 32. Outside Linux it is two per core. Sequences
	// that need no browser start at four. go test -parallel beats it.
	Parallel int

	// With fresh, a browser context is never wiped and reused. With none, sequences
	// run in path order in one shared tab. One of context, fresh, none. The default
	// is context.
	Isolation string

	// Start no more sequences after a failure. So does go test -failfast.
	FailFast bool

	// Run a failed sequence again, up to this many times. A later pass is flaky.
	Retries int

	// Count a flaky sequence as failed.
	FailOnFlaky bool

	// Run each sequence this many times and give its failure rate. The default is
	// 1.
	Count int

	// Write a JUnit XML report. In its path, {pkg} and {test} stand for the names
	// of the package and the test.
	JUnit string

	// Write the results as JSON. Its path is as for JUnit.
	Results string

	// Write a report as one HTML page. Its path is as for JUnit.
	HTML string
}
