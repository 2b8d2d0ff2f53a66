package devserver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// WebServerConfig is the webServer setting of seqtest.json.
type WebServerConfig struct {
	Command string
	URL     string
	Dir     string        // default: the working directory
	Timeout time.Duration // default: one minute
	// AllowCommands must be set for Command to be run.
	AllowCommands bool
	// AnyCertificate lets the status be read from a server whose certificate is not trusted.
	AnyCertificate bool
}

// A WebServer is the app that a suite runs against.
type WebServer struct {
	command string
	process *process // nil if the app was running already
}

// Ensure returns once the app answers at its URL. An app that answers already
// is reused; otherwise the command is started, and is ready when it answers
// with a status below 500. Errors have codes.
func Ensure(ctx context.Context, config WebServerConfig) (*WebServer, error) {
	target, err := url.Parse(config.URL)
	switch {
	case err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https":
		return nil, fault.Coded(fault.InvalidParameter, `webServer: "url" must be a URL such as http://localhost:3000, not %q`, config.URL)
	case strings.TrimSpace(config.Command) == "":
		return nil, fault.Coded(codeMissingCommand, `webServer: "command" is required`)
	case config.Timeout < 0:
		return nil, fault.Coded(fault.InvalidParameter, `webServer: "timeout" must not be negative`)
	}
	timeout := cmp.Or(config.Timeout, time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s is %w (%v)", target.Redacted(), errTimeout, timeout))
	defer cancel()

	w := &WebServer{command: config.Command}
	_, err = fetchStatus(ctx, config.URL, config.AnyCertificate)
	switch {
	case err == nil:
		return w, nil
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case !config.AllowCommands:
		err = fmt.Errorf("nothing answers at %s; start the app, or pass --allow-commands to have it started", target.Redacted())
	default:
		err = w.start(ctx, config)
	}
	if err != nil {
		return nil, fault.Coded(codeStartFailed, "webServer %q: %w", config.Command, err)
	}
	return w, nil
}

func (w *WebServer) start(ctx context.Context, config WebServerConfig) error {
	if err := checkDir(config.Dir); err != nil {
		return err
	}
	var err error
	if w.process, err = launch(config.Command, config.Dir, nil, io.Discard, io.Discard); err != nil {
		return err
	}
	var lastAnswer string
	err = w.process.await(ctx, func(ctx context.Context) bool {
		status, err := fetchStatus(ctx, config.URL, config.AnyCertificate)
		if err == nil {
			lastAnswer = fmt.Sprintf("; it last answered %d", status)
		}
		return err == nil && status < http.StatusInternalServerError
	})
	if err != nil {
		words := w.process.lastWords() // before it reacts to being stopped
		w.Stop()
		return fmt.Errorf("%w%s%s", err, lastAnswer, words)
	}
	return nil
}

// fetchStatus asks the URL itself, through no proxy and no redirect. An
// untrusted certificate shows that a server is there, so it gives status 0.
func fetchStatus(ctx context.Context, url string, anyCertificate bool) (int, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: webclient.TLSConfig(anyCertificate)}
	resp, err := transport.RoundTrip(req)
	if webclient.IsUntrusted(err) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	return resp.StatusCode, nil
}

// Reused reports whether the app was running already.
func (w *WebServer) Reused() bool { return w.process == nil }

// Exited is closed when the command ends, by itself or by Stop. For a reused
// app it is never closed.
func (w *WebServer) Exited() <-chan struct{} {
	if w.Reused() {
		return nil
	}
	return w.process.group.Done()
}

// Err says how the command ended and quotes its last output. It is nil unless
// the command ended by itself.
func (w *WebServer) Err() error {
	if w.Reused() || w.process.running() || w.process.stopped.Load() {
		return nil
	}
	return fmt.Errorf("webServer %q ended (%s)%s", w.command, w.process.ending(), w.process.lastWords())
}

// Output returns the last 100 lines that the command printed.
func (w *WebServer) Output() []string {
	if w.Reused() {
		return nil
	}
	return w.process.output.tail(keptLines)
}

// Stop ends the command and all that it started. It leaves a reused app alone.
func (w *WebServer) Stop() {
	if !w.Reused() {
		w.process.stop(stopGrace)
	}
}
