// Package proc starts a child process in a group of its own and ends the whole
// group, so that nothing the child started is left behind. A group is a process
// group on Unix and a job object on Windows.
package proc

import (
	"errors"
	"os/exec"
	"sync"
	"time"
)

const (
	// outputDelay is how long output is still copied after the leader exits,
	// when another member keeps the pipe open.
	outputDelay = 500 * time.Millisecond
	// killWait bounds the wait for killed members: one that is stuck in the
	// kernel, or that runs as another user, may never go.
	killWait = 10 * time.Second

	// No portable event reports that a group is empty, so it is polled.
	stopPoll = 2 * time.Millisecond
	idlePoll = 250 * time.Millisecond
)

// A Group is a started command, its leader, and everything that it starts.
// Its methods are safe for concurrent use and may be called repeatedly.
type Group struct {
	pid  int
	done chan struct{}
	err  error // set before done is closed

	mu      sync.Mutex
	members *members // nil once the group is empty, since its id may be reused
}

// Start starts cmd as the leader of a new group. The Group waits for cmd, so
// the caller must not, and must not use cmd's StdoutPipe or StderrPipe, which
// waiting closes.
func Start(cmd *exec.Cmd) (*Group, error) { return start(cmd, false, "") }

// StartTied is Start for a group that also dies when this process does, even
// by SIGKILL.
func StartTied(cmd *exec.Cmd) (*Group, error) { return start(cmd, true, "") }

// StartTiedIn is StartTied for a group with a temporary folder. On Unix, if the
// group dies with this process, the folder is removed too.
func StartTiedIn(cmd *exec.Cmd, temp string) (*Group, error) { return start(cmd, true, temp) }

func start(cmd *exec.Cmd, tied bool, temp string) (*Group, error) {
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = outputDelay
	}
	m, err := startMembers(cmd, tied, temp)
	if err != nil {
		return nil, err
	}
	g := &Group{pid: cmd.Process.Pid, done: make(chan struct{}), members: m}
	go g.reap(cmd)
	return g, nil
}

// reap waits for the leader, then for the rest of the group.
func (g *Group) reap(cmd *exec.Cmd) {
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		g.err = err
	}
	close(g.done)
	for !g.Empty() {
		time.Sleep(idlePoll)
	}
}

// Pid returns the leader's process id.
func (g *Group) Pid() int { return g.pid }

// Done is closed once the leader has exited and its output has been copied.
// Other members may still be running.
func (g *Group) Done() <-chan struct{} { return g.done }

// Err returns the result of waiting for the leader, or nil until Done is closed.
func (g *Group) Err() error {
	select {
	case <-g.done:
		return g.err
	default:
		return nil
	}
}

// Empty reports whether the leader has exited and no other member is left.
func (g *Group) Empty() bool {
	select {
	case <-g.done:
	default:
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.members != nil && !g.members.running() {
		g.members.release()
		g.members = nil
	}
	return g.members == nil
}

// Kill ends every member by force and returns once none is left.
func (g *Group) Kill() {
	g.signal((*members).kill)
	g.awaitEmpty(killWait)
}

// Stop asks every member to end, kills those that remain after grace, and
// returns once none is left.
func (g *Group) Stop(grace time.Duration) {
	g.signal((*members).terminate)
	if !g.awaitEmpty(grace) {
		g.Kill()
	}
}

func (g *Group) signal(send func(*members)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.members != nil {
		send(g.members)
	}
}

func (g *Group) awaitEmpty(limit time.Duration) bool {
	deadline := time.Now().Add(limit)
	for pause := stopPoll; !g.Empty(); pause = min(2*pause, 10*stopPoll) {
		if !time.Now().Before(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
