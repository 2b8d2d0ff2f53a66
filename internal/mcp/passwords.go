package mcp

import (
	"context"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/runner"
)

// noteTyping tells the history what became of the text that a call spelt out to be
// typed. It returns the variable that stands for it if it is a password, and whether
// the call failed before that could be known.
func (s *Server) noteTyping(ctx context.Context, call *step.Resolved, called runner.CallResult) (variable string, doubtful bool) {
	text := call.Params.Get("text").Str()
	switch {
	case !call.Is(step.Types) || text == "":
	case slices.Contains(called.Passwords, text):
		variable = s.history.AddPassword(text, s.fieldName(ctx, called.Connection, call.Params.Get("selector").Str()))
		s.history.Reached(text)
	case called.Failure != nil:
		doubtful = !interp.WholeToken(text)
	case len(called.Passwords) == 0:
		s.history.Reached(text)
	}
	return variable, doubtful
}

// fieldName returns the name or id of a field, or "" if it has neither or has gone.
func (s *Server) fieldName(ctx context.Context, connection, selector string) string {
	page, pageErr := s.session.Page(connection)
	sel, err := browser.ParseSelector(selector)
	if err != nil || pageErr != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, attribute := range []string{"name", "id"} {
		if probe, err := page.Probe(ctx, sel, browser.Question{Name: "attribute", Attribute: attribute}); err == nil && probe.Value.Str() != "" {
			return probe.Value.Str()
		}
	}
	return ""
}
