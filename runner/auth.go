package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/share"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// authState is a run's part in signing in.
type authState struct {
	used     map[string]*signIn           // by the name that the files give
	restored map[*browser.Instance]string // which of them each instance has been given
	ran      bool                         // one of them ran for this run

	// The rest is set in the run of an auth sequence.
	user *run // the one that it runs for
	left *signIn
}

// signIn runs the auth sequences that the run needs, unless the suite has already, and copies their variables.
func (r *run) signIn(ctx context.Context) error {
	f := r.top
	r.credentials.Load().Fill(r.state.Jar)
	if live := r.session.tabs.Find(r.ownName); live != nil {
		if err := r.giveCredentials(ctx, live.Page, true); err != nil {
			return err
		}
	}
	own := suite.Connection{Reference: r.ownName, Auth: f.seq.Auth, Line: f.seq.Document.Get("auth").Line()}
	for _, c := range append([]suite.Connection{own}, f.seq.Connections...) {
		if c.Auth == "" {
			continue
		}
		_, err := r.signedIn(ctx, c.Auth, f.ruleSet())
		name := f.rebind(c.Reference)
		if live := r.session.tabs.Find(name); err == nil && live != nil && r.options.StartFrom == 1 {
			err = r.restoreAuth(ctx, cmp.Or(f.authOf(name), c.Auth), f.ruleSet(), live.Page)
		}
		if err != nil {
			return &placedError{file: f.file, line: c.Line, err: err}
		}
	}
	return nil
}

// signedIn returns what an auth sequence left. The first time, the run takes over its variables and secrets.
// One that names no rule set follows its caller's, which is given.
func (r *run) signedIn(ctx context.Context, name string, ruleSet int) (*signIn, error) {
	if in := r.auth.used[name]; in != nil {
		return in, nil
	}
	seq, err := r.plans.Tree.Find(name)
	if err != nil {
		return nil, err
	}
	if r.auth.used == nil {
		r.auth.used, r.auth.restored = map[string]*signIn{}, map[*browser.Instance]string{}
		if r.options.signIns == nil || r.options.OwnApp {
			r.options.signIns = &signIns{}
		} else if id := r.options.app.Identity; id != nil {
			r.options.signIns = share.Kept[signIns](r.engine.options.Shared, id)
		}
	}
	defer r.clock.Stop()() // it has time limits of its own
	ruleSet = cmp.Or(seq.Rules, ruleSet)
	began := time.Now()
	in, err := r.sharedSignIn(ctx, r.authKey(seq, ruleSet), func() *signIn { return r.runAuth(ctx, seq, ruleSet) })
	if err != nil {
		return nil, fmt.Errorf("while waiting for the auth sequence %q: %w", name, err)
	}
	r.session.secrets.AddAll(in.secrets) // live calls reach the same pages
	r.noteSignIn(name, in, began)
	r.outcome.OpenAPI = coverage.Join(r.outcome.OpenAPI, in.outcome.OpenAPI)
	if in.outcome.Verdict != result.Pass {
		return nil, r.authFailed(name, in)
	}
	r.auth.used[name] = in
	r.excuse(in.excused...)
	move := storage.OriginMover(in.baseURL, r.settings.BaseURL)
	r.takeVariables(name, in, move)
	if name == r.top.seq.Auth {
		in.jar.CopyTo(r.state.Jar, move)
	}
	for _, lost := range in.storage.Lost {
		r.outcome.Warnings = append(r.outcome.Warnings, fmt.Sprintf("auth %q: could not copy %s", name, lost))
	}
	return in, nil
}

// takeVariables leaves alone those that the run has already.
func (r *run) takeVariables(name string, in *signIn, move func(string) string) {
	for _, m := range in.variables.Members() {
		if _, set := r.top.vars.Get(m.Key); set {
			continue
		}
		value, _ := m.Value.MapStrings(func(s jsonv.Value) (jsonv.Value, error) { return jsonv.NewString(move(s.Str())), nil })
		r.top.vars.Set(m.Key, value)
		r.mu.Lock()
		r.origins[m.Key] = cmp.Or(in.origins[m.Key], fmt.Sprintf("the auth sequence %q", name))
		r.mu.Unlock()
	}
}

func (r *run) authFailed(name string, in *signIn) error {
	outcome := in.outcome
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, artifact := range outcome.Artifacts {
		artifact.Label = fmt.Sprintf("auth %s: %s", name, artifact.Label)
		r.outcome.Artifacts = append(r.outcome.Artifacts, artifact)
	}
	cause := outcome.Failure
	err := fault.New("the auth sequence %q failed: %s: %s", name, cause.Position(), cause.Headline())
	err.Details = slices.Clone(cause.Details)
	if cause.Class == fault.Defect {
		err.Class = fault.Defect
	}
	if fault.HasCode(in.cause, fault.BrowserNotStarted) {
		err.Code = fault.BrowserNotStarted
	}
	if outcome.Verdict == result.Error {
		return err.OfKind(fault.Infrastructure)
	}
	return err
}

