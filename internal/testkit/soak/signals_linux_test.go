package soak

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
)

// A gated app answers POST /gate/NAME only once that gate is open.
type gated struct {
	*app
	arrived chan string
	open    map[string]chan struct{}
}

func newGated(t *testing.T) *gated {
	g := &gated{newApp(t), make(chan string, 16), map[string]chan struct{}{"step": make(chan struct{}), "teardown": make(chan struct{})}}
	g.HandleFunc("POST /gate/{name}", func(_ http.ResponseWriter, r *http.Request) {
		g.arrived <- r.PathValue("name")
		select {
		case <-g.open[r.PathValue("name")]:
		case <-r.Context().Done():
		}
	})
	return g
}

func (g *gated) await(t *testing.T, name string) {
	t.Helper()
	select {
	case got := <-g.arrived:
		require.Equal(t, name, got)
	case <-time.After(time.Minute):
		require.Fail(t, "nothing came to the gate "+name)
	}
}

func gate(name string) string {
	return `request "method": "POST", "timeoutMs": 300000, "url": "/gate/` + name + `"`
}

// newGatedProject has one sequence, which stops at the gate "step" and, in its teardown, at "teardown".
func newGatedProject(t *testing.T) (project, *gated) {
	p := newProject(t)
	p.write(t, "a", `"teardown": `+runtest.Steps(gate("teardown"), mark("teardown")), gate("step"))
	return p, newGated(t)
}

// userTest returns the command that runs a test of this binary as the user's.
func userTest(t *testing.T, name string, flags ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	return exec.CommandContext(t.Context(), self, append([]string{"-test.run=^" + name + "$"}, flags...)...)
}

// ignoring has cmd start with a signal ignored, as nohup does.
func ignoring(name string, cmd *exec.Cmd) *exec.Cmd {
	cmd.Args = append([]string{"sh", "-c", `trap '' ` + name + `; exec "$@"`, "sh"}, cmd.Args...)
	cmd.Path = "/bin/sh"
	return cmd
}

// launch starts cmd in a process group of its own, as a shell starts a job.
func (p project) launch(t *testing.T, a *app, cmd *exec.Cmd) *child {
	c := &child{Cmd: cmd, project: p}
	c.Dir = p.dir
	c.Env = append(os.Environ(), "TMPDIR="+p.temp, "GITHUB_ACTIONS=", appVariable+"="+a.url)
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if c.Stdout == nil {
		c.Stdout = &c.output
	}
	c.Stderr = c.Stdout
	c.start(t)
	return c
}

// launchUnread is launch for a child whose output nobody reads once hangUp is called.
func (p project) launchUnread(t *testing.T, a *app, cmd *exec.Cmd) (c *child, hangUp func()) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer writer.Close()
	cmd.Stdout = writer
	return p.launch(t, a, cmd), func() { require.NoError(t, reader.Close()) }
}

func (c *child) signalGroup(t *testing.T, sig syscall.Signal) {
	require.NoError(t, syscall.Kill(-c.Process.Pid, sig))
}

func (c *child) assertDiedOf(t *testing.T, sig syscall.Signal) {
	t.Helper()
	c.exitCode()
	assert.Equal(t, "signal: "+sig.String(), c.ProcessState.String(), &c.output)
}

// asUser returns the options of the user's test, and reports whether this process is that.
func asUser() (seqtest.Options, bool) {
	url := os.Getenv(appVariable)
	return seqtest.Options{BaseURL: url, Results: "results.json"}, url != ""
}

func post(url string) {
	if resp, err := http.Post(url, "", nil); err == nil {
		_ = resp.Body.Close()
	}
}

func call(s *seqtest.Session, path string) {
	s.Step("request", map[string]any{"method": "POST", "url": path, "timeoutMs": 300000})
}

func TestSignalUnderRun(t *testing.T) {
	if opts, ok := asUser(); ok {
		seqtest.Run(t, opts)
		post(opts.BaseURL + "/mark/went-on")
		return
	}
	const self = "TestSignalUnderRun"
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			p, g := newGatedProject(t)
			close(g.open["teardown"])
			run := p.launch(t, g.app, userTest(t, self))
			g.await(t, "step")
			run.signalGroup(t, sig)
			run.assertDiedOf(t, sig)
			assert.Equal(t, []string{"teardown"}, g.marked())
			assert.Contains(t, run.results(t).Interrupted, "interrupted by")
			assert.Contains(t, run.output.String(), "sequences/a.json:", "the failure is shown without -v")
		})
	}
	t.Run("go test is gone", func(t *testing.T) {
		p, g := newGatedProject(t)
		close(g.open["teardown"])
		run, hangUp := p.launchUnread(t, g.app, userTest(t, self, "-test.v"))
		g.await(t, "step")
		hangUp()
		run.signalGroup(t, syscall.SIGTERM)
		run.assertDiedOf(t, syscall.SIGTERM)
		assert.Equal(t, []string{"teardown"}, g.marked())
		assert.Len(t, run.results(t).Sequences, 1)
	})
	t.Run("twice", func(t *testing.T) {
		p, g := newGatedProject(t)
		run := p.launch(t, g.app, userTest(t, self))
		g.await(t, "step")
		run.signalGroup(t, syscall.SIGINT)
		g.await(t, "teardown")
		run.signalGroup(t, syscall.SIGTERM)
		run.assertDiedOf(t, syscall.SIGTERM)
		assert.Empty(t, g.marked())
	})
	t.Run("ignored from the start", func(t *testing.T) {
		p, g := newGatedProject(t)
		close(g.open["teardown"])
		run := p.launch(t, g.app, ignoring("INT", userTest(t, self)))
		g.await(t, "step")
		run.signalGroup(t, syscall.SIGINT)
		run.signalGroup(t, syscall.SIGTERM)
		run.assertDiedOf(t, syscall.SIGTERM)
		assert.Equal(t, "interrupted by SIGTERM", run.results(t).Interrupted)
	})
}

