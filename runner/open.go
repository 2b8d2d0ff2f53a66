package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// open launches the declared browsers, and then the frame's own on its startUrl.
func (f *frame) open(ctx context.Context, plan []PlannedStep, from int) error {
	r := f.run
	if len(f.seq.Connections) == 0 && !slices.ContainsFunc(plan, func(s PlannedStep) bool { return s.opensBrowser() }) {
		return nil
	}
	defer r.waited(time.Now())
	declaredOwn := false
	for _, c := range f.seq.Connections {
		launched, err := f.openDeclared(ctx, c)
		if err != nil {
			return &placedError{file: f.file, line: c.Line, err: &DeclaredError{c, err}}
		}
		declaredOwn = declaredOwn || launched && f.rebind(c.Reference) == f.connection
	}
	live := r.session.find(f.connection) != nil
	wantsStart := f.startURL != "" && !declaredOwn && !f.startsWithGoto(from) && (from == 1 || !live)
	if launch := leadingLaunch(plan, f.seq); launch != nil && from == 1 {
		if name := f.rebind(launchName(launch.Params.Get("reference").Str())); name == f.connection || f.parent != nil {
			f.startOnLaunch = wantsStart
			return nil
		}
	}
	if !f.needsOwnPage(plan) {
		return nil
	}
	err := f.openOwn(ctx, wantsStart)
	if err != nil {
		return &placedError{file: f.file, line: f.seq.Document.Get("startUrl").Line(), err: err}
	}
	return nil
}

func (f *frame) needsOwnPage(plan []PlannedStep) bool {
	return slices.ContainsFunc(plan, func(s PlannedStep) bool {
		name := s.connection()
		return s.Needs.Page && (name == "" || f.rebind(name) == f.connection) ||
			f.rebind(suite.NormalizeReference(s.Params.Get("reference").Str())) == f.connection && s.Tool != toolLaunch
	})
}

// startsWithGoto reports whether startUrl would be left at once, so that a single-use link would be spent on nothing.
func (f *frame) startsWithGoto(from int) bool {
	steps := f.seq.Steps[from-1:]
	if steps[0].Tool == toolLaunch && len(steps) > 1 {
		steps = steps[1:]
	}
	for len(steps) > 1 && steps[0].Tool == "network" && steps[0].Params.Get("action").Str() == "route" {
		steps = steps[1:] // the page is not to load before its routes are set
	}
	first := PlannedStep{Step: steps[0]}
	return first.Tool == "navigate" && first.Params.Get("action").Str() == "goto" &&
		(first.connection() == "" || f.rebind(first.connection()) == f.connection)
}

// openOwn makes sure of the frame's connection, and loads startUrl if asked.
func (f *frame) openOwn(ctx context.Context, start bool) error {
	r := f.run
	c := r.session.find(f.connection)
	if c == nil {
		if f.connection != r.ownName || r.ownOpened {
			return r.session.notLive(f.connection)
		}
		var err error
		if c, _, err = f.launch(ctx, f.connection, step.Launch{}, false); err != nil {
			return err
		}
	}
	r.use(c)
	if !start {
		return nil
	}
	return f.openStart(ctx, c)
}

func (f *frame) openStart(ctx context.Context, c *connection) error {
	ctx, cancel := f.bound(ctx)
	defer cancel()
	if err := f.navigate(ctx, c.page, f.startURL, "load"); err != nil {
		return fmt.Errorf("cannot open startUrl: %w", err)
	}
	return nil
}

func (f *frame) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return f.run.clock.limit(ctx, "step timeout", f.stepTimeout)
}

// A DeclaredError is a declared connection that could not be opened.
type DeclaredError struct {
	Connection suite.Connection
	Err        error
}

// DeclaredPrefix starts the message of a [DeclaredError].
const DeclaredPrefix = "cannot open the declared connection"

func (e *DeclaredError) Error() string {
	return fmt.Sprintf("%s %s: %v", DeclaredPrefix, describeDeclared(e.Connection), e.Err)
}

func (e *DeclaredError) Unwrap() error { return e.Err }

func describeDeclared(c suite.Connection) string {
	if c.Role == "" {
		return fmt.Sprintf("%q", c.Reference)
	}
	return fmt.Sprintf("%q (%s)", c.Reference, c.Role)
}

func (f *frame) openDeclared(ctx context.Context, d suite.Connection) (launched bool, err error) {
	r, name := f.run, f.rebind(d.Reference)
	if c := r.session.find(name); c != nil {
		r.use(c)
		return false, c.checkProfile(d.Profile)
	}
	if name != d.Reference {
		return false, r.session.notLive(name)
	}
	c, reused, err := f.launch(ctx, name, step.Launch{NewInstance: d.NewInstance, Profile: d.Profile}, true)
	if err != nil || reused {
		return false, err
	}
	if d.Role != "" {
		r.outcome.Notes = append(r.outcome.Notes, "Declared connection "+describeDeclared(d))
	}
	if url := cmp.Or(f.urls.URL(d.URL), f.startURL); url != "" {
		ctx, cancel := f.bound(ctx)
		defer cancel()
		err = f.navigate(ctx, c.page, url, "load")
	}
	return true, err
}
