package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/scenario"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/timelimit"
)

// NoteFailedReplays has the engine note, in its state folder, the cached scripts that drift. Call it before any run.
func (e *Engine) NoteFailedReplays() {
	e.options.Settings.ReplayNotes = scenario.NotesDir(e.options.StateDir)
}

func (h *host) WatchPages(watch func(context.Context, *browser.Page) error) { h.watch = watch }

func (h *host) Place() step.Place {
	place := step.Place{Path: append(slices.Clip(h.frame.path), h.number), Retried: h.frame.retrying() != nil, Hurried: h.hurried()}
	for f := h.frame; f != nil; f = f.parent {
		place.Teardown = place.Teardown || f.tearingDown
	}
	if seq := h.run.top.seq; seq != nil {
		place.Top = seq.Name
	}
	place.Attended = h.run.options.Pause != nil && !place.Teardown
	return place
}

// classify says whether a failure is a defect, as any is that follows a fault of the app's,
// or else, in a scenario, drift. Being cancelled is neither.
func (h *host) classify(ctx context.Context, err error) error {
	_, nested := errors.AsType[*placedError](err)
	_, timedOut := errors.AsType[*timelimit.Error](context.Cause(ctx))
	if nested || h.caller != nil || ctx.Err() != nil && !timedOut || errors.Is(err, step.ErrUnattended) {
		return err
	}
	if h.AppFailed() && fault.ClassOf(err) == "" && !fault.InParams(err) {
		return fault.AsDefect(err)
	}
	for f := h.frame; f != nil && f.seq != nil; f = f.parent {
		if f.seq.IsScenario() {
			return fault.Classified(err)
		}
	}
	return err
}

// checkIncludes finds an argument that an included file would refuse, as far as that is known before step 1.
func (r *run) checkIncludes(p *plan.Program, args jsonv.Value, depth int) error {
	readsVariable := func(t interp.Token) bool { return t.Kind == interp.Var }
	for _, s := range p.Written {
		if !s.Is(step.Splices) || depth >= r.settings.MaxDepth || slices.ContainsFunc(s.Tokens(), readsVariable) {
			continue
		}
		scope := r.scope(nil, args)
		given, expandErr := scope.Expand(s.Params.Get("args"))
		target, err := r.plans.Tree.Find(s.Text(param.Sequence))
		if err = errors.Join(expandErr, err); err == nil {
			given, err = plan.ResolveArgs(target, given, nil)
		}
		if err != nil {
			return &placedError{file: r.engine.File(p.Sequence), line: s.Line, err: err}
		}
		if err := r.checkIncludes(r.plans.Program(target), given, depth+1); err != nil {
			return err
		}
	}
	return nil
}
