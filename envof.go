package seqtest

import "context"

type envKey struct{}

// EnvOf returns the Env of the running sequence, given the context of a [StepFunc] or of a request
// to the handler under test. Otherwise it returns nil.
//
// Middleware around an [Options.Handler], which all sequences share, can so log to the right one:
//
//	logger := seqtest.EnvOf(r.Context()).Logger
func EnvOf(ctx context.Context) *Env {
	if s := SessionOf(ctx); s != nil {
		return s.env
	}
	env, _ := ctx.Value(envKey{}).(*Env)
	return env
}

// into returns a context in which [EnvOf] finds e.
func (e *Env) into(ctx context.Context) context.Context { return context.WithValue(ctx, envKey{}, e) }
