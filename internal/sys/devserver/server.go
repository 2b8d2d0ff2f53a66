package devserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"
)

// A Spec says how to start a server.
type Spec struct {
	ID      string
	Command string            // a line for the shell
	Dir     string            // default: the working directory
	Env     map[string]string // added to this process's environment
	Port    int               // default: that of a local URL in the output
}

// Status is the state of a server at one moment.
type Status struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	PID     int    `json:"pid"`
	Port    int    `json:"port"` // 0 if it is not known
	Running bool   `json:"running"`
	Ready   bool   `json:"ready"`          // it is running and has accepted a connection
	Exit    string `json:"exit,omitempty"` // how it ended: "stopped", "exit status 1"
}

// Logs is the end of a server's output, and where all of it is.
type Logs struct {
	Lines      []string `json:"lines"` // the last 100 of both streams, without colours
	StdoutPath string   `json:"stdoutPath"`
	StderrPath string   `json:"stderrPath"`
}

// A server is one run of a Spec.
type server struct {
	*process
	spec                   Spec
	stdoutPath, stderrPath string
	readyPort              atomic.Int64
}

func startServer(ctx context.Context, spec Spec, logDir string) (*server, error) {
	if err := checkDir(spec.Dir); err != nil {
		return nil, err
	}
	if spec.Port != 0 && accepts(ctx, spec.Port) {
		return nil, fmt.Errorf("port %d is already in use", spec.Port)
	}
	if err := os.MkdirAll(logDir, 0o777); err != nil {
		return nil, err
	}
	base := filepath.Join(logDir, url.QueryEscape(spec.ID))
	stdout, err := os.Create(base + ".stdout.log")
	if err != nil {
		return nil, err
	}
	stderr, err := os.Create(base + ".stderr.log")
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	p, err := launch(spec.Command, spec.Dir, spec.Env, stdout, stderr)
	if err != nil {
		return nil, errors.Join(err, stdout.Close(), stderr.Close())
	}
	go func() {
		<-p.group.Done()
		_, _ = stdout.Close(), stderr.Close() // unbuffered, so nothing is lost
	}()
	return &server{process: p, spec: spec, stdoutPath: stdout.Name(), stderrPath: stderr.Name()}, nil
}

// probe reports whether the server accepts connections, or did before.
func (s *server) probe(ctx context.Context) bool {
	if s.readyPort.Load() != 0 {
		return true
	}
	ports := []int{s.spec.Port}
	if s.spec.Port == 0 {
		ports = s.output.ports()
	}
	for _, port := range ports {
		if accepts(ctx, port) {
			s.readyPort.Store(int64(port))
			return true
		}
	}
	return false
}

// accepts tries both loopback addresses, since "localhost" may mean either.
func accepts(ctx context.Context, port int) bool {
	dialer := net.Dialer{Timeout: time.Second}
	for _, host := range []string{"127.0.0.1", "::1"} {
		if conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port))); err == nil {
			_ = conn.Close()
			return true
		}
	}
	return false
}

func (s *server) status() Status {
	status := Status{ID: s.spec.ID, Command: s.spec.Command, PID: s.group.Pid(), Port: s.spec.Port, Running: s.running()}
	if port := s.readyPort.Load(); port != 0 {
		status.Port, status.Ready = int(port), status.Running
	}
	if !status.Running {
		status.Exit = s.ending()
	}
	return status
}
