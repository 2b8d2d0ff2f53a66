// Package runner runs sequences: one, or a selection. It owns variables, time
// budgets, connections, teardown and verdicts. It prints nothing, and whatever
// it returns has its secrets masked.
//
// Its API may change; the root package is the stable one.
package runner

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/internal/sys/devserver"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/suite"
)

// Options hold for everything that an [Engine] runs.
type Options struct {
	Dir       string // the sequences' root; default "sequences"
	StateDir  string // holds profiles; default ".seqtest"
	Artifacts string // default StateDir/artifacts

	Browser string // a name or path; by default one is found
	Headed  bool
	Connect string // a remote browser's debugging address
	NoReuse bool   // a new browser context for every sequence, never a wiped one
	SlowMo  time.Duration
	Trace   bool // take a picture after every step

	Settings *step.Settings // default step.DefaultSettings()
	Steps    []step.Def     // besides the built-in ones
}

// An Engine holds what runs share: the step table, browsers and HTTP connections.
type Engine struct {
	options   Options
	table     *step.Table
	pool      *browser.Pool
	servers   *devserver.Manager
	transport *http.Transport
	secrets   *secret.Masker // those from the environment, which every run masks
}

// New starts nothing yet. The engine must be closed.
func New(options Options) (*Engine, error) {
	options.Dir = cmp.Or(options.Dir, "sequences")
	options.StateDir = cmp.Or(options.StateDir, ".seqtest")
	options.Artifacts = cmp.Or(options.Artifacts, filepath.Join(options.StateDir, "artifacts"))
	if options.Settings == nil {
		options.Settings = new(step.DefaultSettings())
	}
	table, err := step.NewTable(append(builtin.Steps(*options.Settings), options.Steps...)...)
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, table: table, transport: newTransport(), secrets: secret.New()}
	e.pool = browser.NewPool(browser.Config{
		Path: options.Browser, Headed: options.Headed, Connect: options.Connect, NoReuse: options.NoReuse, ProfileDir: e.ProfileDir(""),
	})
	e.servers = devserver.NewManager(filepath.Join(options.StateDir, "logs"))
	return e, nil
}

// Options returns the engine's options, with the defaults filled in.
func (e *Engine) Options() Options { return e.options }

// Table returns the steps that the engine knows.
func (e *Engine) Table() *step.Table { return e.table }

// Browsers returns the engine's pool.
func (e *Engine) Browsers() *browser.Pool { return e.pool }

// Servers returns the dev servers that steps have started.
func (e *Engine) Servers() *devserver.Manager { return e.servers }

// ProfileDir returns the folder of a profile.
func (e *Engine) ProfileDir(name string) string {
	return filepath.Join(e.options.StateDir, "profiles", name)
}

// Load reads the tree of sequences.
func (e *Engine) Load() (*suite.Suite, error) {
	if info, err := os.Stat(e.options.Dir); err != nil {
		return nil, fmt.Errorf("cannot open the sequences folder %s: %w; name another with --dir, or make one with \"seqtest init\"", e.options.Dir, textfile.WithoutPath(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("the sequences folder %s is a file", e.options.Dir)
	}
	return suite.Load(os.DirFS(e.options.Dir), e.table)
}

// File returns a sequence's file as it is opened from the working directory, with forward slashes.
func (e *Engine) File(seq *suite.Sequence) string {
	switch {
	case seq.Path == "":
		return seq.Name
	case filepath.IsAbs(seq.Path):
		return filepath.ToSlash(seq.Path)
	}
	return filepath.ToSlash(filepath.Join(e.options.Dir, seq.Path))
}

// Close ends the engine's browsers and servers.
func (e *Engine) Close() {
	e.servers.StopAll()
	e.pool.Close()
	e.transport.CloseIdleConnections()
}
