package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/devserver"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A run is one run of one sequence, the sequences that it calls included.
// A session's live calls share one that never ends.
type run struct {
	engine   *Engine
	session  *Session
	tree     *suite.Suite
	options  RunOptions
	settings *step.Settings
	plan     []PlannedStep
	top      *frame

	began     time.Time
	unique    string
	secrets   *secret.Masker
	clock     clock
	client    *http.Client
	reached   atomic.Bool // the app has answered once
	waiting   atomic.Int64
	artifacts sync.Once // empties their folder
	auth      authState
	trail     trail

	mu        sync.Mutex
	outcome   *result.Sequence
	teardown  []*result.Failure
	origins   map[string]string // where each variable was set
	kept      map[any]any
	checks    []func(context.Context) error
	home      *instance // the one in which plain tabs open
	uses      []*use
	ownName   string // the run's connection, which is opened when first needed
	ownOpened bool
	ended     bool
}

func (s *Session) newRun(tree *suite.Suite, seq *suite.Sequence, o RunOptions) *run {
	r := &run{
		engine: s.engine, session: s, tree: tree, options: o.withDefaults(), settings: s.engine.options.Settings,
		began: time.Now(), unique: newUnique(), secrets: s.secrets.Child(),
		outcome: &result.Sequence{}, origins: map[string]string{}, kept: map[any]any{},
	}
	r.kept[(*devserver.Manager)(nil)] = s.engine.servers
	maps.Copy(r.kept, o.Kept)
	r.client = &http.Client{Transport: r, CheckRedirect: redirectAsFetch}
	r.top = &frame{
		run: r, seq: seq, vars: interp.NewStore(), stepTimeout: r.options.StepTimeout, teardownTimeout: r.options.TeardownTimeout,
	}
	if seq != nil {
		r.top.file, r.outcome = s.engine.File(seq), s.engine.identify(seq)
	}
	return r
}

// newUnique starts with a letter, so that it can be an identifier or a host name.
func newUnique() string { return "u" + strings.ToLower(rand.Text()[:11]) }

func (e *Engine) identify(seq *suite.Sequence) *result.Sequence {
	return &result.Sequence{Name: seq.Name, Path: seq.Path, File: e.File(seq), Tags: seq.Tags}
}

// Run runs a sequence of tree to its end, teardown included, whatever becomes of ctx.
func (s *Session) Run(ctx context.Context, tree *suite.Suite, seq *suite.Sequence, o RunOptions) *result.Sequence {
	return s.newRun(tree, seq, o).execute(ctx)
}

