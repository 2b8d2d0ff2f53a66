// Package guard decides which incidents count against a run, and on which step.
//
// An incident that nothing excuses becomes a charge against the step under way. Most
// charges fail that step at once. One that can still be withdrawn, as a rejection is by
// a late handler and a 5xx by a later check of its status, waits for the end of the run.
package guard

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/incident"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
)

// A Guard keeps the charges of one run. Only the run's own goroutine may use it.
type Guard struct {
	Secrets *secret.Masker

	answers []*answer // those with an error status
	charges []*charge
	judged  int // how many of charges are against steps that have ended
}

// A Step is what the guard needs to know of the step under way.
type Step struct {
	Rules        rules.Set
	Origins      []string // the app's
	Exceptions   []jsregex.Pattern
	ServerErrors []urlglob.Glob

	// File is what a hint calls the file whose "allow" would count.
	File string
	// InGoTest says that it is a Sequence in Go that would count.
	InGoTest bool
	// Place gives an error the step's position in the run.
	Place func(error) error
	// Warn is told, if the run passes, of what the step's rules let go.
	Warn func(error)
}

type answer struct {
	*step.Answer
	mayBeRead bool // a step of the run would read its status in SavedAs
	met       bool // its incident has come, so the same again is another answer
	over      bool // a later step has acted
}

type charge struct {
	step     *Step
	enforced bool
	waits    bool        // it can still be withdrawn
	dropped  func() bool // it has been
	told     bool        // its step's failure names it
	left     bool        // a step has since loaded another page
	unlisted bool        // it is a step's own answer, with a 5xx that the step did not expect

	incident *incident.Incident // or else
	problem  error
}

// Begin is told of each step before it runs.
func (g *Guard) Begin(s *step.Resolved) {
	if s.Is(step.Loads) {
		for _, c := range g.charges {
			c.left = true
		}
	}
	for _, a := range g.answers {
		a.over = a.over || a.met && s.Is(step.Input|step.Loads|step.Requests)
		if a.Document && !a.over && s.Is(step.Navigates) { // a reload cannot say what it expects
			a.met = false
		}
		switch {
		case a.SavedAs == "" || a.Checked:
		case s.JudgesStatus(a.SavedAs):
			a.Check()
		case slices.Contains(s.Texts(param.Variable), a.SavedAs):
			a.SavedAs = ""
		}
	}
}

// StatusRead is told that a script has read the status of the response in a variable.
func (g *Guard) StatusRead(variable string) {
	for _, a := range g.answers {
		if a.SavedAs != "" && a.SavedAs == variable {
			a.Check()
		}
	}
}

// Answered takes in a step's own response, which has an error status. If it is a 5xx that
// seqtest itself got, and not a page that will report it, it returns it as an incident.
func (g *Guard) Answered(a *step.Answer, mayBeRead bool) []*incident.Incident {
	a.URL, _, _ = strings.Cut(a.URL, "#")
	staged := a.Page != nil && network.Staged(a.Page, "", a.URL) // no incident will come
	g.answers = append(g.answers, &answer{Answer: a, mayBeRead: mayBeRead, met: staged, over: staged})
	if a.Page != nil || a.Status < http.StatusInternalServerError {
		return nil
	}
	return []*incident.Incident{{Kind: incident.ServerError, Method: a.Method, URL: a.URL, Status: a.Status}}
}

// Charge holds against a step the incidents that nothing excuses.
func (g *Guard) Charge(s *Step, incidents []*incident.Incident) {
	for _, i := range incidents {
		if i.Kind == incident.ServerError {
			for range 1 + min(i.Repeats, len(g.answers)) { // each answer of a step's own accounts for one
				g.chargeServerError(s, i)
			}
		} else if !s.excuses(i) {
			g.charges = append(g.charges, &charge{
				step: s, incident: i, enforced: s.Rules.FailOnExceptions, waits: i.IsRejection(), dropped: i.Handled,
			})
		}
	}
}

