package seqtest

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/served"
	"github.com/seqtest/seqtest/internal/step"
)

// A site is the address of one attempt's app. It listens before Setup has said what the app is.
type site struct {
	*suiteTest
	env      *Env
	profiles []string
	program  *plan.Program // nil if it is only served
	log      *served.Log   // nil unless it is SEQTEST_SERVE that serves it

	server  *app.Server                  // nil unless it listens
	handler atomic.Pointer[http.Handler] // once Setup has returned
}

// open gives the Env its URL.
func (s *site) open() {
	s.env.URL = s.config.BaseURL
	if s.opts.Setup != nil && s.config.Source("baseUrl") < config.FromOptions {
		_ = s.listen() // if a server turns out to be needed, settle tries again
	}
}

func (s *site) listen() (err error) {
	var dirs []string
	for _, name := range s.profiles {
		dirs = append(dirs, s.engine.ProfileDir(name))
	}
	var handler http.Handler = s
	if s.log != nil {
		handler = s.log.Watch(s)
	}
	if pool, _ := s.portPool(); pool != nil {
		s.server, err = pool.Serve(handler, app.Lease{Vouched: s.opts.ReusePorts, OnStrayPanic: s.panics.addStray})
	} else {
		s.server, err = s.host.Serve(handler, dirs)
	}
	if err != nil {
		return err
	}
	if s.needsHostName() {
		s.server.URL = strings.Replace(s.server.URL, "127.0.0.1", "localhost", 1)
	}
	s.env.URL = s.server.URL
	return nil
}

func (s *site) needsHostName() bool {
	namesHost := func(reached *plan.Step) bool { return reached.Is(step.NamesHost) }
	return s.localhost || s.program != nil && slices.ContainsFunc(s.program.AllSteps, namesHost)
}

// settle serves the app that Setup has left, or frees the port. It reports whether that app is the attempt's own.
func (s *site) settle() (own bool, err error) {
	env, handler := s.env, s.opts.Handler
	switch {
	case env.Handler != nil && env.BaseURL != "":
		return false, errors.New("the Setup function must set Env.Handler or Env.BaseURL, not both")
	case s.config.Source("baseUrl") == config.FromVariable:
		handler = nil
		env.BaseURL = s.config.BaseURL
	case env.Handler != nil || env.BaseURL != "":
		handler = env.Handler
		own = true
	default:
		env.BaseURL = s.config.BaseURL
	}
	if handler == nil {
		s.close()
		env.URL = env.BaseURL
		return own, nil
	}
	s.handler.Store(&handler)
	if s.server == nil {
		if err := s.listen(); err != nil {
			return false, err
		}
	}
	env.BaseURL = s.server.URL
	env.URL = s.server.URL
	return own, nil
}

// close is for a server that no step will use.
func (s *site) close() {
	if s.server != nil {
		_ = s.server.Close() // Setup has seen what became of its requests
		s.server = nil
	}
}

// ServeHTTP gives Setup's own requests to the handler that is set so far.
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if app.IsStray(r.Context()) {
		r = r.WithContext(strayEnv("http://" + r.Host).into(r.Context()))
	} else if EnvOf(r.Context()) == nil { // no run is observing the server
		r = r.WithContext(s.env.into(r.Context()))
	}
	switch settled := s.handler.Load(); {
	case settled != nil:
		(*settled).ServeHTTP(w, r)
	case s.env.Handler != nil:
		s.env.Handler.ServeHTTP(w, r)
	case s.opts.Handler != nil:
		s.opts.Handler.ServeHTTP(w, r)
	default:
		http.Error(w, "seqtest: Env.URL has no app yet; set Env.Handler before Setup sends it a request", http.StatusServiceUnavailable)
	}
}

// An appIdentity is equal for the tests whose auth sequences would do the same, to the same app.
type appIdentity struct {
	handler  http.Handler
	settings string
}

// identity returns nil if a Go test's sign-ins may be of no use to another.
func (s *suiteTest) identity(program *plan.Program) any {
	c, handler := s.config, s.opts.Handler
	if s.goTest == nil || program.Sequence.Auth == "" {
		return nil
	}
	switch {
	case s.hasGoSteps(program):
		return nil // two tests may mean different functions by one name
	case c.WebServer != nil:
		return nil // it may have been started again
	case c.Source("baseUrl") == config.FromVariable:
		handler = nil
	case handler != nil && reflect.TypeOf(handler).Kind() != reflect.Pointer:
		return nil // a function has no identity
	case handler == nil && (c.BaseURL == "" || c.Source("baseUrl") == config.FromOptions):
		return nil // a test's own server may get the port of an earlier one
	}
	dir, _ := filepath.Abs(c.Dir) // it has been loaded from
	return appIdentity{handler, fmt.Sprintf("%q %q %q %q %q %q %v %q", dir, c.BaseURL, c.OpenAPI, c.KeepOrigins, c.Headers, c.Vars, c.Allow, os.Environ())}
}

func (s *suiteTest) hasGoSteps(program *plan.Program) bool {
	return slices.ContainsFunc(program.AllSteps, func(step *plan.Step) bool { return s.opts.Steps[step.Tool] != nil })
}
