package step

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/suite"
)

// A Body is Go code that makes steps one at a time, in place of a file. It has
// failed if a step has, if it called [Driver.Fail], or if it returns an error.
type Body func(context.Context, Driver) error

// A Driver carries out the steps of one pass through a [Body]. The runner implements it.
type Driver interface {
	// Do runs a step. Calls must take turns, and end before the body does.
	Do(ctx context.Context, made Made) (Done, error)
	// Fail notes a failure that the code has found by itself. Any goroutine may call it.
	Fail(at Site, err error)
	// Failed reports whether the pass has failed so far. Any goroutine may call it.
	Failed() bool
	// StatusRead says that the code has read the status of the response in a variable. It takes turns with Do.
	StatusRead(variable string)
	// StopRetrying keeps a later try from hiding a failure of this one. Any goroutine may call it.
	StopRetrying()
	// RunFailed reports whether the run's steps have ended in failure. Any goroutine may call it.
	RunFailed() bool
	// Defer leaves a body for the end of the run. Those that count toward the
	// verdict come first, and within each kind the latest does.
	Defer(body Body, counts bool)

	Vars() *interp.Store
	Secrets() *secret.Masker
	// Unique is the value of {{unique}}.
	Unique() string
	// ExpectTimeout is the option of that name.
	ExpectTimeout() time.Duration
	// NewName returns a name that starts with prefix, and that the run has not used.
	NewName(prefix string) string
}

// A Site is a place in Go code.
type Site struct {
	File    string
	Line    int
	Callers []string // file:line of each call that led there, innermost first
}

func (s Site) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// A Made is a step that Go code has made. Its text is literal: it has no tokens, and its URLs are not moved.
type Made struct {
	At         Site
	Connection string // empty for the body's own
	Tool       string
	Params     jsonv.Value
	// Own, if set, is the step in place of Tool. It is one that no file can hold, and takes any parameters.
	Own *Def
	// Summary, if set, is what reports call the step.
	Summary string
}

// Done is what a step gives the Go code that made it.
type Done struct {
	Output  jsonv.Value
	Payload Payload
}

// A Payload is a response or a download as it came, which JSON cannot hold.
type Payload struct {
	Header    http.Header
	Data      string
	Redirects []network.Hop
}

// ResolveMade is [Table.Resolve] for a step that Go code has made.
func (t *Table) ResolveMade(m Made) *Resolved {
	if m.Own != nil {
		return &Resolved{Step: suite.Step{Tool: m.Own.Tool, Params: m.Params, Line: m.At.Line}, Def: m.Own, traits: m.Own.traitsOf(m.Params)}
	}
	r := t.Resolve(suite.Step{Tool: m.Tool, Params: m.Params, Line: m.At.Line})
	if r.Def != nil && m.Summary != "" {
		r.Def = new(r.Def.Summarized(func(jsonv.Value) string { return m.Summary }))
	}
	return &r
}
