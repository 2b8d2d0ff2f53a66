// Package edit makes sequence documents from recorded calls, and edits them.
// It changes nothing itself: each function returns a new document, in which the
// fields that it does not concern are as they were. Errors have codes.
package edit

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/author/history"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

// A Built is a new document, and what its author should know about it.
type Built struct {
	Document jsonv.Value
	Rewrites []Rewrite
	Warnings []fault.Warning
}

// A Header is what an author says about a new sequence.
type Header struct{ Name, Description, ExpectedOutcome, StartURL string }

// Create builds a sequence of calls, in their order.
func Create(table *step.Table, header Header, calls []history.Entry) (Built, error) {
	if strings.TrimSpace(header.Name) == "" {
		return Built{}, fault.Coded(fault.InvalidParameter, `"name" may not be empty`)
	}
	steps, built := stepsOf(table, calls, 0)
	ruleSet := built.ruleSetFor(table, steps)
	built.Document = format.File{
		Rules:           ruleSet,
		ID:              newID(),
		Name:            header.Name,
		Description:     header.Description,
		ExpectedOutcome: header.ExpectedOutcome,
		StartURL:        cmp.Or(header.StartURL, firstURL(table, steps)),
		Commands:        steps,
		CreatedAt:       float64(time.Now().UnixMilli()),
	}.Document()
	built.hoist(table)
	return built, nil
}

func newID() string { return "seq-" + strings.ToLower(rand.Text()[:12]) }

// firstURL leaves out a URL with a token, since startUrl is not interpolated.
func firstURL(table *step.Table, steps []format.Command) string {
	for _, s := range steps {
		if call := table.ResolveCall(s.Tool, s.Params); call.Is(step.Loads) {
			if interp.HasToken(call.Text(param.URL)) {
				break
			}
			return call.Text(param.URL)
		}
	}
	return ""
}

// stepsOf turns calls into the steps that follow step number after.
func stepsOf(table *step.Table, calls []history.Entry, after int) ([]format.Command, Built) {
	built := Built{Rewrites: []Rewrite{}, Warnings: []fault.Warning{}}
	var steps []format.Command
	var known captures
	var secrets []string
	for i, call := range calls {
		params, rewrites := known.rewrite(table, call, after+i+1)
		params = built.dropUnused(table, after+i+1, call.Tool, params)
		steps = append(steps, format.Command{Tool: call.Tool, Params: params})
		built.Rewrites = append(built.Rewrites, rewrites...)
		for _, saved := range call.Saved.Members() {
			known = known.with(saved.Key, saved.Value)
		}
		if call.Error != "" {
			built.warn("FAILED_CALL", "step %d is call %d, which failed when it was made", after+i+1, call.Index)
		}
		params.EachString(func(text string) {
			for _, token := range interp.Tokens(text) {
				if token.Kind == interp.Env && !slices.Contains(secrets, token.Name) {
					secrets = append(secrets, token.Name)
				}
			}
		})
	}
	if secrets != nil {
		built.warn("NEEDS_ENVIRONMENT", "a run needs these environment variables: %s", strings.Join(secrets, ", "))
	}
	return steps, built
}
