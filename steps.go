package seqtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// A StepFunc is a step written in Go. It gets the step's params, with tokens
// replaced, as encoding/json decodes them. Its result is converted as
// encoding/json does, and stored in the variable that the param saveAs names.
//
// An error or a panic fails the step. ctx ends at the step's time limit, and the
// step then fails whether or not the function returns. Sequences run at the same
// time, and so may call one function at the same time.
type StepFunc func(ctx context.Context, params map[string]any) (any, error)

type sessionKey struct{}

// SessionOf returns the session of the sequence that a [StepFunc] runs in, given its context, and otherwise nil.
// The steps that it makes are reported within the function's own, and share its time limit.
func SessionOf(ctx context.Context) *Session {
	s, _ := ctx.Value(sessionKey{}).(*Session)
	return s
}

func defineSteps(funcs map[string]StepFunc) ([]step.Def, error) {
	var defs []step.Def
	for _, name := range slices.Sorted(maps.Keys(funcs)) {
		if strings.TrimSpace(name) == "" || funcs[name] == nil {
			return nil, fmt.Errorf("Options.Steps[%q]: a step needs a name and a function", name)
		}
		defs = append(defs, step.Define(name, "", "A step written in Go.", funcs[name].run).With(step.InGo|step.Confined))
	}
	return defs, nil
}

func (f StepFunc) run(ctx context.Context, h step.Host, given jsonv.Value) (any, error) {
	saveAs := given.Get("saveAs")
	if !saveAs.IsZero() && saveAs.Kind() != jsonv.String {
		return nil, fmt.Errorf(`"saveAs" must be a string, not %s`, saveAs.Describe())
	}
	params := map[string]any{}
	if err := given.Without("saveAs").Decode(&params); err != nil {
		return nil, err
	}
	output, err := f.call(ctx, h, params)
	if err != nil {
		return nil, err
	}
	return output, h.Save(saveAs.Str(), output, "a step written in Go")
}

// call leaves the function behind if it outlasts ctx.
func (f StepFunc) call(ctx context.Context, h step.Host, params map[string]any) (output jsonv.Value, err error) {
	env, _ := h.State().Env.(*Env)
	s := &Session{code: &gobody.Code{T: env.t}, env: env}
	err = h.Drive(ctx, func(ctx context.Context, driver step.Driver) error {
		var returned any
		var failed error
		escape := s.code.Run(ctx, driver, "the Go function", func() { returned, failed = f(s.Context(), params) })
		switch {
		case escape != nil && errors.Is(escape.Err, gobody.ErrGoexit):
			return errors.New("the Go function ended its goroutine, as t.Fatal and t.Skip do; return an error instead")
		case escape != nil:
			return escape.Err
		case failed != nil:
			return failed
		}
		if output, failed = jsonv.Of(returned); failed != nil {
			return fmt.Errorf("the Go function's result is not JSON: %w", failed)
		}
		return nil
	})
	return output, err
}
