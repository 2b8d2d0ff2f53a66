package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/retarget"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/tries"
	"github.com/seqtest/seqtest/internal/sys/webclient"
	"github.com/seqtest/seqtest/suite"
)

// Run implements [step.Host].
func (h *host) Run(ctx context.Context, n step.Nested) error { return h.runNested(ctx, n, nil) }

// runNested runs one pass, which is a try if shared is not nil.
func (h *host) runNested(ctx context.Context, n step.Nested, shared *tries.Series) error {
	h.label = n.Label
	f, err := h.enter(n)
	if err != nil {
		h.frame.stopRetrying()
		shared.Stop()
		return err
	}
	f.retry = shared
	if n.TotalTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = h.run.clock.Limit(ctx, "nested total timeout", n.TotalTimeout)
		defer cancel()
	}
	if n.Whole {
		if err := f.openWhole(ctx, n); err != nil {
			return err
		}
	}
	steps, err := f.runSteps(ctx, 1)
	if err == nil && n.Whole {
		err = f.checkPages(ctx, n.RequireSockets, n.Strict)
	}
	if err != nil && f.hasTeardown() && !f.inTeardown() && f.retrying() == nil {
		h.run.collectEvidence(ctx)
	}
	steps = append(steps, f.runTeardown(ctx)...)
	h.outcome.Steps = append(h.outcome.Steps, steps...)
	h.frame.usedBrowser = h.frame.usedBrowser || f.usedBrowser
	return err
}

// enter makes the frame of a nested sequence.
func (h *host) enter(n step.Nested) (*frame, error) {
	if n.Inline != "" {
		return h.enterInline(n.Inline)
	}
	r, parent := h.run, h.frame
	target, err := r.plans.Tree.Find(n.Name)
	if n.Name == "" && n.ID != "" {
		target, err = r.plans.Tree.FindID(n.ID)
	}
	if err != nil {
		return nil, err
	}
	f := &frame{
		run: r, parent: parent, caller: h, seq: target, program: r.plans.Program(target), file: r.engine.File(target), vars: parent.vars, args: parent.args,
		urls: parent.urls, startURL: parent.startURL, connection: h.connectionName(),
		path: h.Place().Path, spliced: n.Spliced && (parent == r.top || parent.spliced) && !parent.tearingDown,
		stepTimeout: tighter(parent.stepTimeout, n.StepTimeout), teardownTimeout: tighter(parent.teardownTimeout, n.TeardownTimeout),
	}
	if err := h.checkDepth(f); err != nil {
		return nil, err
	}
	if err := f.checkLoaded(); err != nil {
		return nil, err
	}
	if parent.unplanned() {
		if err := f.admit(); err != nil {
			return nil, err
		}
	}
	if n.Root != "" {
		f.vars = parent.vars.Sub(n.Root)
	}
	if len(target.Params) > 0 || !n.Args.IsZero() {
		if f.args, err = plan.ResolveArgs(target, n.Args, nil); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// enterInline makes the frame of the steps that a parameter lists.
func (h *host) enterInline(param string) (*frame, error) {
	f := h.frame.newDriven(h)
	f.driven = false
	f.file = h.file
	f.inline = h.step.InlineSteps(param)
	if f.inline == nil {
		return nil, fmt.Errorf("%q needs a name, or steps that are written in it; a token cannot give them", param)
	}
	if h.frame.driven { // their lines are of no file
		for _, inner := range h.step.All("") {
			inner.Line = h.step.Line
		}
	}
	return f, nil
}

func tighter(limit, asked time.Duration) time.Duration { return min(limit, cmp.Or(asked, limit)) }

// openWhole honours a nested sequence's startUrl and declarations.
func (f *frame) openWhole(ctx context.Context, n step.Nested) (err error) {
	r := f.run
	if err := r.plans.CheckVariables([]*suite.Sequence{f.seq}, n.Variables, nil); err != nil {
		return err
	}
	f.applyVariables(n.Variables)
	if f.mapping, err = f.program.Mapping(n.Connections); err != nil {
		return err
	}
	if n.BaseURL != "" {
		if webclient.WithoutUser(n.BaseURL) != n.BaseURL {
			return errors.New(`only the base URL of the whole run can hold a user name or password`)
		}
		urls, err := retarget.New(n.BaseURL, r.settings.KeepOrigins)
		if err != nil {
			return err
		}
		f.retargetTo(urls)
	}
	f.watchFrom()
	f.startURL = cmp.Or(n.StartURL, f.urls.URL(f.seq.StartURL))
	err = f.open(ctx, 1)
	f.startURL = cmp.Or(f.startURL, f.parent.startURL) // for relative URLs
	return err
}

// Call implements [step.Host].
func (h *host) Call(ctx context.Context, tool string, params jsonv.Value) (jsonv.Value, error) {
	called := h.run.engine.table.Resolve(suite.Step{Tool: tool, Params: params, Line: h.step.Line})
	if err := h.run.engine.callable(&called); err != nil {
		return jsonv.Value{}, err
	}
	inner := h.frame.newHost(len(h.outcome.Steps)+1, &called)
	inner.caller, inner.connection = h, h.connection
	err := inner.execute(ctx)
	h.outcome.Steps = append(h.outcome.Steps, inner.outcome)
	return inner.output, err
}

// callable refuses a step that only a file may hold.
func (e *Engine) callable(s *step.Resolved) error {
	if s.Err != nil {
		return s.Err
	}
	if !slices.ContainsFunc(e.table.Tool(s.Tool).Defs, func(d *step.Def) bool { return d.Class == step.Core || d.Class == step.Debug }) {
		return fmt.Errorf("%s cannot be called: it is only a step of a file", s.Def.Name())
	}
	return nil
}
