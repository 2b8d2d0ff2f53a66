package runner

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/browser/credential"
	"github.com/seqtest/seqtest/internal/browser/emulation"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/journal"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/timelimit"
	"github.com/seqtest/seqtest/internal/tabs"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A run is one run of one sequence, the sequences that it calls included.
// A session's live calls share one that never ends.
type run struct {
	engine   *Engine
	session  *Session
	plans    *plan.Set
	options  RunOptions
	settings *config.Config // the engine's, with the options that replace them
	state    step.State
	top      *frame
	owner    tabs.Owner

	began       time.Time
	unique      string
	secrets     *secret.Masker
	clock       timelimit.Clock
	reached     atomic.Bool // the app has answered once
	waiting     atomic.Int64
	named       atomic.Int64  // how many names Go code has been given
	failed      atomic.Bool   // set for teardown
	artifactDir func() string // claims it when first called
	auth        authState
	credentials atomic.Pointer[credential.Set]
	gate        *credential.Gate
	trail       trail
	guards      guards
	runaway     runaway
	document    contract.Document
	contract    *contract.Watch // nil without a document
	journal     *journal.Journal
	opening     result.Step

	earlyCookies storage.EarlyCookies // for its own page, until that opens

	mu         sync.Mutex
	outcome    *result.Sequence
	cause      error // of its failure, once it has ended
	teardown   []*result.Failure
	excused    []excused
	excusedIn  map[*step.Resolved]*host
	origins    map[string]string // where each variable was set
	caveats    []string          // what a failure repeats of earlier steps' notes
	cleanups   []func()
	checks     []func(context.Context) error
	deferred   []deferred     // teardown that Go code has added
	logsLate   bool           // its pages log requests and sockets, for a step that no plan showed
	home       *tabs.Instance // the one in which plain tabs open
	made       []*browser.Instance
	uses       []*use
	ownName    string // the run's connection, which is opened when first needed
	ownOpened  bool
	cleaningUp bool // its own steps have passed
}

func (s *Session) newRun(plans *plan.Set, seq *suite.Sequence, o RunOptions) *run {
	if o.Getenv == nil {
		o.Getenv = s.Getenv
	}
	s = s.viewFor(o)
	e := s.engine
	o.StartFrom = cmp.Or(o.StartFrom, 1)
	r := &run{
		engine: e, session: s, plans: plans, options: o, settings: o.over(*e.options.Settings),
		began: time.Now(), unique: interp.NewUnique(), secrets: s.secrets.Child(),
		outcome: &result.Sequence{}, origins: map[string]string{}, excusedIn: map[*step.Resolved]*host{},
	}
	r.state = step.State{Table: e.table, Servers: e.servers, Env: o.app.Value, Jar: storage.NewJar(), Scenario: cmp.Or(o.Scenario, step.NewScenario())}
	r.artifactDir = sync.OnceValue(r.claimArtifactDir)
	r.guards.Secrets = r.secrets
	r.journal = cmp.Or(o.app.Journal, journal.New())
	r.journal.SetOrigin(browser.WebOrigin(r.settings.BaseURL))
	r.top = &frame{
		run: r, seq: seq, vars: interp.NewStore(), stepTimeout: r.settings.StepTimeout, teardownTimeout: r.settings.TeardownTimeout,
	}
	appURL := r.settings.BaseURL
	if seq != nil {
		appURL = cmp.Or(appURL, seq.StartURL)
		r.top.file = e.File(seq)
		r.top.driven = seq.GoTest != nil
		r.outcome = e.identify(seq)
	}
	r.findGate(appURL)
	r.findCredentials(appURL)
	r.takeDeprecated()
	return r
}

func (e *Engine) identify(seq *suite.Sequence) *result.Sequence {
	return &result.Sequence{Name: seq.Name, Path: seq.Path, File: e.File(seq), Tags: seq.Tags, Case: seq.Case.Name}
}

// Run runs a sequence of tree to its end, teardown included, whatever becomes of ctx.
func (s *Session) Run(ctx context.Context, tree *suite.Suite, seq *suite.Sequence, o RunOptions) *result.Sequence {
	o.evidence = s.engine.evidence.Lease()
	defer o.evidence.End()
	if o.App != nil {
		return s.engine.newJobs(tree, s, o, s.engine.options.Settings).RunOnce(ctx, seq, o.App)
	}
	return s.newRun(s.engine.plans(tree), seq, o).execute(ctx)
}

func (r *run) execute(ctx context.Context) *result.Sequence {
	seq := r.top.seq
	for _, w := range seq.Warnings {
		r.outcome.Warnings = append(r.outcome.Warnings, fmt.Sprintf("%s:%d: %s", r.top.file, w.Line, w.Message))
	}
	if err := r.top.checkLoaded(); err != nil {
		r.outcome.Unloadable = true
		return r.conclude(err)
	}
	r.session.tabs.Prune()
	started, err := r.runMain(ctx)
	r.session.learnCredentials()
	if started {
		err = r.judgeContract(ctx, r.endGuards(ctx, err))
	}
	r.guards.watcher.Stop()
	if saboteur := r.options.saboteur; saboteur != nil {
		saboteur.End(ctx)
	}
	if err != nil {
		r.collectEvidence(ctx)
	}
	r.journal.EndSteps()
	if started {
		r.failed.Store(err != nil)
		r.outcome.Teardown = r.top.runTeardown(ctx)
		err = cmp.Or(err, r.runaway.err)
	}
	err = r.endContract(ctx, err)
	r.endJournal(ctx)
	r.clearSharedTab()
	r.release()
	if r.options.Ended != nil {
		r.options.Ended(r.secrets.Value(r.top.vars.Snapshot()))
	}
	if err == nil { // teardown's failures never count, but a cancelled run never passes
		err = context.Cause(ctx)
	}
	return r.conclude(err)
}

