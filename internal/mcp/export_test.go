package mcp

import (
	"github.com/seqtest/seqtest/internal/author/repro"
	"github.com/seqtest/seqtest/internal/browser"
)

// AskWith puts a stand-in in place of the person who resolves issues.
func (s *Server) AskWith(ask repro.Ask) {
	s.asker = func(*browser.Pool) (repro.Ask, error) { return ask, nil }
}
