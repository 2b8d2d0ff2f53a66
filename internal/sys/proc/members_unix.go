//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const shellPath = "/bin/sh"

// Shell returns a command that runs the given line through the system's shell.
func Shell(command string) *exec.Cmd { return exec.Command(shellPath, "-c", command) }

// members is a process group.
type members struct {
	pgid    int
	watcher *watcher // nil unless tied
}

func startMembers(cmd *exec.Cmd, tied bool, temp string) (*members, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A session leader leads a group already, and may not ask for another.
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid

	m := &members{}
	if tied {
		var err error
		if m.watcher, err = startWatcher(temp); err != nil {
			return nil, fmt.Errorf("tie %s to this process: %w", cmd.Path, err)
		}
	}
	if err := cmd.Start(); err != nil {
		m.release()
		return nil, err
	}
	m.pgid = cmd.Process.Pid
	if tied {
		if _, err := fmt.Fprintln(m.watcher.pipe, m.pgid); err != nil {
			m.kill()
			_ = cmd.Wait() // reports the kill
			m.release()
			return nil, fmt.Errorf("tie %s to this process: %w", cmd.Path, err)
		}
	}
	return m, nil
}

// Signalling fails only when no member is left that this process may signal.
func (m *members) terminate() { _ = syscall.Kill(-m.pgid, syscall.SIGTERM) }
func (m *members) kill()      { _ = syscall.Kill(-m.pgid, syscall.SIGKILL) }

func (m *members) running() bool {
	return syscall.Kill(-m.pgid, 0) == nil && !onlyZombies(m.pgid)
}

func (m *members) release() {
	if m.watcher != nil {
		m.watcher.dismiss()
	}
}

// A watcher is a shell that reads a group's id from a pipe and kills the group
// when the pipe closes, which the kernel does however this process ends.
type watcher struct {
	cmd  *exec.Cmd
	pipe io.Writer
}

// A member that is being killed may yet make a file in the folder, so removing it is tried again.
const watcherScript = `trap '' HUP INT TERM PIPE; exec 2>&1
if read -r group; then read -r _; kill -s KILL -- "-$group"; fi
[ -z "$1" ] || for _ in 1 2 3; do rm -rf -- "$1" && break; done`

// stderr is the process's own, whatever os.Stderr is later set to.
var stderr = os.Stderr

func startWatcher(temp string) (*watcher, error) {
	cmd := Shell(watcherScript)
	if temp != "" {
		temp, err := filepath.Abs(temp)
		if err != nil {
			return nil, err
		}
		cmd.Args = append(cmd.Args, "sh", temp)
		// Whoever reads our output to its end, as go test does, then waits the moment that removing takes.
		cmd.ExtraFiles = []*os.File{stderr}
	}
	cmd.Dir = "/"
	// Its own group keeps it clear of a signal sent to ours.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &watcher{cmd: cmd, pipe: pipe}, nil
}

// dismiss ends the watcher before its pipe closes, so that it kills nothing.
func (w *watcher) dismiss() {
	_ = w.cmd.Process.Kill() // fails only if it is gone already
	_ = w.cmd.Wait()         // reports the kill
}
