// Package mcp serves the steps, and the tools that build and run
// sequences, over the Model Context Protocol. It decodes calls and words the
// replies; the rules are in the packages that it calls.
//
// To add a tool, build it with newTool or newActionTool and add it to
// Server.tools. To add a replay action, add it to replayTool.
package mcp

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/author/history"
	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/internal/author/library"
	"github.com/seqtest/seqtest/internal/author/repro"
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/mcp/runs"
	"github.com/seqtest/seqtest/runner"
)

//go:embed instructions.txt
var instructions string

// Options say how a server is set up. The zero value works.
type Options struct {
	Version    string
	WorkDir    string // where exported tests go; default the working directory
	GlobalDir  string // the user's own sequences; default none
	HistoryLog bool
	CoreTools  bool // serve only what making and running sequences needs
	// Notice is something that the agent must know, such as that there is no display.
	Notice string
}

// A Server holds one author's browsers, history, sequences and runs.
type Server struct {
	options Options
	engine  *runner.Engine
	session *runner.Session
	history *history.History
	library *library.Library
	runs    *runs.Registry
	parity  *runs.Parity
	issues  *issues.Store
	asker   func(*browser.Pool) (repro.Ask, error)
	cutOff  cutOffRecordings

	ctx      context.Context // ends with the server
	cancel   context.CancelCauseFunc
	watching sync.WaitGroup
}

var errShutdown = errors.New("the server is shutting down")

// New returns a server, which must be closed before its engine is. It changes the engine's settings.
func New(engine *runner.Engine, options Options) *Server {
	s := &Server{options: options, engine: engine, session: engine.NewSession(true), history: history.New(engine.Table(), ""), asker: repro.InWindow}
	if options.HistoryLog {
		s.history = history.New(engine.Table(), s.statePath("history.log"))
	}
	engine.NoteFailedReplays()
	settings := engine.Options().Settings // a call says how its suite runs
	s.session.Getenv = s.getenv
	s.parity = &runs.Parity{CI: *settings, Engine: engine, Session: s.session, Passwords: s.history.Passwords}
	if settings.WebServer != nil {
		s.parity.App = app.InBackground(app.NewCommand(settings))
	}
	settings.RunEachOnce()
	settings.Parallel = 0
	settings.Isolation = "context"
	s.issues = issues.NewStore(s.statePath("issues"))
	s.library = library.New(engine.Table(), library.Roots{Project: engine.Options().Dir, Global: options.GlobalDir, Issues: s.issues.ReproDir()})
	s.parity.EnvNames = s.library.EnvNames
	s.runs = runs.NewRegistry(s.parity, s.history.Next)
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	s.watching.Go(func() { _ = s.library.Watch(s.ctx) }) // lookups read the files anyway
	return s
}

func (s *Server) statePath(name string) string {
	return filepath.Join(s.engine.Options().StateDir, name)
}

func (s *Server) tools() []tool {
	return slices.Concat(s.afterAppStart(s.stepTools()...), s.scenarioTools(), s.afterAppStart(s.replayTool()), []tool{
		s.issuesTool(),
		s.serverTool(),
		s.batchTool(),
	})
}

// Serve answers calls until the client goes or ctx ends, neither of which is an error.
func (s *Server) Serve(ctx context.Context, transport sdk.Transport) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "seqtest", Version: s.options.Version},
		&sdk.ServerOptions{Instructions: strings.TrimSpace(instructions + "\n" + s.options.Notice + "\n" + WebServerNotice(&s.parity.CI))})
	s.addTools(server)
	defer context.AfterFunc(ctx, func() { s.cancel(errShutdown) })()
	if err := server.Run(ctx, transport); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Close cancels the runs, waits for their teardown and closes the connections and the app.
func (s *Server) Close() {
	s.cancel(errShutdown)
	s.runs.Close()
	s.session.Close()
	if s.parity.App != nil {
		s.parity.App.Close()
	}
	s.watching.Wait()
}
