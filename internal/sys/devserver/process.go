package devserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/sys/proc"
)

const (
	stopGrace = 5 * time.Second
	// Nothing reports that another process has begun to listen, so it is polled.
	readyPoll   = 20 * time.Millisecond
	quotedLines = 20
)

// A process is one run of a shell command.
type process struct {
	group   *proc.Group
	output  output
	stopped atomic.Bool // it was asked to end
}

// launch starts command, with env added to this process's environment, and
// copies its streams to stdout and stderr.
func launch(command, dir string, env map[string]string, stdout, stderr io.Writer) (*process, error) {
	p := &process{}
	cmd := proc.Shell(command)
	cmd.Dir = dir
	cmd.Env = cmd.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Stdout, cmd.Stderr = p.output.newStream(stdout), p.output.newStream(stderr)
	var err error
	if p.group, err = proc.StartTied(cmd); err != nil {
		return nil, err
	}
	go func() {
		<-p.group.Done()
		p.group.Stop(stopGrace)
	}()
	return p, nil
}

// checkDir names a bad working folder, for which exec would blame the shell.
func checkDir(dir string) error {
	if dir == "" {
		return nil
	}
	info, err := os.Stat(dir)
	if err != nil {
		return fmt.Errorf("its working folder: %w", err)
	}
	if !info.IsDir() {
		return fmt.Errorf("its working folder %s is a file", dir)
	}
	return nil
}

func (p *process) running() bool {
	select {
	case <-p.group.Done():
		return false
	default:
		return true
	}
}

func (p *process) stop(grace time.Duration) {
	if p.running() {
		p.stopped.Store(true)
	}
	p.group.Stop(grace)
}

// ending says how a process that is no longer running ended.
func (p *process) ending() string {
	if p.stopped.Load() {
		return "stopped"
	}
	if err := p.group.Err(); err != nil {
		return err.Error()
	}
	return "exit status 0"
}

// lastWords is the end of the output, for the end of an error.
func (p *process) lastWords() string {
	lines := p.output.tail(quotedLines)
	if len(lines) == 0 {
		return "; it printed nothing"
	}
	return "; its last output:\n  " + strings.Join(lines, "\n  ")
}

var errTimeout = errors.New("not ready in time")

// await polls ready until it holds. Otherwise it returns an error that says
// how the process ended, or the cause of ctx.
func (p *process) await(ctx context.Context, ready func(context.Context) bool) error {
	probeCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-p.group.Done():
			cancel()
		case <-probeCtx.Done():
		}
	}()

	tick := time.NewTicker(readyPoll)
	defer tick.Stop()
	for !ready(probeCtx) || !p.running() {
		select {
		case <-p.group.Done():
			return fmt.Errorf("it ended before it was ready (%s)", p.ending())
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-tick.C:
		}
	}
	return nil
}
