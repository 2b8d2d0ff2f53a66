package audit

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/outline"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// This file finds the sabotages that a sound sequence survives too. Each function
// returns the reason, or "", and may make more runs to be sure.

func (e *examination) excuse(p *plot, all []*plot, plain *recording) string {
	x := p.write
	switch {
	case p.Caught || e.out.Inconclusive:
		return ""
	case x == nil && p.survived():
		return e.excuseInput(plain.inputs())
	case x == nil || !p.survived() && !p.unsteady:
		return ""
	case x.isQuery() && (x.FromPage || p.Kind == WriteLost):
		return "it is a query"
	case x.answer.Load() == nil:
		return ""
	case x.FromPage && x.renews() && (x.tokenIsUsed() || !e.changesWhatIsRead(x)):
		return "it renews a sign-in"
	case x.FromPage && x.subscribes() && !e.changesWhatIsRead(x):
		return "it sets up an event stream"
	case !p.survived():
		return ""
	}
	// A page that asks something of its own accord, or as a person types, may do without the answer.
	unneeded := !slices.ContainsFunc(all, func(other *plot) bool { return other.write == x && !other.survived() })
	unasked := x.FromPage && (!x.By.IsInput() || x.By.Is(step.Types))
	if unneeded && unasked && !x.declaresChange() && x.informs() && !e.changesWhatIsRead(x) {
		return "the page only asks something by it"
	}
	if p.Kind == WriteLost {
		return e.excuseLoss(p)
	}
	return ""
}

// excuseLoss says why a write has nothing to be read back.
func (e *examination) excuseLoss(p *plot) string {
	x := p.write
	sets, _, removes := x.cookies()
	switch {
	case x.repeats():
		return "it repeats the write before it"
	case x.signsIn() && (!x.declaresChange() || x.givesCredential() && !e.changesWhatIsRead(x)):
		return "it signs in"
	case x.signsIn():
		return ""
	case removes && !sets && (!x.declaresChange() || e.endsSession(x)):
		return "it signs out"
	case x.tokenIsUsed() || x.givesToken() && !e.changesWhatIsRead(x):
		return "its answer is a token"
	case x.declaresChange() && !sets:
		return ""
	case !x.informs() && !sets && !x.passesOn() || e.changesWhatIsRead(x):
		return ""
	case !x.declaresChange() && (x.lists() || x.passesOn()) || e.needsAnswer(p):
		return "its answer is what the sequence is after, and nothing that can be read shows a change"
	}
	return ""
}

// endsSession tells a sign-out from the deletion of a record, or another change, that also removes a cookie.
func (e *examination) endsSession(x *exchange) bool {
	if x.answer.Load().Status == http.StatusCreated {
		return false
	}
	seen := e.effectOf(x)
	return !seen.vanished && (seen.lockedOut || x.removesSession())
}

// needsAnswer reports whether the sequence fails when a write succeeds with a hollow answer.
func (e *examination) needsAnswer(p *plot) bool {
	fired := false
	hooks := answering(p.write, func(r *tamper.Request) network.Response { return hollow(&exchange{Request: r}, p.answer(r)) })
	outcome := e.run("hollow-answer", hooks(func() { fired = true }))
	return fired && outcome.Verdict == result.Fail && !wasRefused(outcome)
}

func (e *examination) excuseInput(inputs []*tamper.Step) string {
	if slices.ContainsFunc(inputs, func(s *tamper.Step) bool { return s.Is(step.Check) }) {
		return "an input step says what it must cause"
	}
	if len(inputs) < 2 {
		return ""
	}
	with, known := e.textAtEnd(tamper.Hooks{})
	if without, alsoKnown := e.textAtEnd(withoutInput(func() {})); !known || !alsoKnown || with != without {
		return ""
	}
	skipped := false
	outcome := e.run("no-first-input", tamper.Hooks{Step: func(s *tamper.Step) bool {
		first := s.IsInput() && !skipped
		skipped = skipped || first
		return first
	}})
	if skipped && outcome.Verdict == result.Fail && !wasRefused(outcome) {
		return "the input leaves the page as it was, and its later steps need the first"
	}
	return ""
}

const readLimit = 5 * time.Second

// textAtEnd makes a run, and returns what its pages show after the last step.
func (e *examination) textAtEnd(hooks tamper.Hooks) (text string, known bool) {
	var unique string
	hooks.Begin = func(run harness.Run) { unique = run.Unique }
	hooks.End = func(ctx context.Context, pages []*browser.Page) {
		ctx, cancel := context.WithTimeout(ctx, readLimit)
		defer cancel()
		for _, page := range pages {
			shown, err := outline.ReadText(ctx, page, outline.TextOptions{Mode: "full", Limit: maxReading})
			if err != nil {
				return
			}
			text += strings.ReplaceAll(shown.Text, unique, "")
		}
		known = true
	}
	outcome := e.run("last-page", hooks)
	return text, known && outcome.Verdict == result.Pass
}
