package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/sys/proc"
)

// Options say how to start a browser.
type Options struct {
	Program string // the user's choice, if any
	Headed  bool
	Args    []string
	Profile string // a folder that outlives the process, or "" for a temporary one
	// AnyCertificate accepts those that are self-signed, expired or for another host.
	AnyCertificate bool
}

func crashed(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return false
	}
	if exit.ExitCode() == 128+int(syscall.SIGSEGV) { // as a script that starts it, such as Debian's, passes it on
		return true
	}
	status, ok := exit.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && status.Signal() == syscall.SIGSEGV
}

// start returns a [StartError] if it is the program that fails.
func (o Options) start(ctx context.Context, path string, handle cdp.Handler) (*Process, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, OpenTimeout, fmt.Errorf("it did not answer within %v", OpenTimeout))
	defer cancel()
	output := &tail{}
	b := &Process{}
	dataDir, err := o.makeFolders(b, path)
	if err != nil {
		b.Close()
		return nil, err
	}
	err = o.spawn(ctx, b, path, dataDir, output, handle)
	if err == nil {
		err = b.WatchTargets(ctx)
	}
	if err == nil {
		return b, nil
	}
	if errors.Is(err, cdp.ErrBrowserGone) {
		select {
		case <-b.group.Done():
			err = fmt.Errorf("it exited: %w", cmp.Or(b.group.Err(), errors.New("exit status 0")))
		case <-time.After(time.Second): // it closed the pipe and lives on
		}
	}
	b.Close()
	return nil, newStartError(path, o.Headed, err, output.String())
}

func (o Options) makeFolders(b *Process, path string) (dataDir string, err error) {
	if b.temp, err = NewTempDir(); err != nil {
		return "", err
	}
	dataDir = cmp.Or(o.Profile, filepath.Join(b.temp.Path, "data"))
	if isHeadlessShell(path) { // it has no preferences
		return dataDir, nil
	}
	return dataDir, setPreferences(dataDir, o.Headed)
}

func (o Options) spawn(ctx context.Context, b *Process, path, dataDir string, output *tail, handle cdp.Handler) (err error) {
	b.durable = o.Profile != ""
	cmd := exec.Command(path, o.flags(thisMachine(), dataDir)...)
	cmd.Stdout, cmd.Stderr = output, output
	// The browser's own temporary files then go with ours, unless its socket's path would grow too long.
	if len(b.temp.Path) < 50 {
		cmd.Env = append(os.Environ(), "TMPDIR="+b.temp.Path)
	}
	var w cdp.Wire
	switch {
	case runtime.GOOS == "windows":
		w, err = startOnPort(ctx, b, cmd, dataDir)
	case o.Headed: // a person is waiting for each frame
		w, err = startOnPipe(b, cmd)
	default:
		proc.AsBatch(func() { w, err = startOnPipe(b, cmd) })
	}
	if err == nil {
		b.Root = cdp.Open(w, handle)
	}
	return err
}

func startOnPipe(b *Process, cmd *exec.Cmd) (cdp.Wire, error) {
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
	if b.group, err = proc.StartTiedIn(cmd, b.temp.Path); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// startOnPort is for Windows, where a child cannot be given more descriptors.
func startOnPort(ctx context.Context, b *Process, cmd *exec.Cmd, dataDir string) (w cdp.Wire, err error) {
	portFile := filepath.Join(dataDir, "DevToolsActivePort")
	_ = os.Remove(portFile) // an earlier run's
	cmd.Args = append(cmd.Args, "--remote-debugging-port=0")
	if b.group, err = proc.StartTiedIn(cmd, b.temp.Path); err != nil {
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