// newAuthRun returns a run of an auth sequence. It has those of this run's
// options that describe the app and the suite, and not those of this one run.
func (r *run) newAuthRun(session *Session, seq *suite.Sequence) *run {
	o := r.options
	auth := session.newRun(r.plans, seq, RunOptions{
		BaseURL: o.BaseURL, KeepOrigins: o.KeepOrigins, Presets: o.Presets, Getenv: o.Getenv,
		StepTimeout: o.StepTimeout, TotalTimeout: o.TotalTimeout, TeardownTimeout: o.TeardownTimeout,
		app: o.app, signIns: o.signIns, attempt: o.attempt,
	})
	auth.credentials.Store(nil)
	auth.gate = r.gate // its own startUrl may be that of another site, which signs users in
	auth.outcome.Warnings = nil
	c := auth.settings
	c.Vars = maps.Clone(r.settings.Vars)
	maps.DeleteFunc(c.Vars, func(key, _ string) bool {
		_, isText := plan.AsTextKey(key)
		return isText
	})
	c.Args = nil
	c.RequireVars = false
	c.RequireSockets = false
	c.Pace = "fast"
	c.Strict = "off"
	return auth
}

// authKey is the same for the runs that can share a sign-in: they agree on its rule set, and on every preset that it reads.
func (r *run) authKey(seq *suite.Sequence, ruleSet int) string {
	key := fmt.Sprintf("%s\n%s\n%d", seq.Path, seq.Name, ruleSet)
	if len(r.options.Presets.Members()) == 0 {
		return key
	}
	for _, name := range r.plans.Program(seq).Variables() {
		key += "\n" + r.options.Presets.Get(name).String()
	}
	return key
}

func (r *run) runAuth(ctx context.Context, seq *suite.Sequence, ruleSet int) *signIn {
	in := &signIn{attempt: r.options.attempt, baseURL: r.settings.BaseURL, storage: &storage.SignIn{}, jar: storage.NewReplayJar()}
	session := r.engine.NewSession(false)
	defer session.Close()
	auth := r.newAuthRun(session, seq)
	auth.settings.Rules = ruleSet
	var giveBack func()
	auth.journal, giveBack = r.journal.Lend(fmt.Sprintf("auth %q, ", seq.Name))
	defer giveBack()
	in.journal = auth.journal
	in.user = r.unique
	r.auth.ran = true
	auth.auth.user = r
	auth.auth.left = in
	auth.state.Jar = in.jar
	var outside error
	auth.options.Watch = func() error {
		outside = cmp.Or(outside, r.watch())
		return outside
	}
	in.outcome, in.secrets, in.origins = auth.execute(ctx), auth.secrets, auth.origins
	in.cause = auth.cause
	in.excused = auth.excused
	in.private = in.outcome.Verdict != result.Pass && (outside != nil || ctx.Err() != nil || r.options.app.Identity != nil)
	r.waiting.Add(int64(in.outcome.WaitingMs.Duration()))
	for _, text := range slices.Concat(in.outcome.Warnings, in.outcome.TeardownErrors) {
		r.outcome.Warnings = append(r.outcome.Warnings, fmt.Sprintf("auth %q: %s", seq.Name, text))
	}
	for _, why := range in.outcome.NotReused {
		r.outcome.NotReused = append(r.outcome.NotReused, fmt.Sprintf("in auth %q, %s", seq.Name, why))
	}
	return in
}

// restoreAuth gives a page's instance the storage that an auth sequence left, unless it has it.
func (r *run) restoreAuth(ctx context.Context, name string, ruleSet int, page *browser.Page) error {
	if name == "" {
		return nil
	}
	in, err := r.signedIn(ctx, name, ruleSet)
	if err != nil {
		return err
	}
	if had := r.auth.restored[page.Instance()]; r.auth.used[had] == in {
		return nil
	} else if had != "" {
		return fmt.Errorf("cannot start with the auth %q: it shares its storage with a connection that has the auth %q", name, had)
	}
	r.auth.restored[page.Instance()] = name
	ctx, cancel := r.top.bound(ctx)
	defer cancel()
	if err := storage.RestoreSignIn(ctx, page, in.storage.Moved(in.baseURL, r.settings.BaseURL)); err != nil {
		return fmt.Errorf("cannot start with the auth %q: %w", name, err)
	}
	return nil
}

// ownSignIn returns what the run's own page starts with, or nil.
func (r *run) ownSignIn() *storage.SignIn {
	in := r.auth.used[r.top.authOf(r.ownName)]
	if in == nil {
		return nil
	}
	return in.storage.Moved(in.baseURL, r.settings.BaseURL)
}

// captureAuth keeps the storage and variables of a run that has passed, if it is an auth sequence's.
func (r *run) captureAuth(ctx context.Context) (err error) {
	in := r.auth.left
	if in == nil {
		return nil
	}
	in.variables = r.top.vars.Snapshot()
	for _, preset := range r.options.Presets.Members() { // they are the first user's, and no other's business
		if jsonv.Equal(preset.Value, in.variables.Get(preset.Key)) {
			in.variables = in.variables.Without(preset.Key)
		}
	}
	page, err := r.session.Page(r.top.connection)
	if err != nil {
		page, err = r.session.Page("")
	}
	if err != nil && !r.top.usedBrowser {
		if inherited := r.auth.used[r.top.seq.Auth]; inherited != nil {
			in.storage = inherited.storage.Moved(inherited.baseURL, in.baseURL)
		}
		r.earlyCookies.MoveToSignIn(in.storage)
		return nil
	} else if err != nil {
		return fault.New("it closed its browser, so there is no sign-in to copy")
	}
	ctx, cancel := r.top.bound(ctx)
	defer cancel()
	if in.storage, err = storage.SaveSignIn(ctx, page); err != nil {
		return fmt.Errorf("cannot copy the sign-in: %w", err)
	}
	r.learnCookies(ctx, page)
	return nil
}