func TestSignalLeavesTheEndToTheUsersHandler(t *testing.T) {
	if opts, ok := asUser(); ok {
		own := make(chan os.Signal, 1)
		signal.Notify(own, syscall.SIGTERM)
		seqtest.Run(t, opts)
		<-own
		seqtest.Test(t, opts, func(s *seqtest.Session) { call(s, "/mark/later") })
		return
	}
	p, g := newGatedProject(t)
	close(g.open["teardown"])
	run := p.launch(t, g.app, userTest(t, t.Name()))
	g.await(t, "step")
	run.signalGroup(t, syscall.SIGTERM)
	assert.Equal(t, 1, run.exitCode(), &run.output)
	assert.Equal(t, []string{"teardown", "later"}, g.marked())
	assert.Equal(t, "interrupted by SIGTERM", run.results(t).Interrupted)
}

func TestAnAppInTheTestsProcessMayReloadOnHangup(t *testing.T) {
	if opts, ok := asUser(); ok {
		reload := make(chan os.Signal, 1)
		signal.Notify(reload, syscall.SIGHUP)
		seqtest.Test(t, opts, func(s *seqtest.Session) {
			require.NoError(s, syscall.Kill(os.Getpid(), syscall.SIGHUP))
			<-reload
			call(s, "/mark/reloaded")
		})
		return
	}
	a := newApp(t)
	run := newProject(t).launch(t, a, userTest(t, t.Name()))
	assert.Zero(t, run.exitCode(), &run.output)
	assert.NotContains(t, run.output.String(), "interrupted")
	assert.Equal(t, []string{"reloaded"}, a.marked())
}

func TestSignalWaitsForEveryCall(t *testing.T) {
	if opts, ok := asUser(); ok {
		t.Run("files", func(t *testing.T) {
			t.Parallel()
			seqtest.Run(t, opts)
		})
		t.Run("go", func(t *testing.T) {
			t.Parallel()
			opts := opts
			opts.Setup = func(t *testing.T, _ *seqtest.Env) { t.Cleanup(func() { post(opts.BaseURL + "/mark/setup") }) }
			seqtest.Test(t, opts, func(s *seqtest.Session) { call(s, "/mark/first") })
			seqtest.Test(t, opts, func(s *seqtest.Session) {
				s.Cleanup(func() { call(s, "/mark/cleanup") })
				call(s, "/gate/step")
			})
		})
		return
	}
	p, g := newGatedProject(t)
	run := p.launch(t, g.app, userTest(t, t.Name(), "-test.parallel=2"))
	g.await(t, "step")
	g.await(t, "step")
	run.signalGroup(t, syscall.SIGINT)
	g.await(t, "teardown")
	require.Eventually(t, func() bool { return len(g.marked()) == 4 }, time.Minute, time.Millisecond)
	close(g.open["teardown"])
	run.assertDiedOf(t, syscall.SIGINT)
	assert.Equal(t, []string{"first", "cleanup", "setup", "setup", "teardown"}, g.marked())
	assert.Len(t, run.results(t).Sequences, 3)
}

func TestSignalWaitsForACallWithinATest(t *testing.T) {
	if opts, ok := asUser(); ok {
		t.Cleanup(func() { post(opts.BaseURL + "/mark/went-on") })
		t.Run("outer", func(t *testing.T) {
			seqtest.Test(t, opts, func(s *seqtest.Session) {
				s.Cleanup(func() { call(s, "/mark/outer") })
				t.Run("inner", func(t *testing.T) { seqtest.Run(t, opts) })
			})
		})
		return
	}
	p, g := newGatedProject(t)
	run := p.launch(t, g.app, userTest(t, t.Name()))
	g.await(t, "step")
	run.signalGroup(t, syscall.SIGTERM)
	g.await(t, "teardown")
	require.Eventually(t, func() bool { // the outer call has left its body behind, and reported
		_, err := os.Stat(filepath.Join(p.dir, "results.json"))
		return err == nil
	}, time.Minute, time.Millisecond)
	close(g.open["teardown"])
	run.assertDiedOf(t, syscall.SIGTERM)
	assert.Equal(t, []string{"outer", "teardown"}, g.marked())
	assert.Len(t, run.results(t).Sequences, 2)
}

