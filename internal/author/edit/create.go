// Package edit makes sequence documents from recorded calls, and edits them.
// It changes nothing itself: each function returns a new document, in which the
// fields that it does not concern are as they were. Errors have codes.
package edit

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/author/history"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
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
	if header.StartURL == "" {
		header.StartURL = firstURL(steps)
	}
	doc := jsonv.NewObject().With("id", newID())
	for _, field := range [][2]string{
		{"name", header.Name}, {"description", header.Description}, {"expectedOutcome", header.ExpectedOutcome}, {"startUrl", header.StartURL},
	} {
		if field[1] != "" {
			doc = doc.With(field[0], jsonv.NewString(field[1]))
		}
	}
	built.Document = doc.With("commands", jsonv.NewArray(steps...)).With("createdAt", jsonv.NewInt(time.Now().UnixMilli()))
	built.hoist(table)
	return built, nil
}

func newID() jsonv.Value { return jsonv.NewString("seq-" + strings.ToLower(rand.Text()[:12])) }

// firstURL leaves out a URL with a token, since startUrl is not interpolated.
func firstURL(steps []jsonv.Value) string {
	for _, s := range steps {
		if params := s.Get("params"); s.Get("tool").Str() == "navigate" && params.Get("action").Str() == "goto" {
			if interp.HasToken(params.Get("url").Str()) {
				break
			}
			return params.Get("url").Str()
		}
	}
	return ""
}

// stepsOf turns calls into the steps that follow step number after.
func stepsOf(table *step.Table, calls []history.Entry, after int) ([]jsonv.Value, Built) {
	built := Built{Rewrites: []Rewrite{}, Warnings: []fault.Warning{}}
	var steps []jsonv.Value
	var known captures
	var secrets []string
	for i, call := range calls {
		params, rewrites := known.rewrite(table, call, after+i+1)
		steps, built.Rewrites = append(steps, newStep(call.Tool, params)), append(built.Rewrites, rewrites...)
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

func newStep(tool string, params jsonv.Value) jsonv.Value {
	return jsonv.NewObject().With("tool", jsonv.NewString(tool)).With("params", params)
}
