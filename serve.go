package seqtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/browser/credential"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/served"
)

// serving holds the name of the one test of the process that serves its app.
var serving atomic.Pointer[string]

// serveIfAsked does not return if SEQTEST_SERVE is on. Path and tags are for the Env.
func (s *suiteTest) serveIfAsked(path string, tags []string) {
	t := s.t
	t.Helper()
	text := cmp.Or(getenv("SEQTEST_SERVE"), "false")
	asked, err := strconv.ParseBool(text)
	switch {
	case err != nil:
		t.Fatalf("seqtest: SEQTEST_SERVE: %q is neither true nor false", text)
	case !asked || s.engine.Options().Shared.Inner():
		return
	case !serving.CompareAndSwap(nil, new(t.Name())):
		t.Skipf("seqtest: SEQTEST_SERVE serves one test's app, that of %s; choose another with -run", *serving.Load())
	}
	preventCaching(t)
	defer t.Fail() // even if Setup skips
	t.Fatalf("seqtest: SEQTEST_SERVE is set, so no step ran and this is not a pass: %v", s.serve(path, tags))
}

// serve returns why it has stopped.
func (s *suiteTest) serve(path string, tags []string) error {
	if s.config.Source("baseUrl") == config.FromVariable {
		return errors.New("SEQTEST_BASE_URL puts another app in the place of the test's; unset it")
	}
	ctx, _, cancel := beforeTimeout(s.t, 0)
	defer cancel()
	out, closeOut := liveOutput()
	s.t.Cleanup(closeOut)
	log := served.NewLog(out)
	_, _ = s.engine.Load() // for its secrets; serving needs no sequence
	log.Secrets.AddAll(s.engine.NewSession(false).Secrets())
	env := newEnv(s.t, path, tags)
	env.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	defer func() {
		env.credentials().Hide(log.Secrets)
		log.Start() // what a Setup that failed has logged
	}()
	if _, err := s.webServer.Start(ctx); err != nil {
		return err
	}

	dir, _ := os.Getwd() // it only varies the port
	s.host = app.SteadyHost(dir + s.t.Name())
	site := &site{suiteTest: s, env: env, log: log}
	site.open()
	defer site.close()
	if err := (&subtest{suiteTest: s, t: s.t}).setup(env); err != nil {
		return err
	}
	if _, err := site.settle(); err != nil {
		return err
	}
	if env.URL == "" {
		return errors.New("there is no app to serve; give the Options or the Env a Handler")
	}
	withdraw, err := env.announce()
	if err != nil {
		return err
	}
	defer withdraw()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	_, _ = io.WriteString(out, s.banner(env.URL))
	env.credentials().Hide(log.Secrets)
	log.Start()
	<-ctx.Done()
	return fmt.Errorf("it served %s until: %w", env.URL, context.Cause(ctx))
}

// announce lets seqtest's commands start as a sequence of this test would.
func (e *Env) announce() (withdraw func(), err error) {
	vars, err := e.variables()
	if err != nil {
		return nil, err
	}
	if _, err := credential.New(e.URL, e.credentials()); err != nil {
		return nil, err
	}
	if len(e.Vars) == 0 && e.credentials().IsZero() {
		return func() {}, nil
	}
	if withdraw, err = served.Announce(e.URL, served.App{Credentials: e.credentials(), Vars: vars.String()}); err != nil {
		return nil, fmt.Errorf("cannot leave the Env where seqtest's commands find it: %w", err)
	}
	return withdraw, nil
}

func (s *suiteTest) banner(url string) string {
	until := "Ctrl-C stops it."
	if _, limited := s.t.Deadline(); limited {
		until = fmt.Sprintf("Ctrl-C stops it, and so does go test's -timeout of %s, which -timeout 0 lifts.", goFlag("timeout"))
	}
	return fmt.Sprintf(`seqtest: serving %s of %s at %[3]s
These start with the sign-in and the variables that its Setup gave:
  seqtest record NAME --url %[3]s/
  seqtest run --watch --base-url %[3]s
  seqtest mcp --base-url %[3]s
%s
`, s.t.Name(), gotest.Package(), url, until)
}

// liveOutput returns where text is seen at once. Given a list of packages and
// no -v, go test holds a test's output back until it ends.
func liveOutput() (out io.Writer, done func()) {
	if listed := goFlag("testlogfile") != ""; listed && !testing.Verbose() {
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			return terminal, func() { _ = terminal.Close() }
		}
	}
	return os.Stdout, func() {}
}
