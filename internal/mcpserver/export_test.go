package mcpserver

import (
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/repro"
)

// AskWith puts a stand-in in place of the person who resolves issues.
func (s *Server) AskWith(ask repro.Ask) {
	s.asker = func(*browser.Pool) (repro.Ask, error) { return ask, nil }
}
