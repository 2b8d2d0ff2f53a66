// Package gocode writes a sequence as a test in Go, which makes the same steps: by a
// typed method where one makes exactly that step, and otherwise by Session.Step.
// What a Go test cannot do is refused, and never left out.
package gocode

import (
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/retarget"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// A Source is a sequence, and what it would be run with.
type Source struct {
	Sequence *suite.Sequence
	Tree     *suite.Suite // which has the sequences that it calls
	Dir      string       // the tree's folder
	Table    *step.Table
	Settings *config.Config
}

// A generator writes one test.
type generator struct {
	Source
	program  *plan.Program
	folder   string // the test's
	rules    rules.Set
	args     jsonv.Value
	urls     *retarget.Map
	baseURL  string
	kept     []string          // the origins that are not the app's
	own      string            // the connection of the steps that name none; "" for the test's own
	sessions map[string]string // the Go variable of each connection that has one

	line     int // of what is being written
	refusals []error
	warnings []string
}

// Generate returns the test as it must be to run in a folder, and what its reader should know.
func Generate(from Source, folder string) (code string, warnings []string, err error) {
	seq := from.Sequence
	g := &generator{Source: from, folder: folder, sessions: map[string]string{"": "s"}}
	for _, problem := range seq.Errors {
		g.line = problem.Line
		g.refuse("%s", problem.Message)
	}
	if g.refusals == nil {
		code = g.file()
	}
	if g.refusals != nil {
		return "", nil, fmt.Errorf("cannot export %q to Go:\n%w", seq.Name, errors.Join(g.refusals...))
	}
	formatted, err := format.Source([]byte(code))
	if err != nil {
		return "", nil, fmt.Errorf("the Go written for %q is not valid: %w", seq.Name, err)
	}
	return string(formatted), g.warnings, nil
}

func (g *generator) placed(format string, args ...any) string {
	return fmt.Sprintf("%s:%d: %s", g.sourceName(), max(g.line, 1), fmt.Sprintf(format, args...))
}

func (g *generator) refuse(format string, args ...any) {
	g.refusals = append(g.refusals, errors.New(g.placed(format, args...)))
}

func (g *generator) warn(format string, args ...any) {
	g.warnings = append(g.warnings, g.placed(format, args...))
}

// at places what follows at a key of the file.
func (g *generator) at(key string) { g.line = g.Sequence.Document.Get(key).Line() }

func (g *generator) file() string {
	seq := g.Sequence
	g.program = plan.New(g.Tree, g.Table).Program(seq)
	g.rules = rules.Of(cmp.Or(seq.Rules, g.Settings.Rules))
	if g.rules != rules.Of(rules.OfGo) {
		g.at("rules")
		g.warn("the file follows rule set %d, and tests in Go follow rule set %d: it is stricter, but a click's console.error only warns",
			rules.First, rules.OfGo)
	}
	g.checkSettings()
	g.resolveArgs()
	g.findOrigins()
	g.checkHelpers()

	var lines []string
	lines = append(lines, g.opening()...)
	lines = append(lines, g.cleanups()...)
	for _, s := range g.program.Steps {
		lines = append(lines, g.step(s)...)
	}
	return g.frame(g.withoutUnusedSessions(strings.Join(lines, "\n")))
}

// cleanups gives each step of teardown its own, since each is tried whatever became of the last.
func (g *generator) cleanups() (lines []string) {
	for _, s := range g.program.Teardown {
		lines = slices.Concat([]string{"s.Teardown(func() {"}, g.step(s), []string{"})"}, lines)
	}
	if len(g.program.Teardown) > 1 {
		lines = slices.Insert(lines, 0, "// The last of these runs first.")
	}
	if lines != nil {
		lines = append(lines, "")
	}
	return lines
}

// checkHelpers refuses to part the file from a value that it shares with the sequences that it runs.
func (g *generator) checkHelpers() {
	reads := func(s *plan.Step, kind interp.Kind) bool {
		return slices.ContainsFunc(s.Tokens(), func(t interp.Token) bool { return t.Kind == kind })
	}
	stamped := slices.IndexFunc(g.program.Reached, func(s *plan.Step) bool { return g.isOwn(s) && reads(s, interp.Timestamp) })
	for _, s := range g.program.Reached {
		switch {
		case g.isOwn(s):
		case stamped >= 0 && reads(s, interp.Timestamp):
			g.line = g.program.Reached[stamped].Line
			g.refuse("Go code cannot share {{timestamp}} with %q; use {{unique}}, or pass it as an argument", s.Sequence.Name)
			return
		case len(g.Sequence.Params) > 0 && len(s.Sequence.Params) == 0 && reads(s, interp.Args):
			g.at("params")
			g.refuse("%q reads these arguments, and a test in Go has none; give it params of its own", s.Sequence.Name)
			return
		}
	}
}

// isOwn reports whether a step is in the file itself.
func (g *generator) isOwn(s *plan.Step) bool { return s.Sequence == g.Sequence }
