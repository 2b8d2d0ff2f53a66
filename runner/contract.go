package runner

import (
	"context"
	"net/http"
	"slices"

	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step"
)

// watchContract has the run's exchanges checked against the app's OpenAPI document, if there is one.
func (r *run) watchContract(ctx context.Context) (err error) {
	if user := r.auth.user; user != nil {
		r.document = user.document
	} else if r.engine.documents != nil && r.guarded() {
		app := contract.App{Resolve: r.top.resolveURL, Client: func() *http.Client {
			aside := r.session.newRun(nil, nil, RunOptions{BaseURL: r.settings.BaseURL, app: r.options.app}) // it is no request of the sequence's
			aside.gate = r.gate
			return aside.top.newHost(1, &step.Resolved{}).HTTP()
		}}
		if r.options.signIns != nil && !r.options.OwnApp {
			app.Suite = r.options.signIns
		}
		r.document, err = r.engine.documents.For(ctx, app)
	}
	if r.document != nil {
		r.contract = contract.NewWatch(r.document, r.secrets, r.top.openingHost().contractStep())
	}
	return err
}

func (h *host) contractStep() *contract.Step {
	s := &contract.Step{Origins: h.appOrigins, Allow: h.run.settings.Allow.OpenAPI, Place: h.placeLater(), Warn: h.Warn}
	for f := h.frame; f != nil; f = f.parent {
		s.Allow = slices.Concat(s.Allow, f.seq.Allow.OpenAPI)
	}
	if !h.run.top.driven {
		s.File = h.run.top.file
	}
	if h.frame.inTeardown() {
		s.Place = func(err error) error {
			return &placedError{file: h.file, line: h.step.Line, summary: "in teardown, " + h.outcome.Summary, err: err}
		}
	}
	return s
}

// judgeContract returns the run's error, given that so far. A mismatch in teardown counts, unlike its failures.
func (r *run) judgeContract(ctx context.Context, err error) error {
	if r.contract == nil {
		return err
	}
	if err == nil {
		r.contract.Await(ctx, r.settings.ExpectTimeout)
	}
	switch found := r.contract.Failure(err == nil); {
	case found == nil:
		return err
	case err == nil:
		return found
	case r.failed.Load() || ctx.Err() != nil || fault.KindOf(err) == fault.Infrastructure:
		return withDetail(err, "also", r.top.failure(found).String())
	default:
		return withDetail(found, "then", r.top.failure(err).String())
	}
}

func (r *run) endContract(ctx context.Context, err error) error {
	if err = r.judgeContract(ctx, err); r.contract != nil {
		r.outcome.OpenAPI = coverage.Join(r.contract.End(), r.outcome.OpenAPI)
	}
	return err
}
