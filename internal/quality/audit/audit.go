// Package audit asks whether sequences can fail: it sabotages each in every way
// that applies, and reports the sabotages that the sequence still passes. What
// it cannot tell is inconclusive, never caught.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// Run audits the selection, and gives tell each sequence's outcome in path order.
// Sequences go in parallel, but the runs of one take turns: two at once could
// fail each other, which would look like a sabotage caught. It changes the engine's settings.
func Run(ctx context.Context, chosen *selection.Selection, app harness.App, tell func(*Sequence)) (*Report, error) {
	c := chosen.Config
	if c.Isolation == "none" {
		return nil, errors.New("an audit runs each sequence by itself several times, so it cannot use --isolation none")
	}
	c.RunEachOnce()
	c.Strict = "off"
	a := &auditor{
		ctx: ctx, chosen: chosen, app: app, tell: tell,
		report: &Report{Sequences: []*Sequence{}}, finished: map[*suite.Sequence]*Sequence{},
	}
	chosen.Run(ctx, runner.SuiteOptions{Harness: a})
	return a.report, nil
}

// An auditor is the harness of one audit.
type auditor struct {
	ctx    context.Context
	chosen *selection.Selection
	app    harness.App
	tell   func(*Sequence)

	mu       sync.Mutex
	report   *Report
	finished map[*suite.Sequence]*Sequence
}

func (a *auditor) Wrap(job harness.Job) {
	seq := job.Program().Sequence
	audited := auditSequence(seq, a.chosen.Engine.File(seq), func(t *tamper.Tamper) *result.Sequence {
		outcome := job.Run(a.app, tamper.New(t))
		if a.ctx.Err() != nil { // a run that is cut short fails, but not by its checks
			return job.Skip(context.Cause(a.ctx).Error())
		}
		return outcome
	})
	a.mu.Lock()
	defer a.mu.Unlock()
	a.finished[seq] = audited
	for _, next := range a.chosen.Sequences[len(a.report.Sequences):] {
		if a.finished[next] == nil {
			break
		}
		a.report.add(a.finished[next])
		a.tell(a.finished[next])
	}
}

// A runFunc runs the sequence once.
type runFunc func(*tamper.Tamper) *result.Sequence

func auditSequence(seq *suite.Sequence, file string, run runFunc) *Sequence {
	out := &Sequence{Path: seq.Path, File: file, Sabotages: []Sabotage{}}
	if len(seq.Errors) == 0 && seq.Skip+seq.Quarantine != "" {
		out.Skipped = cmp.Or(seq.Skip, "quarantined: "+seq.Quarantine)
		return out
	}
	first, outcome := record(run)
	second := first
	if outcome.Verdict != result.Pass {
		out.Reason = "it does not pass as it is: " + whyNot(outcome)
	} else if second, outcome = record(run); outcome.Verdict == result.Fail {
		out.Reason = "it is not repeatable: its second run failed: " + whyNot(outcome)
	} else if outcome.Verdict != result.Pass {
		out.Reason = "its second run ended with no verdict: " + whyNot(outcome)
	}
	out.Inconclusive = out.Reason != ""
	for _, p := range plots(first, second) {
		if out.Inconclusive {
			p.giveUp("the sequence did not pass twice as it is")
		} else if !p.Inconclusive {
			p.judge(run(p.means), out.name())
		}
		out.Sabotages = append(out.Sabotages, p.Sabotage)
	}
	return out
}

func whyNot(outcome *result.Sequence) string { return cmp.Or(outcome.Error, outcome.Reason) }

// judge reads the outcome of the sabotaged run.
func (p *plot) judge(outcome *result.Sequence, name string) {
	switch {
	case outcome.Verdict == result.Error || outcome.Verdict == result.Skip:
		p.giveUp("its run ended with no verdict: " + whyNot(outcome))
	case !p.fired.Load() && outcome.Verdict == result.Fail:
		p.giveUp("it never fired, since the run failed before it: " + outcome.Error)
	case !p.fired.Load():
		p.giveUp("it never fired: this run did not do what the plain runs did")
	case outcome.Verdict == result.Fail:
		p.Caught, p.Message = true, fmt.Sprintf("%s: %s", outcome.Failure.Position(), outcome.Failure.Headline())
	default:
		flaw, remedy := p.Kind.flaw()
		p.Message, p.Remedy = fmt.Sprintf("%s passes although %s: %s", name, p.event(), flaw), remedy
	}
}

func (p *plot) giveUp(reason string) { p.Inconclusive, p.Message = true, reason }