func (g *Guard) chargeServerError(s *Step, i *incident.Incident) {
	own := &answer{Answer: &step.Answer{}}
	for _, a := range g.answers {
		if !a.met && a.URL == i.URL && a.Status == i.Status && a.Page == i.Page {
			own = a
		}
	}
	own.met = true
	i.Method = own.Method
	allowed := slices.ContainsFunc(s.ServerErrors, func(glob urlglob.Glob) bool { return glob.Match(i.URL) })
	if allowed || !slices.Contains(s.Origins, browser.WebOrigin(i.URL)) {
		return
	}
	g.charges = append(g.charges, &charge{
		step: s, incident: i, enforced: s.Rules.FailOnServerErrors, waits: own.mayBeRead, dropped: func() bool { return own.Checked },
		unlisted: own.Status != 0 && !own.Checked,
	})
}

// Mark returns a function that names the first 5xx which a step has got since and did not
// expect, or gives "". It counts even if its status was read afterwards.
func (g *Guard) Mark() (serverError func() string) {
	from := len(g.charges)
	return func() string {
		for _, c := range g.charges[from:] {
			if c.unlisted {
				return fmt.Sprintf("the %d from %s", c.incident.Status, c.incident.URL)
			}
		}
		return ""
	}
}

// excuses tries the text as the console has it, and as a failure quotes it. A regex that runs out of time excuses nothing.
func (s *Step) excuses(i *incident.Incident) bool {
	for _, pattern := range s.Exceptions {
		for _, text := range []string{i.Text, headline(i), i.Why} {
			if matched, _ := pattern.Match(text); matched && text != "" {
				return true
			}
		}
	}
	return false
}

// Postpone charges a step with a problem of its own finding, unless it is withdrawn before the run ends.
func (g *Guard) Postpone(s *Step, problem error, withdrawn func() bool) {
	g.charges = append(g.charges, &charge{step: s, problem: problem, enforced: true, waits: true, dropped: withdrawn})
}

// Waiting reports whether a charge would fail the run, but can still be withdrawn.
func (g *Guard) Waiting() bool { return len(standing(g.charges, true)) > 0 }

// AppFailed reports whether, whatever the rules, a 5xx stands against the run, or an exception that no load has left behind.
func (g *Guard) AppFailed() bool {
	return slices.ContainsFunc(g.charges, func(c *charge) bool {
		return c.incident != nil && !c.dropped() && (!c.left || c.incident.Kind == incident.ServerError)
	})
}

func standing(charges []*charge, enforced bool) []*charge {
	return slices.DeleteFunc(slices.Clone(charges), func(c *charge) bool { return c.enforced != enforced || c.dropped() })
}

// EndStep returns the error with which a step ends, given its own, and whether a charge is part of that.
func (g *Guard) EndStep(ctx context.Context, own error) (charged bool, err error) {
	charges := standing(g.charges[g.judged:], true)
	g.judged = len(g.charges)
	if len(charges) == 0 || own == nil && !slices.ContainsFunc(charges, func(c *charge) bool { return !c.waits }) {
		return false, own
	}
	for _, c := range charges {
		c.told = true
	}
	found := g.describe(ctx, charges)
	if own == nil {
		return true, found
	}
	explained := fault.From(own).With("cause", found.Error())
	if found.Class == fault.Defect {
		explained = fault.AsDefect(explained)
	}
	for _, d := range found.Details {
		explained = explained.With(d.Label, d.Text)
	}
	return true, explained
}

// EndRun returns the failure of the first step with a charge that has waited and still stands, or nil.
// later says how the run failed after that, or is "" if it would pass.
func (g *Guard) EndRun(ctx context.Context, later string) error {
	charges := slices.DeleteFunc(standing(g.charges, true), func(c *charge) bool { return c.told && later != "" })
	if len(charges) > 0 {
		return charges[0].step.Place(g.describe(ctx, charges).With("then", later))
	}
	if later == "" {
		for _, c := range distinct(standing(g.charges, false)) {
			c.step.Warn(c.fault())
		}
	}
	return nil
}
