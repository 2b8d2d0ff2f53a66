package runner

import (
	"errors"
	"slices"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
)

// bind retargets, interpolates and checks the step's parameters.
func (h *host) bind() (step.Call, error) {
	f, table := h.frame, h.run.engine.table
	if f.driven && h.caller == nil {
		return h.bindLiteral()
	}
	params := h.step.Params
	written := params
	def := h.step.Def
	if def != nil {
		h.outcome.Summary, written = def.Summary(params), def.Interpolated(params)
	} else if !step.HasToken(params.Get("action").Str()) {
		return step.Call{}, h.step.Err
	}
	text, replaced := f.texts[plan.TextKey(h.number-1, h.step)]
	if replaced = replaced && !f.tearingDown && h.caller == nil; replaced {
		written = written.Without("text")
	}
	expanded, err := h.expand(f.urls.Params(written, h.step.Keys(param.URL)))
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
	if def != nil && !def.ShowsTokens {
		h.outcome.Summary = def.Summary(expanded)
	}
	call, err := table.Bind(h.step.Tool, expanded, f.patience())
	if err != nil {
		return call, err
	}
	flaws := table.ValueFlaws(call.Def, expanded)
	if h.caller == nil { // a script's text is data
		flaws = slices.Concat(call.Def.TextFlaws(written), call.Def.BareVariableFlaws(written, h.isVariable), flaws)
	}
	return call, h.refuse(flaws)
}

// bindLiteral checks the parameters of a step that Go code has made.
func (h *host) bindLiteral() (step.Call, error) {
	table := h.run.engine.table
	if def := h.step.Def; def != nil {
		h.outcome.Summary = def.Summary(h.step.Params)
	}
	call, err := table.BindLiteral(h.step, h.frame.patience())
	if err != nil {
		return call, err
	}
	return call, h.refuse(table.ValueFlaws(call.Def, h.step.Params))
}

func (h *host) refuse(flaws []step.Flaw) error {
	for _, flaw := range flaws {
		if err := h.Enforce(h.Rules().RefuseIgnored, fault.Coded(fault.InvalidParameter, "%w", flaw)); err != nil {
			return err
		}
	}
	return nil
}

func (h *host) isVariable(name string) bool {
	_, set := h.frame.vars.Get(name)
	return set || h.run.engine.table.Saves(h.frame.seq, name)
}

func (r *run) scope(vars *interp.Store, args jsonv.Value) interp.Scope {
	return interp.Scope{Vars: vars, Args: args, Timestamp: r.began.UnixMilli(), Unique: r.unique, Env: r.env}
}

func (h *host) expand(params jsonv.Value) (jsonv.Value, error) {
	r := h.run
	scope := r.scope(h.frame.vars, h.frame.args)
	if h.caller != nil {
		return interp.ExpandEnv(params, r.env)
	}
	if def := h.step.Def; def != nil && def.MayBeMissing != nil {
		params = scope.NullIfMissing(params, def.MayBeMissing(params))
	}
	expanded, err := scope.Expand(params)
	if token, ok := errors.AsType[*interp.TokenError](err); ok {
		return expanded, fault.From(err).With("from", r.origin(token.Variable))
	}
	return expanded, err
}