// runMain does all that comes before teardown, and reports whether step 1 was reached.
func (r *run) runMain(ctx context.Context) (started bool, err error) {
	f, o := r.top, r.options
	f.program = r.plans.Program(f.seq)
	r.state.Pictures = capture.NewAlbum(f.program.MayLearnSecrets())
	endOpening := sync.OnceFunc(func() { r.endOpening(err) })
	defer endOpening()
	given, err := resolve(f.program, &o, r.settings)
	if err != nil {
		return false, err
	}
	if err := r.preflight(); err != nil {
		return false, err
	}
	if err := r.prepareTop(given); err != nil {
		return false, err
	}
	if err := r.checkIncludes(f.program, f.args, 0); err != nil {
		return false, err
	}
	if err := r.watchContract(ctx); err != nil {
		return false, err
	}
	if err := r.signIn(ctx); err != nil {
		return false, err
	}
	ctx, cancel := r.clock.Limit(ctx, "total timeout", r.settings.TotalTimeout)
	defer cancel()
	if err := cmp.Or(f.open(ctx, o.StartFrom), r.watch()); err != nil {
		return false, cmp.Or(r.watch(), err)
	}
	if err := f.guardOpening(ctx); err != nil {
		return true, err
	}
	endOpening()
	if o.worker != nil {
		o.worker.Underway()
	}
	if f.driven {
		r.outcome.Steps, err = r.runGoTest(ctx)
	} else {
		r.outcome.Steps, err = f.runSteps(ctx, o.StartFrom)
	}
	if err == nil {
		err = r.runCleanups(ctx)
	}
	if err != nil {
		return true, err
	}
	for _, check := range r.checks {
		if err := check(ctx); err != nil {
			return true, err
		}
	}
	if err := cmp.Or(f.checkPages(ctx, r.settings.RequireSockets, r.settings.Strict), r.watch(), context.Cause(ctx)); err != nil {
		return true, err
	}
	return true, r.captureAuth(ctx)
}

func (r *run) watch() error {
	if r.options.Watch == nil {
		return nil
	}
	return r.options.Watch()
}

func (r *run) prepareTop(given resolved) error {
	f, o := r.top, r.options
	for _, m := range o.Presets.Members() {
		f.vars.Set(m.Key, m.Value)
	}
	f.applyVariables(r.settings.Vars)
	f.args = given.args
	if err := r.expandCase(); err != nil {
		return err
	}
	f.mapping = given.mapping
	f.retargetTo(given.urls)
	f.startURL = cmp.Or(o.StartURL, f.urls.URL(f.seq.StartURL))
	f.connection = r.chooseConnection()
	r.ownName = f.connection
	r.session.tabs.ReplaceLeftovers(append([]string{r.ownName}, f.program.Connections...))
	if o.saboteur == nil {
		return nil
	}
	return o.saboteur.Begin(harness.Run{
		Program: f.program, File: f.file, Settings: r.settings, URLs: f.urls,
		Unique: r.unique, Timestamp: r.began.UnixMilli(), Secrets: r.secrets,
	})
}

// chooseConnection names the connection that bare steps use.
func (r *run) chooseConnection() string {
	f, chosen := r.top, suite.NormalizeReference(r.options.Connection)
	launch := f.program.Launch
	if launch == nil {
		recorded := f.mapping[suite.NormalizeReference(f.seq.RecordedConnection)]
		if name := cmp.Or(chosen, recorded); name != "" {
			return name
		}
		if f.driven {
			return r.session.tabs.Reserve(format.GoTestTab, nil, &r.owner)
		}
		return r.session.tabs.Reserve(suite.NormalizeReference(f.seq.Name), f.program.Connections, &r.owner)
	}
	name := launchName(launch.Text(param.Connection))
	if chosen != "" && len(f.program.Connections) <= 1 && f.mapping[name] == "" {
		f.mapping[name] = chosen
	}
	return cmp.Or(chosen, f.rebind(name))
}

// release closes what the run owns.
func (r *run) release() {
	r.mu.Lock()
	cleanups := r.cleanups
	r.cleanups = nil
	r.mu.Unlock()
	for _, undo := range cleanups {
		undo()
	}
	r.outcome.Assertions = r.state.Scenario.Assertions
	r.outcome.Notes = append(r.outcome.Notes, r.session.tabs.End(&r.owner, !r.session.lasting || r.options.KillOnFinish)...)
	r.noteNotReused()
}

// waited counts the time since began as spent on the browser or the app.
func (r *run) waited(began time.Time) { r.waiting.Add(int64(time.Since(began))) }

func (r *run) instanceOptions() browser.InstanceOptions {
	o := browser.InstanceOptions{Origin: browser.WebOrigin(cmp.Or(r.settings.BaseURL, r.top.startURL))}
	requests := r.session.lasting || r.logsLate
	sockets := requests || r.settings.RequireSockets
	if p := r.top.program; p != nil {
		requests = requests || p.LogsNetwork
		sockets = sockets || p.LogsSockets
		o.Emulation = emulation.Settings(p.Sequence.Emulate)
	}
	if requests {
		o.Features = append(o.Features, network.RequestLog)
	}
	if r.settings.IgnoreHTTPSErrors && r.engine.pool.Remote() {
		o.Features = append(o.Features, network.AnyCertificate)
	}
	if sockets {
		o.Features = append(o.Features, network.SocketLog)
	}
	return o
}
