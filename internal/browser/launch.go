package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/proc"
)

const launchTimeout = 60 * time.Second

// A launch says how to start a browser.
type launch struct {
	wanted  string // the user's choice of program, if any
	headed  bool
	args    []string
	profile string // a folder that outlives the process, or "" for a temporary one
}

func (l launch) start(ctx context.Context) (*process, error) {
	path, err := Find(l.wanted, l.headed)
	if err != nil {
		return nil, err
	}
	if l.headed && !HasDisplay() {
		return nil, fault.New("cannot show a browser: there is no display").OfKind(fault.Infrastructure).
			With("hint", "run without a window, or under xvfb-run")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, launchTimeout, fmt.Errorf("it did not answer within %v", launchTimeout))
	defer cancel()
	output := &tail{}
	b := newProcess()
	if err = l.spawn(ctx, b, path, output); err == nil {
		err = b.watchTargets(ctx)
	}
	if err == nil {
		return b, nil
	}
	if errors.Is(err, cdp.ErrBrowserGone) {
		select {
		case <-b.group.Done():
			err = fmt.Errorf("it exited: %v", b.group.Err()) //nolint:errorlint // it may be nil
		case <-time.After(time.Second): // it closed the pipe and lives on
		}
	}
	b.close()
	said := output.String()
	return nil, fault.New("the browser %s did not start: %w", path, err).OfKind(fault.Infrastructure).
		With("output", said).With("hint", launchHint(said))
}

func (l launch) spawn(ctx context.Context, b *process, path string, output *tail) (err error) {
	if b.temp, err = newTempDir(); err != nil {
		return err
	}
	dataDir := l.profile
	if dataDir == "" {
		dataDir = filepath.Join(b.temp.path, "data")
	}
	b.durable = l.profile != ""
	cmd := exec.Command(path, l.flags(dataDir)...)
	cmd.Stdout, cmd.Stderr = output, output
	// The browser's own temporary files then go with ours, unless its socket's path would grow too long.
	if len(b.temp.path) < 50 {
		cmd.Env = append(os.Environ(), "TMPDIR="+b.temp.path)
	}
	var w cdp.Wire
	if runtime.GOOS == "windows" {
		w, err = startOnPort(ctx, b, cmd, dataDir)
	} else {
		w, err = startOnPipe(b, cmd)
	}
	if err == nil {
		b.root = cdp.Open(w, b.handle)
	}
	return err
}

func startOnPipe(b *process, cmd *exec.Cmd) (cdp.Wire, error) {
	itsIn, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer itsIn.Close()
	from, itsOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, to.Close())
	}
	defer itsOut.Close()
	w := cdp.Pipe(to, from)
	cmd.Args, cmd.ExtraFiles = append(cmd.Args, "--remote-debugging-pipe"), []*os.File{itsIn, itsOut}
	if b.group, err = proc.StartTied(cmd); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// startOnPort is for Windows, where a child cannot be given more descriptors.
func startOnPort(ctx context.Context, b *process, cmd *exec.Cmd, dataDir string) (w cdp.Wire, err error) {
	portFile := filepath.Join(dataDir, "DevToolsActivePort")
	_ = os.Remove(portFile) // an earlier run's
	cmd.Args = append(cmd.Args, "--remote-debugging-port=0")
	if b.group, err = proc.StartTied(cmd); err != nil {
		return nil, err
	}
	for {
		data, _ := os.ReadFile(portFile)
		if lines := strings.Fields(string(data)); len(lines) == 2 {
			return cdp.Dial(ctx, "ws://127.0.0.1:"+lines[0]+lines[1])
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-b.group.Done():
			return nil, cdp.ErrBrowserGone
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func launchHint(output string) string {
	switch {
	case strings.Contains(output, "No usable sandbox"), strings.Contains(output, "Failed to move to new namespace"):
		return "allow the sandbox with: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0\n" +
			"or, for an app that you trust, set " + noSandboxVariable + "=1"
	case strings.Contains(output, "error while loading shared libraries"):
		return "install the missing library; a packaged browser brings its own: " + installHint(false)
	}
	return `run "seqtest doctor", or name another browser with --browser or SEQTEST_BROWSER`
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-2000):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.data))
}