func (r *run) execute(ctx context.Context) *result.Sequence {
	seq := r.top.seq
	for _, w := range seq.Warnings {
		r.outcome.Warnings = append(r.outcome.Warnings, fmt.Sprintf("%s:%d: %s", r.top.file, w.Line, w.Message))
	}
	if r.outcome.Unloadable = len(seq.Errors) > 0; r.outcome.Unloadable {
		return r.conclude(r.top.loadError())
	}
	r.session.prune()
	started, err := r.runMain(ctx)
	r.session.learnCredentials()
	if err != nil {
		r.collectEvidence(ctx)
	}
	if started {
		r.outcome.Teardown = r.top.runTeardown(ctx)
	}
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
	r.plan = r.engine.Plan(r.tree, f.seq)
	if err := checkOptions(r.plan, f.seq, o); err != nil {
		return false, err
	}
	if err := r.preflight(); err != nil {
		return false, err
	}
	if err := r.prepareTop(); err != nil {
		return false, err
	}
	if err := r.checkIncludes(f.seq, f.args, 0); err != nil {
		return false, err
	}
	if err := r.signIn(ctx); err != nil {
		return false, err
	}
	ctx, cancel := r.clock.limit(ctx, "total timeout", o.TotalTimeout)
	defer cancel()
	if err := cmp.Or(f.open(ctx, r.plan, o.StartFrom), r.watch()); err != nil {
		return false, cmp.Or(r.watch(), err)
	}
	if r.outcome.Steps, err = f.runSteps(ctx, o.StartFrom); err != nil {
		return true, err
	}
	for _, check := range r.checks {
		if err := check(ctx); err != nil {
			return true, err
		}
	}
	if err := cmp.Or(f.checkPages(ctx, o.RequireSockets, o.Strict), r.watch(), context.Cause(ctx)); err != nil {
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

func (r *run) prepareTop() (err error) {
	f, o := r.top, r.options
	for _, m := range o.Presets.Members() {
		f.vars.Set(m.Key, m.Value)
	}
	f.applyVariables(o.Variables)
	if f.args, err = ResolveArgs(f.seq, o.Args, o.ArgTexts); err != nil {
		return err
	}
	if f.mapping, err = checkMapping(r.plan, o.Connections); err != nil {
		return err
	}
	if err := f.retargetTo(o.BaseURL, o.KeepOrigins, r.plan); err != nil {
		return err
	}
	f.startURL = cmp.Or(o.StartURL, f.urls.URL(f.seq.StartURL))
	f.connection = r.chooseConnection()
	r.ownName = f.connection
	return r.prepareTamper()
}

// chooseConnection names the connection that bare steps use.
func (r *run) chooseConnection() string {
	f, chosen := r.top, suite.NormalizeReference(r.options.Connection)
	launch := leadingLaunch(r.plan, f.seq)
	if launch == nil {
		recorded := f.mapping[suite.NormalizeReference(f.seq.RecordedConnection)]
		if name := cmp.Or(chosen, recorded); name != "" {
			return name
		}
		return r.session.reserve(suite.NormalizeReference(f.seq.Name), references(r.plan), r)
	}
	name := launchName(launch.Params.Get("reference").Str())
	if chosen != "" && len(references(r.plan)) <= 1 && f.mapping[name] == "" {
		f.mapping[name] = chosen
	}
	return cmp.Or(chosen, f.rebind(name))
}

// release closes what the run owns.
func (r *run) release() {
	r.mu.Lock()
	kept := r.kept
	r.kept = map[any]any{}
	r.mu.Unlock()
	r.outcome.Assertions, _ = kept[(*result.Assertions)(nil)].(*result.Assertions)
	for key, value := range kept {
		if closer, ok := value.(interface{ Close() }); ok && r.options.Kept[key] == nil {
			closer.Close()
		}
	}
	r.outcome.Notes = append(r.outcome.Notes, r.session.endRun(r)...)
}

// conclude sets the verdict. Secrets are masked here, when all of them are known.
func (r *run) conclude(err error) *result.Sequence {
	out := r.outcome
	out.Verdict, out.StartedAt, out.DurationMs = result.Pass, r.began, result.MillisOf(time.Since(r.began))
	out.WaitingMs = min(out.DurationMs, result.MillisOf(time.Duration(r.waiting.Load())))
	out.OwnMs = out.DurationMs - out.WaitingMs
	out.Steps, out.Teardown = r.finishSteps(out.Steps), r.finishSteps(out.Teardown)
	out.Notes, out.Warnings = r.finishTexts(out.Notes), r.finishTexts(out.Warnings)
	for _, failure := range r.teardown {
		out.TeardownErrors = append(out.TeardownErrors, r.finishFailure(failure).String())
	}
	if err != nil {
		setFailure(out, r.finishFailure(r.top.failure(err)), fault.KindOf(err))
	}
	return out
}

func setFailure(out *result.Sequence, failure *result.Failure, kind fault.Kind) {
	out.Verdict, out.Failure, out.Error = result.Fail, failure, failure.String()
	if kind == fault.Infrastructure {
		out.Verdict = result.Error
	}
	if len(failure.Path) > 0 {
		out.FailedStep = failure.Path[0]
	}
}

// Failed returns the outcome of a sequence that err kept from running.
func (e *Engine) Failed(seq *suite.Sequence, err error) *result.Sequence {
	return e.NewSession(false).newRun(nil, seq, RunOptions{}).conclude(err)
}

// waited counts the time since began as spent on the browser or the app.
func (r *run) waited(began time.Time) { r.waiting.Add(int64(time.Since(began))) }

func (r *run) instanceOptions(seq *suite.Sequence) browser.InstanceOptions {
	o := browser.InstanceOptions{Network: r.session.lasting, Sockets: r.session.lasting || r.options.RequireSockets}
	for i := range r.plan {
		s := &r.plan[i]
		o.Network = o.Network || s.Needs.Network
		o.Sockets = o.Sockets || s.Needs.Network || len(s.Sequence.Sockets) > 0 || s.Params.Get("requireSockets").Bool()
	}
	if seq != nil {
		o.Emulation = browser.Emulation(seq.Emulate)
	}
	return o
}
