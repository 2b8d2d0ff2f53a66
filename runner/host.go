package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/interp"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A host carries out one step, and is that step's [step.Host].
type host struct {
	run    *run
	frame  *frame
	number int
	step   suite.Step
	caller *host                                      // the step whose script made this call
	watch  func(context.Context, *browser.Page) error // of the pages that its own calls use

	def        *step.Def
	connection string        // as the step names it, or ""
	page       *browser.Page // the one that it used
	waits      bool          // it used the browser or the network
	label      string        // of the nested pass under way
	passwords  []string
	heedPauses func() // set while its page may not stop
	output     jsonv.Value
	outcome    result.Step
}

func (f *frame) newHost(number int, s suite.Step) *host {
	return &host{run: f.run, frame: f, number: number, step: s, outcome: result.Step{
		Number: number, File: f.file, Line: s.Line, Tool: s.Tool, Action: s.Params.Get("action").Str(), Summary: s.Tool,
	}}
}

// execute runs the step and fills in its outcome.
func (h *host) execute(ctx context.Context) error {
	began := time.Now()
	err := h.attempt(ctx)
	if h.heedPauses != nil {
		h.heedPauses()
	}
	if !h.frame.inTeardown() && h.caller == nil {
		err = cmp.Or(h.run.watch(), err)
	}
	out := &h.outcome
	out.StartMs, out.DurationMs = result.MillisOf(began.Sub(h.run.began)), result.MillisOf(time.Since(began))
	if len(out.Steps) == 0 && (h.waits || h.step.Tool == "wait") {
		h.run.waited(began)
	}
	h.run.session.learnCredentials()
	h.learnShownCookies(ctx)
	if !h.output.IsZero() {
		// A large body is cut now, to keep memory flat; the margin lets a secret that is learnt later be masked whole.
		out.Output = clip(h.run.secrets.Mask(h.output.String()), 4*maxOutput)
	}
	if h.page != nil {
		out.Notes = append(out.Notes, h.page.TakeRemarks()...)
		h.trace(ctx)
	}
	switch {
	case err != nil:
		out.Status = result.StepFailed
		return h.classify(ctx, h.explain(ctx, err))
	case h.def.Class == step.NoOp:
		out.Status = result.StepIgnored
	default:
		out.Status = result.StepOK
	}
	return nil
}

func (h *host) attempt(ctx context.Context) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fault.New("the step panicked: %v", p).With("stack", string(debug.Stack()))
		}
	}()
	call, err := h.bind()
	if err != nil {
		return err
	}
	h.def, h.connection = call.Def, cmp.Or(call.Connection, h.connection)
	if !call.Def.Unbounded {
		var cancel context.CancelFunc
		ctx, cancel = h.Bound(ctx)
		defer cancel()
	}
	if ctx.Err() == nil && !h.tamperWithStep() {
		h.output, err = call.Run(ctx, h)
	}
	cause := context.Cause(ctx)
	switch _, nested := errors.AsType[*placedError](err); {
	case cause == nil || nested:
		return err
	case err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return cause
	case !errors.Is(err, cause) && !slices.ContainsFunc(fault.From(err).Details, func(d result.Detail) bool { return strings.Contains(d.Text, cause.Error()) }):
		return fault.From(err).With("limit", cause.Error())
	}
	return err
}

// bind retargets, interpolates and checks the step's parameters.
func (h *host) bind() (step.Call, error) {
	f, table := h.frame, h.run.engine.table
	params := h.step.Params
	written := params
	def, err := table.Lookup(h.step.Tool, params)
	if err == nil {
		h.outcome.Summary, written = def.Summary(params), def.Interpolated(params)
	} else if !step.HasToken(params.Get("action").Str()) {
		return step.Call{}, err
	}
	text, replaced := f.texts[textKey(h.number-1, h.step)]
	if replaced = replaced && !f.tearingDown && h.caller == nil; replaced {
		written = written.Without("text")
	}
	expanded, err := h.expand(f.urls.Params(written))
	if err != nil {
		return step.Call{}, err
	}
	for _, m := range params.Members() {
		if _, ok := written.Lookup(m.Key); !ok {
			expanded = expanded.With(m.Key, m.Value)
		}
	}
	if replaced {
		expanded = expanded.With("text", jsonv.NewString(text))
	}
	if def != nil && h.step.Tool != "assert" { // an assertion reads best by what it looks at
		h.outcome.Summary = def.Summary(expanded)
	}
	return table.Bind(h.step.Tool, expanded)
}

func (h *host) expand(params jsonv.Value) (jsonv.Value, error) {
	r := h.run
	scope := interp.Scope{Vars: h.frame.vars, Args: h.frame.args, Timestamp: r.began.UnixMilli(), Unique: r.unique, Env: r.env}
	if h.caller != nil {
		return expandEnv(params, r.env)
	}
	if left := params.Get("left"); h.step.Tool == "assert" && params.Get("operator").Str() == "notExists" && interp.WholeToken(left.Str()) {
		_, err := scope.Expand(left)
		if missing, ok := errors.AsType[*interp.TokenError](err); ok && missing.MissingKey {
			params = params.With("left", jsonv.NewNull())
		}
	}
	expanded, err := scope.Expand(params)
	if token, ok := errors.AsType[*interp.TokenError](err); ok {
		return expanded, fault.From(err).With("from", r.origin(token.Variable))
	}
	return expanded, err
}

