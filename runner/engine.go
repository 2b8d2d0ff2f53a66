// Package runner runs sequences: one, or a selection. It owns variables, time
// budgets, connections, teardown and verdicts. It prints nothing. Secrets are
// masked in every outcome, and whatever it returns unmasked says so.
package runner

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/share"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/artifact"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/internal/sys/devserver"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/suite"
)

// Options hold for everything that an [Engine] runs. A zero field leaves the choice to Settings.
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

	Settings *config.Config  // all of seqtest's options; by default each has its default
	Steps    []step.Def      // besides the built-in ones
	OpenAPI  contract.Loader // reads the document that Settings may name
	Shared   *share.Call     // under go test, what the engines of the process have in common
}

// An Engine holds what runs share: the step table, browsers and HTTP connections.
type Engine struct {
	options   Options
	table     *step.Table
	pool      *browser.Pool
	servers   *devserver.Manager
	evidence  artifact.Store
	transport http.RoundTripper
	documents *contract.Documents      // nil without an OpenAPI document
	releases  []func()                 // of the pool, the transport and the evidence
	secrets   *secret.Masker           // those from the environment, which every run masks
	compiled  atomic.Pointer[plan.Set] // of the latest tree
}

// New starts nothing yet. The engine must be closed.
func New(options Options) (*Engine, error) {
	if options.Settings == nil {
		options.Settings = config.Default()
	}
	c := options.Settings
	options.Dir = cmp.Or(options.Dir, c.Dir, config.DefaultDir)
	options.StateDir = cmp.Or(options.StateDir, config.StateDir)
	options.Artifacts = cmp.Or(options.Artifacts, c.Artifacts, config.ArtifactsIn(options.StateDir))
	options.Browser = cmp.Or(options.Browser, c.Browser)
	options.Headed = options.Headed || c.Headed
	options.Connect = cmp.Or(options.Connect, c.Connect)
	options.NoReuse = options.NoReuse || c.Isolation == "fresh"
	options.SlowMo = cmp.Or(options.SlowMo, c.SlowMo)
	options.Trace = options.Trace || c.Trace
	table, err := builtin.Table(c, options.Steps...)
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, table: table, secrets: secret.New()}
	e.learnSettings()
	if e.documents, err = contract.Open(c.OpenAPI, options.OpenAPI); err != nil {
		return nil, err
	}
	pool, releasePool := options.Shared.Browsers(browser.Config{
		Path: options.Browser, Headed: options.Headed, Connect: options.Connect, NoReuse: options.NoReuse, ProfileDir: e.ProfileDir(""),
		AnyCertificate: c.IgnoreHTTPSErrors,
	})
	transport, releaseTransport := options.Shared.Transport(c.IgnoreHTTPSErrors)
	e.pool = pool
	e.transport = transport
	e.releases = []func(){releasePool, releaseTransport}
	e.openEvidence()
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

// Load reads the tree of sequences. From then on the values of its {{env:}} tokens are masked.
func (e *Engine) Load() (*suite.Suite, error) {
	if info, err := os.Stat(e.options.Dir); err != nil {
		return nil, fmt.Errorf("cannot open the sequences folder %s: %w; name another with --dir, or make one with \"seqtest init\"", e.options.Dir, textfile.WithoutPath(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("the sequences folder %s is a file", e.options.Dir)
	}
	tree, err := suite.Load(os.DirFS(e.options.Dir), e.table)
	if err == nil {
		e.plans(tree)
	}
	return tree, err
}

// plans returns the programs of a tree, and learns its secrets. Those of the latest are kept, so that selecting and running share them.
func (e *Engine) plans(tree *suite.Suite) *plan.Set {
	plans := e.compiled.Load()
	if plans == nil || plans.Tree != tree {
		e.learnTree(tree)
		plans = plan.New(tree, e.table)
		e.compiled.Store(plans)
	}
	return plans
}

// NeedsBrowser reports whether a run of seq is known to use the shared browser.
// One with a profile may use none but its own.
func (e *Engine) NeedsBrowser(tree *suite.Suite, seq *suite.Sequence) bool {
	return e.plans(tree).Program(seq).SharesBrowser
}

// File returns a sequence's file as it is opened from the working directory, with forward slashes.
func (e *Engine) File(seq *suite.Sequence) string {
	switch {
	case seq.GoTest != nil:
		return seq.GoTest.File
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
	for _, release := range e.releases {
		release()
	}
}
