package scenario_test

import (
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"seqtest": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}

// TestUsersSuite is the test that a user writes. Only goTest runs it.
func TestUsersSuite(t *testing.T) {
	dir := os.Getenv("USERS_SUITE")
	if dir == "" {
		t.Skip("it is run by other tests, in a process of its own")
	}
	options := seqtest.Options{Dir: dir}
	if os.Getenv("USERS_HANDLER") != "" { // only a pass against a handler may be cached
		options.Handler = http.NotFoundHandler()
	}
	seqtest.Run(t, options)
}

// goTest runs a folder under Go's test runner, from another folder, and reports whether it passed.
func goTest(t *testing.T, workDir, dir string, args ...string) (output string, passed bool) {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, append([]string{"-test.v", "-test.run=^TestUsersSuite$"}, args...)...)
	cmd.Dir = workDir
	cmd.Env = append(cmd.Environ(), "USERS_SUITE="+dir, "GITHUB_ACTIONS=", "GITHUB_STEP_SUMMARY=")
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}
