package mcp

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/runner"
)

const secretNameParam = "secretName"

// getenv lets a call use the token that a reply or a sequence has for a secret of this session.
func (s *Server) getenv(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return s.history.Password(name)
}

// nameSecret gives the text of a typing call the variable that the call asks for.
// It returns the parameters to record, in which the text's token says as much.
func (s *Server) nameSecret(tool string, params jsonv.Value) (jsonv.Value, error) {
	name, text := params.Get(secretNameParam).Str(), params.Get("text").Str()
	if name == "" || !secret.Telling(text) || interp.HasToken(text) || !s.engine.Table().ResolveCall(tool, params).Is(step.Types) {
		return params, nil
	}
	return params.Without(secretNameParam), s.history.NamePassword(text, name)
}

// noteTyping tells the history what became of the text that a call spelt out to be
// typed. It returns the variable that stands for it if it is a password, and whether
// the call failed before that could be known.
func (s *Server) noteTyping(ctx context.Context, call *step.Resolved, called runner.CallResult) (variable string, doubtful bool) {
	text := call.Params.Get("text").Str()
	switch {
	case !call.Is(step.Types) || text == "":
	case slices.Contains(called.Passwords, text):
		variable = s.history.AddPassword(text, s.fieldPurpose(ctx, called.Connection, call.Params.Get("selector").Str()))
		s.history.Reached(text)
	case called.Failure != nil:
		doubtful = !interp.WholeToken(text)
	case len(called.Passwords) == 0:
		s.history.Reached(text)
	}
	return variable, doubtful
}

// fieldPurpose returns the label or purpose of a field, or "" if it has gone.
func (s *Server) fieldPurpose(ctx context.Context, connection, selector string) string {
	page, err := s.session.Page(connection)
	var sel browser.Selector
	if err == nil && selector != "" {
		sel, err = browser.ParseSelector(selector)
	}
	if err != nil || page.Paused() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	words, _ := page.Purpose(ctx, sel) // the variable has a default name
	return words
}

// refuseSecret keeps a secret out of a field that is saved, and in which no token is replaced.
func (s *Server) refuseSecret(field, text string) error {
	if hidden := s.history.Hide(text); hidden != text {
		return fault.Coded(fault.InvalidParameter, "%q would save a secret, and takes no token; put %q in a step instead", field, hidden)
	}
	return nil
}
