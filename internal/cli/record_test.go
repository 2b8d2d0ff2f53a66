//go:build unix

package cli_test

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestACL1_REC2_REC7_Record(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Page("/app", `<input id="pw" type="password"><button id="go" onclick="out.textContent = pw.value.length">Go</button><p id="out"></p>`)
	address, work := runtest.StartBrowser(t, "about:blank"), filepath.Dir(env.Dir)
	seqtest := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "seqtest", args...)
		cmd.Dir = work
		return cmd
	}
	// record returns all that the command printed.
	record := func(query string, use func(runtest.Person, *os.Process), args ...string) string {
		var out bytes.Buffer
		cmd := seqtest(append([]string{"record", "--connect", address}, args...)...)
		cmd.Stdout = &out
		pipe, err := cmd.StderrPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		stderr := bufio.NewReader(pipe)
		first, _ := stderr.ReadString('\n')
		require.Contains(t, first, "Recording.")
		use(runtest.Person{T: t, Page: runtest.Attach(t, address, query)}, cmd.Process)
		rest, _ := io.ReadAll(stderr)
		require.NoError(t, cmd.Wait(), string(rest))
		return out.String() + string(rest)
	}
	file := func(path string) string {
		data, err := os.ReadFile(filepath.Join(work, path))
		require.NoError(t, err)
		return string(data)
	}

	said := record("?1", func(p runtest.Person, command *os.Process) {
		p.Type("#pw", "hunter22")
		p.Click("#go")
		p.Assert("#out", "text")
		require.NoError(t, command.Signal(os.Interrupt))
	}, "../Sign in", "--url", env.URL+"/app?1", "--tags", "UI,smoke")
	assert.Contains(t, said, "Recorded 3 steps")
	assert.Contains(t, said, "set SEQTEST_SECRET_PW")
	assert.Contains(t, said, "Saved sequences/sign-in.json")
	saved := file("sequences/sign-in.json")
	assert.NotContains(t, said+saved, "hunter22")
	run := seqtest("run", "--tags", "ui")
	run.Env = append(os.Environ(), "SEQTEST_SECRET_PW=hunter22")
	out, err := run.CombinedOutput()
	require.NoError(t, err, string(out))

	said = record("?go", func(p runtest.Person, _ *os.Process) {
		p.Type("#pw", "hunter22")
		p.Finish("done")
	}, "In Go", "--url", env.URL+"/app?go", "--format", "go")
	assert.Contains(t, said, "Saved in-go_test.go")
	assert.Contains(t, file("in-go_test.go"), `(env("SEQTEST_SECRET_PW"))`)
	assert.NoFileExists(t, filepath.Join(env.Dir, "in-go.json"))

	said = record("?2", func(p runtest.Person, _ *os.Process) {
		p.Click("#go")
		p.Finish("cancel")
	}, "../Sign in", "--url", env.URL+"/app?2", "--overwrite", "--json")
	assert.Contains(t, said, `"cancelled": true`)
	assert.Equal(t, saved, file("sequences/sign-in.json"))

	out, err = seqtest("issue", "create", "--type", "bug", "--title", "Slow", "--start-url", env.URL+"/app?3").CombinedOutput()
	require.NoError(t, err, string(out))
	said = record("?3", func(p runtest.Person, _ *os.Process) {
		p.Click("#go")
		p.Finish("done")
	}, "--issue", "1", "--prefer-coordinates")
	assert.Contains(t, said, "Saved as the repro of bug 1.")
	repro := file(".seqtest/issues/sequences/bug-001-slow.json")
	assert.Contains(t, repro, `"name": "bug-1-repro"`)
	assert.Contains(t, repro, `"x": `)
	assert.NoFileExists(t, filepath.Join(env.Dir, "bug-1-repro.json"))
}