func TestSignalBetweenCalls(t *testing.T) {
	if opts, ok := asUser(); ok {
		seqtest.Test(t, opts, func(s *seqtest.Session) { call(s, "/mark/first") })
		post(opts.BaseURL + "/gate/step")
		return
	}
	p, g := newGatedProject(t)
	run := p.launch(t, g.app, userTest(t, t.Name()))
	g.await(t, "step")
	run.signalGroup(t, syscall.SIGTERM)
	run.assertDiedOf(t, syscall.SIGTERM)
	assert.Empty(t, run.output.String(), "no handler is left")
	require.Len(t, run.results(t).Sequences, 1)
	assert.Equal(t, result.Pass, run.results(t).Sequences[0].Verdict)
}

func TestSignalsLeaveNoGoroutine(t *testing.T) {
	if _, ok := asUser(); ok {
		before := runtime.NumGoroutine()
		seqtest.Run(t, seqtest.Options{})
		for runtime.NumGoroutine() > before {
			time.Sleep(time.Millisecond)
		}
		return
	}
	p := newProject(t)
	p.write(t, "a", "", `assert "left": 1, "operator": "equals", "right": 1`)
	run := p.launch(t, newApp(t), userTest(t, t.Name(), "-test.timeout=1m"))
	assert.Zero(t, run.exitCode(), &run.output)
}

func TestSignalStopsTheWebServerLast(t *testing.T) {
	if opts, ok := asUser(); ok {
		opts.AllowCommands = true
		seqtest.Test(t, opts, func(s *seqtest.Session) {
			s.Cleanup(func() { call(s, "/gate/teardown") })
			call(s, "/gate/step")
		})
		return
	}
	p, g := newGatedProject(t)
	g.HandleFunc("/ready", func(http.ResponseWriter, *http.Request) {
		if _, err := os.Stat(filepath.Join(p.dir, "started")); err != nil {
			panic(http.ErrAbortHandler)
		}
	})
	settings := fmt.Sprintf(`{"webServer": {"url": "%s/ready", "command": "trap ': > stopped; exit' TERM; : > started; sleep 300 & wait"}}`, g.url)
	require.NoError(t, os.WriteFile(filepath.Join(p.dir, "seqtest.json"), []byte(settings), 0o644))
	run := p.launch(t, g.app, userTest(t, t.Name()))
	g.await(t, "step")
	run.signalGroup(t, syscall.SIGTERM)
	g.await(t, "teardown")
	assert.NoFileExists(t, filepath.Join(p.dir, "stopped"))
	close(g.open["teardown"])
	run.assertDiedOf(t, syscall.SIGTERM)
	assert.FileExists(t, filepath.Join(p.dir, "stopped"), "it is asked to stop, and not killed")
}

func TestHangup(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs the command built")
	}
	command := func(t *testing.T, g *gated, args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), binary, append(args, "--base-url", g.url)...)
	}
	for name, args := range map[string][]string{
		"run":   {"run", "-v", "--results", "results.json"},
		"watch": {"run", "--watch", "--results", "results.json"},
		"audit": {"audit"},
		"mcp":   {"mcp", "--headless"},
	} {
		t.Run(name, func(t *testing.T) {
			p, g := newGatedProject(t)
			cmd := command(t, g, args...)
			input, err := cmd.StdinPipe()
			require.NoError(t, err)
			run, hangUp := p.launchUnread(t, g.app, cmd)
			_, err = io.WriteString(input, runOverMCP) // the others do not read it
			require.NoError(t, err)
			g.await(t, "step")
			hangUp()
			run.signalGroup(t, syscall.SIGHUP)
			g.await(t, "teardown")
			run.signalGroup(t, syscall.SIGHUP) // the shell's, and then the kernel's
			close(g.open["teardown"])
			run.assertDiedOf(t, syscall.SIGHUP)
			assert.Equal(t, []string{"teardown"}, g.marked())
			if args[0] == "run" {
				assert.Equal(t, "interrupted by SIGHUP", run.results(t).Interrupted)
			}
		})
	}
	t.Run("nohup", func(t *testing.T) {
		p, g := newGatedProject(t)
		close(g.open["teardown"])
		run := p.launch(t, g.app, ignoring("HUP", command(t, g, "run", "--results", "results.json")))
		g.await(t, "step")
		run.signalGroup(t, syscall.SIGHUP)
		run.signalGroup(t, syscall.SIGTERM)
		assert.Equal(t, 1, run.exitCode(), &run.output)
		assert.Equal(t, "interrupted by SIGTERM", run.results(t).Interrupted)
	})
}

const runOverMCP = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"replay","arguments":{"action":"run","name":"a"}}}
`
