package audit

import (
	"cmp"
	"context"
	"sync"

	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// Run audits the selection against one app, and gives tell each sequence's outcome in path order.
// Sequences go in parallel, but the runs of one take turns: two at once could
// fail each other, which would look like a sabotage caught. It changes the engine's settings.
func Run(ctx context.Context, chosen *selection.Selection, app harness.App, o Options, tell func(*Sequence)) (*Report, error) {
	if err := o.Prepare(chosen.Config); err != nil {
		return nil, err
	}
	chosen.Config.RunEachOnce()
	a := &auditor{
		options: o, chosen: chosen, app: app, tell: tell,
		report: &Report{Sequences: []*Sequence{}, Timing: o.Timing}, finished: map[*suite.Sequence]*Sequence{},
	}
	chosen.Run(ctx, runner.SuiteOptions{Harness: a})
	return a.report, nil
}

// An auditor is the harness of one audit, and the stage of each of its sequences.
type auditor struct {
	options Options
	chosen  *selection.Selection
	app     harness.App
	tell    func(*Sequence)

	mu       sync.Mutex
	report   *Report
	finished map[*suite.Sequence]*Sequence
}

func (a *auditor) Run(_ string, job harness.Job, saboteur harness.Saboteur) (*result.Sequence, error) {
	return job.Run(a.app, saboteur), nil
}

func (a *auditor) Separate() bool { return false }

func (a *auditor) Wrap(job harness.Job) {
	seq := job.Program().Sequence
	audited := &Sequence{Path: seq.Path, File: a.chosen.Engine.File(seq), Case: seq.Case.Name, Sabotages: []Sabotage{}}
	if len(seq.Errors) == 0 && seq.Skip+seq.Quarantine != "" {
		audited.Skipped = cmp.Or(seq.Skip, "quarantined: "+seq.Quarantine)
	} else {
		audited, _ = Examine(job, a, a.options)
	}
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
