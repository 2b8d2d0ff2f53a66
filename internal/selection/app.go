package selection

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/devserver"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

// An App is the webServer of seqtest.json. A nil App stands for none.
type App struct {
	config devserver.WebServerConfig
	mask   func(string) string

	mu     sync.Mutex
	server *devserver.WebServer
	err    error
}

// NewApp starts nothing yet. The App must be stopped.
func NewApp(c *config.Config, engine *runner.Engine) *App {
	if c.WebServer == nil {
		return nil
	}
	timeout, _ := c.WebServer.Wait() // checked when the file was read
	return &App{mask: engine.Mask, config: devserver.WebServerConfig{
		Command: c.WebServer.Command, URL: c.WebServer.URL, Dir: filepath.Dir(c.File), Timeout: timeout, AllowCommands: c.AllowCommands,
	}}
}

// Start returns once the app answers. After a failure it gives the same error until [App.Retry].
func (a *App) Start(ctx context.Context) error {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.server == nil && a.err == nil {
		var err error
		if a.server, err = devserver.Ensure(ctx, a.config); err != nil {
			a.err = fault.From(err).OfKind(fault.Infrastructure)
		}
	}
	return cmp.Or(a.err, ended(a.server))
}

// Retry lets an app that failed to start, or has ended, be started again.
func (a *App) Retry() {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.err = nil; a.server != nil && (a.server.Reused() || a.server.Err() != nil) {
		a.server.Stop()
		a.server = nil
	}
}

// Stop ends what Start started.
func (a *App) Stop() {
	if server := a.running(); server != nil {
		server.Stop()
	}
}

func (a *App) running() *devserver.WebServer {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.server
}

func (a *App) startError() error {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.err
}

func ended(server *devserver.WebServer) error {
	if server == nil || server.Err() == nil {
		return nil
	}
	return fault.From(server.Err()).OfKind(fault.Infrastructure)
}

// watch has a run fail at its next step if the app ends.
func (a *App) watch(o *runner.RunOptions) {
	server, other := a.running(), o.Watch
	if server == nil {
		return
	}
	o.Watch = func() error {
		if err := ended(server); err != nil || other == nil {
			return err
		}
		return other()
	}
}

// exitNotice is how long after its port closes an app may take to be seen to have ended.
const exitNotice = 2 * time.Second

// blame makes an error of a failure that the app's end came too late to be named in.
func (a *App) blame(ctx context.Context, outcome *result.Sequence) {
	server := a.running()
	if server == nil || server.Reused() || outcome.Failure == nil || outcome.Unloadable || outcome.Flaky {
		return
	}
	if server.Err() == nil && !a.listening(ctx) {
		select {
		case <-server.Exited():
		case <-ctx.Done():
		case <-time.After(exitNotice):
		}
	}
	if err := server.Err(); err != nil && !strings.HasPrefix(outcome.Failure.Message, "webServer ") {
		outcome.Failure.Details = append(outcome.Failure.Details, result.Detail{Label: "app", Text: a.mask(err.Error())})
		outcome.Verdict, outcome.Error = result.Error, outcome.Failure.String()
	}
}

func (a *App) listening(ctx context.Context) bool {
	target, err := url.Parse(a.config.URL)
	if err != nil {
		return false
	}
	address := net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), target.Scheme))
	conn, err := (&net.Dialer{Timeout: exitNotice}).DialContext(ctx, "tcp", address)
	return err == nil && conn.Close() == nil
}
