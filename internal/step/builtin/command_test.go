//go:build unix

package builtin_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func commandEnv(t *testing.T) *runtest.Env {
	settings := config.Default()
	settings.AllowCommands = true
	return runtest.New(t, runner.Options{Settings: settings})
}

func TestCMD1_NeedsLeave(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Helper(t, "hidden", "", `command "argv": ["true"]`)
	e.Check(t,
		runtest.Case{Name: "before step 1", Steps: []string{`request "url": "/mark/a", "method": "POST"`, `command "argv": ["true"]`}, Says: []string{"--allow-commands"}},
		runtest.Case{Name: "behind a token", Steps: []string{`forEach "in": ["hidden"], "as": "x", "do": "{{var:to}}"`},
			Options: runner.RunOptions{Variables: map[string]string{"to": "hidden"}}, FailsAt: 1, Says: []string{"--allow-commands"}},
	)
	assert.Empty(t, e.Marks())
}

func TestCMD2_AValueIsNeverSyntax(t *testing.T) {
	e := commandEnv(t)
	const value = `a b; echo $(echo no) '"*`
	echoes := func(name, command string) runtest.Case {
		return runtest.Case{Name: name, Options: runner.RunOptions{Variables: map[string]string{"v": value}}, Steps: []string{
			`command "assignTo": "out", ` + command, `assert "left": "{{var:out.stdout}}", "operator": "equals", "right": "[{{var:v}}]"`,
		}}
	}
	refused := func(name, command, says string) runtest.Case {
		return runtest.Case{Name: name, Steps: []string{"command " + command}, Says: []string{says}}
	}
	e.Check(t,
		echoes("argv", `"argv": ["printf", "[%s]", "{{var:v}}"]`),
		echoes("env", `"command": "printf '[%s]' \"$V\"", "env": {"V": "{{var:v}}"}`),
		echoes("a shell's own arguments", `"argv": ["sh", "-c", "printf '[%s]' \"$1\"", "sh", "{{var:v}}"]`),
		refused("in a line", `"command": "echo {{var:v}}"`, "cannot hold a token"),
		refused("as the program", `"argv": ["{{var:v}}"]`, "cannot name its program"),
		refused("as the list", `"argv": "{{var:v}}"`, "cannot name its program"),
		refused("in sh -c", `"argv": ["/bin/bash", "-eo", "pipefail", "-c", "echo {{var:v}}"]`, "as shell syntax"),
		refused("in cmd", `"argv": ["CMD.EXE", "/c", "echo", "{{var:v}}"]`, "as shell syntax"),
	)
}

func TestCMD3_Outcomes(t *testing.T) {
	t.Setenv("SHOP_KEY", "hunter2-hunter2")
	e := commandEnv(t)
	e.Write(t, "_data/here.txt", "found")
	e.Check(t,
		runtest.Case{Name: "allowFailure", Steps: []string{`command "command": "printf a; printf b >&2; exit 3", "allowFailure": true`},
			Output: `{"stdout":"a","stderr":"b","exitCode":3}`},
		runtest.Case{Name: "SCN6 a failure", Steps: []string{`command "command": "echo bad $K >&2; exit 3", "env": {"K": "{{env:SHOP_KEY}}"}`},
			FailsAt: 1, Says: []string{"exit status 3", "stderr:  bad ***"}},
		runtest.Case{Name: "no such program", Steps: []string{`command "argv": ["no-such-program"], "allowFailure": true`}, FailsAt: 1, Says: []string{"cannot start it"}},
		runtest.Case{Name: "neither", Steps: []string{`command "cwd": "."`}, FailsAt: 1, Says: []string{`one of "argv" and "command"`}},
		runtest.Case{Name: "cwd", Steps: []string{`command "argv": ["cat", "here.txt"], "cwd": "_data"`}, Output: "found"},
		runtest.Case{Name: "1 MiB", Output: "1048576", Steps: []string{
			`command "command": "yes | head -c 3000000", "assignTo": "out"`, `script "script": "return ctx.out.stdout.length"`,
		}},
		runtest.Case{Name: "timeout", Steps: []string{`command "argv": ["sleep", 600], "allowFailure": true`},
			Options: runner.RunOptions{StepTimeout: 200 * time.Millisecond}, FailsAt: 1, Says: []string{"step timeout"}},
	)
}

func TestCMD3_CancelKillsTheGroup(t *testing.T) {
	e := commandEnv(t)
	pipe := filepath.Join(e.Dir, "pid")
	require.NoError(t, exec.Command("mkfifo", pipe).Run())
	ctx, cancel := context.WithCancel(t.Context())
	pid := make(chan []byte, 1)
	go func() {
		defer cancel()
		data, _ := os.ReadFile(pipe)
		pid <- data
	}()
	out := e.Start(ctx, t, runtest.Case{Steps: []string{`command "command": "sleep 600 & echo $! >pid; wait", "cwd": "."`}})
	require.Equal(t, 1, out.FailedStep, out.Error)
	assert.Empty(t, out.Failure.Class)
	child := strings.TrimSpace(string(<-pid))
	require.NotEmpty(t, child)
	state, err := exec.Command("ps", "-o", "stat=", "-p", child).Output()
	require.NotErrorIs(t, err, exec.ErrNotFound)
	assert.Regexp(t, `^\s*(Z.*\s*)?$`, string(state))
}