// expandEnv replaces only {{env:}} tokens: a script's other text is data.
func expandEnv(params jsonv.Value, env func(string) (string, error)) (jsonv.Value, error) {
	return params.MapStrings(func(s jsonv.Value) (jsonv.Value, error) {
		var b strings.Builder
		rest := s.Str()
		for _, token := range interp.Tokens(rest) {
			if token.Kind != interp.Env {
				continue
			}
			value, err := env(token.Name)
			if err != nil {
				return s, err
			}
			var before string
			before, rest, _ = strings.Cut(rest, token.Text)
			b.WriteString(before + value)
		}
		return jsonv.NewString(b.String() + rest), nil
	})
}

// explain adds what the step's page can say about a failure.
func (h *host) explain(ctx context.Context, err error) error {
	if _, nested := errors.AsType[*placedError](err); nested || h.page == nil {
		return err
	}
	if slices.ContainsFunc(fault.From(err).Details, func(d result.Detail) bool { return d.Label == "page" }) {
		return err
	}
	if _, ranOut := errors.AsType[*limitError](err); ranOut {
		err = fault.From(err).With("why", h.page.Holdup(context.WithoutCancel(ctx)))
	}
	return fault.From(h.addNearMisses(ctx, err)).With("paused", h.pausedAt()).With("page", h.page.URL()).With("pending", strings.Join(h.page.Unsettled(), "\n"))
}

// place gives err the step's position or, if a nested step failed, adds this one to its path.
func (h *host) place(err error) error {
	inner, nested := errors.AsType[*placedError](err)
	if !nested {
		return &placedError{file: h.frame.file, line: h.step.Line, path: []int{h.number}, summary: h.outcome.Summary, err: err}
	}
	outer := *inner
	outer.path = append([]int{h.number}, inner.path...)
	caller := fmt.Sprintf("%s:%d: %s", h.frame.file, h.step.Line, h.outcome.Summary)
	if h.label != "" {
		caller += ", " + h.label
	}
	if len(inner.callers) == 0 || inner.callers[len(inner.callers)-1] != caller {
		outer.callers = append(slices.Clone(inner.callers), caller)
	}
	return &outer
}

func (h *host) Settings() *step.Settings  { return h.run.settings }
func (h *host) Sequence() *suite.Sequence { return h.frame.seq }
func (h *host) Secrets() *secret.Masker   { return h.run.secrets }
func (h *host) Vars() *interp.Store       { return h.frame.vars }
func (h *host) Args() jsonv.Value         { return h.frame.args }

func (h *host) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return h.frame.bound(ctx)
}

func (h *host) Password(text string) {
	h.passwords = append(h.passwords, text)
	h.run.session.secrets.Add(text)
}

func (h *host) Note(format string, args ...any) {
	h.outcome.Notes = append(h.outcome.Notes, fmt.Sprintf(format, args...))
}

func (h *host) Warn(format string, args ...any) {
	if h.frame.seq == nil {
		h.Note(format, args...)
		return
	}
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	h.run.outcome.Warnings = append(h.run.outcome.Warnings, fmt.Sprintf("%s:%d: %s", h.frame.file, h.step.Line, fmt.Sprintf(format, args...)))
}

func (h *host) Save(name string, value jsonv.Value, origin string) error {
	if name == "" {
		return nil
	}
	if err := interp.ValidName(name); err != nil {
		return err
	}
	h.frame.vars.Set(name, value)
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	if h.run.origins[name] = origin; h.frame.seq != nil {
		h.run.origins[name] = fmt.Sprintf("%s:%d: %s", h.frame.file, h.step.Line, origin)
	}
	return nil
}

func (h *host) Origin(param string) string {
	for _, token := range interp.Tokens(h.step.Params.Get(param).Str()) {
		if token.Kind == interp.Var {
			return h.run.origin(token.Name)
		}
	}
	return ""
}

func (r *run) origin(variable string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.origins[variable]
}

func (h *host) AtEnd(check func(context.Context) error) {
	if h.frame.inTeardown() { // which has no say in the verdict
		return
	}
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	h.run.checks = append(h.run.checks, func(ctx context.Context) error {
		if err := check(ctx); err != nil {
			return &placedError{file: h.frame.file, line: h.step.Line, summary: h.outcome.Summary, err: err}
		}
		return nil
	})
}

func (h *host) Kept(key any, create func() any) any {
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	if _, ok := h.run.kept[key]; !ok {
		h.run.kept[key] = create()
	}
	return h.run.kept[key]
}
