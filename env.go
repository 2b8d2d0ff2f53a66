package seqtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"testing"

	"github.com/seqtest/seqtest/internal/browser/credential"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/journal"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// An Env is what one sequence runs against. [Options.Setup] may change it, and
// steps written in Go get it from [EnvOf].
type Env struct {
	// Path is the sequence's file, relative to the folder of sequences and with
	// forward slashes, or the name of a test written in Go. Case is which of the file's
	// cases this is, if it has any. Tags are its tags. Changing them has no effect.
	Path string
	Case string
	Tags []string

	// URL is the address that the handler will have, for an app that puts it in its mail.
	// Requests that Setup sends there go to the handler that is set by then. Where the
	// Options or SEQTEST_BASE_URL give a base URL, it is that. Changing it has no effect.
	URL string

	// Handler or BaseURL, if Setup sets one, is this sequence's app instead of that
	// of the Options. By the time that steps run, BaseURL is the address in use.
	Handler http.Handler
	BaseURL string

	// Cookies, LocalStorage and Headers sign the sequence in with no UI. They are for the app's
	// origin, in the sequence's own tab and those that share its storage; other users and auth
	// sequences get none. The first two are set once, before the first page, so signing out
	// works. Requests that use cookies have them too. Headers go with the requests of pages and
	// of steps that do not set the same one, but not with WebSockets.
	//
	// As in any browser, cookies also go to the other ports of the app's host.
	//
	// Reports mask each value of 8 bytes or more, and each such string in a value that is JSON.
	// The maps start empty.
	Cookies      []*http.Cookie
	LocalStorage map[string]string
	Headers      http.Header

	// Vars presets variables, for {{var:name}}. The map starts empty. Its values
	// are converted as encoding/json does.
	Vars map[string]any
	// State is for Setup to leave anything that steps written in Go need, such as the sequence's database.
	State any
	// Logger is for the app to log to, from any goroutine and at any time. A failure shows its last
	// warnings and errors, and reports have its records under the step that was running. A handler
	// that all sequences share finds it with EnvOf(r.Context()).
	Logger *slog.Logger

	t       *testing.T
	noFiles error // why there are no sequence files to run
}

func newEnv(t *testing.T, path string, tags []string) *Env {
	return &Env{
		Path: path, Tags: slices.Clone(tags), t: t,
		Vars: map[string]any{}, LocalStorage: map[string]string{}, Headers: http.Header{},
	}
}

func (e *Env) variables() (jsonv.Value, error) {
	vars, err := jsonv.Of(e.Vars)
	if err != nil {
		return vars, fmt.Errorf("Env.Vars cannot be converted to JSON: %w", err)
	}
	return vars, nil
}

func (e *Env) credentials() credential.Values {
	return credential.Values{Cookies: e.Cookies, LocalStorage: e.LocalStorage, Headers: e.Headers}
}

// Start readies the app and the variables of one attempt. With the next three methods, it makes a subtest a [harness.App].
func (s *subtest) Start(ctx context.Context) (given harness.Env, err error) {
	if _, err := s.webServer.Start(ctx); err != nil {
		return given, err
	}
	s.attempts++
	program := s.job.Program()
	env := newEnv(s.t, program.Sequence.Path, program.Sequence.Tags)
	env.Case = program.Sequence.Case.Name
	given.Value = env
	given.Journal = journal.New()
	env.Logger = given.Journal.Logger()
	site := &site{suiteTest: s.suiteTest, env: env, profiles: program.Profiles, program: program}
	site.open()
	defer site.close()
	defer func() {
		if err != nil { // the failure shows what Setup has logged
			given.Credentials = credential.OnlySecrets(env.credentials())
		}
	}()
	if err := s.setup(env); err != nil {
		return given, err
	}
	if s.goTest != nil {
		env.noFiles = s.goTest.treeErr
		given.Body = s.goBody(env)
	}
	if given.Vars, err = env.variables(); err != nil {
		return given, err
	}
	if given.Own, err = site.settle(); err != nil {
		return given, err
	}
	if site.server == nil || !program.Confined {
		preventCaching(s.t)
	} else if mayBeCached() {
		given.Bounds = newCacheGuard(s.suiteTest.t, site.server.URL)
	}
	if given.Credentials, err = credential.New(env.BaseURL, env.credentials()); err != nil {
		return given, err
	}
	if !given.Own {
		given.Identity = s.identity(program)
	}
	if site.server != nil {
		site.server.Observe(given.Journal, env.into)
		given.Transport = site.server.Transport
		given.HandOn = site.handOn(site.server, given.Journal)
	}
	s.server, site.server = site.server, nil // from here on Stop closes it
	given.BaseURL = env.BaseURL
	return given, nil
}

func (s *subtest) Err() error {
	if err := s.webServer.Err(); err != nil || s.server == nil {
		return err
	}
	return s.server.Panicked()
}

func (s *subtest) Stop() error {
	server := s.server
	if server == nil {
		return nil
	}
	s.server = nil
	return s.panics.closeServer(server, s.job)
}

func (s *subtest) Died(ctx context.Context) error { return s.webServer.Died(ctx) }

var errSetupFailed = errors.New("the Setup function failed, so no step ran; its message is in the output of go test")

func (s *subtest) setup(env *Env) (err error) {
	if s.opts.Setup == nil {
		return nil
	}
	defer func() {
		if p := recover(); p != nil {
			err = fault.Panic("Setup", p)
		}
	}()
	s.opts.Setup(s.t, env)
	if s.abandoned.Load() {
		s.t.Fatal(errParallel)
	}
	if s.t.Failed() && !s.failedBefore {
		return errSetupFailed
	}
	return nil
}
