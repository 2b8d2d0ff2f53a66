package exporter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/suite"
)

var errNoEquivalent = errors.New("it has no equivalent")

// A dialect writes what differs between the formats. Its arguments and results are code.
type dialect interface {
	// frame puts the body into a test.
	frame(g *generator, body []string) string
	// newPage gives a page in a context of its own.
	newPage() string
	// matches gives an object with evaluateAll, for every match of a selector.
	matches(g *generator, page string, sel selector.Selector) string
	// element gives the match that an action goes to.
	element(g *generator, matches string, needs needs) string
	clickOptions(p builtin.Click) options
	// pointAt clicks or hovers, as verb says.
	pointAt(page, element, verb string, p builtin.Click) string
	waitUntil(g *generator, state string) string
	wheel(dx, dy float64) string
}

// needs is what an action asks of its element (A1).
type needs struct {
	hidden    bool // it need not be visible
	disabled  bool // it need not be enabled
	pointer   bool // it must be still and not covered
	single    bool // several matches fail it
	position  *browser.Point
	timeoutMs step.Millis
}

type generator struct {
	seq     *suite.Sequence
	dialect dialect
	rules   rules.Set
	tokens  *tokens
	result  Code

	pages     map[string]*page // by reference; "" is the run's own
	variables []string         // that hold the other pages
	lines     []string
	place     string      // of the current step
	params    jsonv.Value // likewise, with its tokens marked
	touch     bool

	usesRoles     bool
	checksAbsence bool
}

func (g *generator) emit(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

func (g *generator) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(g.result.Warnings, warning) {
		g.result.Warnings = append(g.result.Warnings, warning)
	}
}

// take returns the lines written so far, and starts afresh.
func (g *generator) take() []string {
	lines := g.lines
	g.lines = nil
	return lines
}

func (g *generator) body() []string {
	g.warnOfFields()
	g.openDeclared()
	setup := g.take()
	generated := false
	for i, step := range g.seq.Steps {
		generated = g.step(step, Omission{Step: i + 1}) || generated
	}
	steps := g.take()
	if !generated {
		g.warnf("no step could be generated, so the test fails")
		// EXP-3. Opening a page could fail first, and hide this reason.
		steps = slices.DeleteFunc(steps, func(line string) bool { return !strings.HasPrefix(line, "//") })
		setup = nil
		steps = append(steps, "throw new Error('No step of this sequence could be generated, so this test checks nothing.');")
	}
	for i, step := range g.seq.Teardown {
		start := len(g.lines)
		if g.step(step, Omission{Step: i + 1, Teardown: true}) {
			g.lines = append(g.lines[:start], block("await bestEffort(async () => {", g.lines[start:], "});")...)
		}
	}
	if teardown := g.take(); generated && len(teardown) > 0 {
		steps = slices.Concat(block("try {", steps, "} finally {"), indent(teardown), []string{"}"})
	}
	for _, difference := range g.differences() {
		g.warnf("%s", difference)
	}
	head := g.tokens.declarations()
	if len(g.variables) > 0 {
		head = append(head, "let "+strings.Join(g.variables, ", ")+";")
	}
	return slices.Concat(head, setup, steps)
}

func (g *generator) warnOfFields() {
	if g.seq.Auth != "" || slices.ContainsFunc(g.seq.Connections, func(c suite.Connection) bool { return c.Auth+c.Profile != "" }) {
		g.warnf("auth and profiles are not exported: the test starts signed out")
	}
	if len(g.seq.Sockets) > 0 {
		g.warnf("requiredSockets is not exported: the test does not check them")
	}
}

// step writes one step, and reports whether it was generated.
func (g *generator) step(step suite.Step, o Omission) bool {
	g.place = o.place()
	o.Line, o.Name = step.Line, strings.TrimSpace(step.Tool+" "+step.Params.Get("action").Str())
	before, used := g.take(), len(g.tokens.used)
	err := g.translate(step)
	lines := g.take()
	g.lines = before
	if err == nil {
		g.connect(g.connection(), g.action() == "goto" && step.Tool == "navigate")
		g.lines = append(g.lines, append(comment(step.Comment), lines...)...)
		return true
	}
	g.tokens.used = g.tokens.used[:used]
	g.lines = append(g.lines, comment(step.Comment+"\n[not generated] "+o.Name)...)
	o.Reason = g.tokens.restore(err.Error())
	if g.launch(step) {
		o.Reason = "only its page is opened, and that shares no storage with the others"
	}
	g.result.NotGenerated = append(g.result.NotGenerated, o)
	if checks(step.Tool, step.Params) {
		g.warnf("%s: the %s was not generated, so the test checks less than the sequence: %s", g.place, step.Tool, o.Reason)
	}
	return false
}

// checks reports whether a step, or one in its lists, is a check.
func checks(tool string, params jsonv.Value) bool {
	listed := slices.Concat(params.Get("do").Items(), params.Get("then").Items(), params.Get("else").Items())
	return tool == "assert" || !params.Get("expectStatus").IsZero() ||
		slices.ContainsFunc(listed, func(s jsonv.Value) bool { return checks(s.Get("tool").Str(), s.Get("params")) })
}

func (g *generator) translate(step suite.Step) error {
	write, known := map[string]func(page string) error{
		"navigate": g.navigate, "input": g.input, "wait": g.wait, "assert": g.assert,
	}[step.Tool]
	if !known {
		return errNoEquivalent
	}
	if err := g.readParams(step.Params); err != nil {
		return err
	}
	return write(g.page(g.connection()).variable)
}

// matches translates a selector. With strict, it first writes the check that there is one match.
func (g *generator) matches(page, text string, strict bool, timeout step.Millis) (string, error) {
	sel, err := selector.Parse(text)
	if err != nil {
		return "", err
	}
	for _, part := range sel {
		if t := part.Text; t != nil && t.Regex != nil && t.Value == "" && !g.rules.Page.Regexes {
			return "", errors.New(`a regex in a selector needs "rules": 2`)
		}
		g.usesRoles = g.usesRoles || part.Engine == selector.EngineRole
	}
	matches := g.dialect.matches(g, page, sel)
	if strict {
		g.holds(matches, options{"condition: 'count'", "operator: 'equals'", "right: 1"}.millis("timeout", timeout))
	}
	return matches, nil
}

func (g *generator) header(run string) string {
	lines := comment(fmt.Sprintf("Exported by seqtest from the sequence %q. Run it with: %s", g.seq.Name, run))
	lines = append(lines, comment(g.seq.Description)...)
	if g.seq.ExpectedOutcome != "" {
		lines = append(lines, comment("Expected: "+g.seq.ExpectedOutcome)...)
	}
	for _, difference := range g.differences() {
		lines = append(lines, comment("Unlike in the sequence, "+difference+".")...)
	}
	return strings.Join(lines, "\n") + "\n"
}
