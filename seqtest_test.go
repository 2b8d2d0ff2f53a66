package seqtest_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/config"
)

// TestFromAnotherModule runs each script in testdata/gotest in a module of its own that requires this one.
func TestFromAnotherModule(t *testing.T) {
	root, err := os.Getwd()
	require.NoError(t, err)
	mod, err := os.ReadFile("go.mod")
	require.NoError(t, err)
	sum, err := os.ReadFile("go.sum")
	require.NoError(t, err)
	goMod := strings.Replace(string(mod), "module github.com/seqtest/seqtest", "module example.com/shop", 1) +
		"\nrequire github.com/seqtest/seqtest v0.0.0\nreplace github.com/seqtest/seqtest => \"" + filepath.ToSlash(root) + "\"\n"
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	require.NoError(t, err)
	goCache, modCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	outside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(outside.Close)

	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "gotest"),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "GOCACHE="+goCache, "GOMODCACHE="+modCache, "GOPROXY=off", "GOFLAGS=-buildvcs=false -vet=off",
				"HOME="+t.TempDir(), "TMPDIR="+os.TempDir(), "OUTSIDE="+outside.URL, "ELSEWHERE="+t.TempDir(),
				"SEQTEST_BROWSER="+os.Getenv("SEQTEST_BROWSER"), "SEQTEST_NO_SANDBOX="+os.Getenv("SEQTEST_NO_SANDBOX"))
			if err := os.WriteFile(filepath.Join(env.WorkDir, "go.sum"), sum, 0o600); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), []byte(goMod), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"age": cmdAge, "readme": cmdReadme, "rerun": cmdRerun},
	})
}

// age PATH dates a tree back, since go test caches nothing that read a file just written.
func cmdAge(ts *testscript.TestScript, _ bool, args []string) {
	old := time.Now().Add(-time.Hour)
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, old, old) }))
}

// rerun has a shell run the first rerun line of the last output.
func cmdRerun(ts *testscript.TestScript, fails bool, _ []string) {
	_, rest, found := strings.Cut(ts.ReadFile("stdout"), "rerun:")
	line, _, _ := strings.Cut(rest, "\n")
	if err := ts.Exec("sh", "-c", line); !found || fails != (err != nil) {
		ts.Fatalf("the rerun line %q ended with: %v", line, err)
	}
}

func TestOptionsHasTheFieldsOfTheTable(t *testing.T) {
	want := []string{"Handler", "Setup", "Steps", "ReusePorts", "OpenAPI"}
	for _, o := range config.Table() {
		if o.Field != "" {
			want = append(want, o.Field)
		}
	}
	var got []string
	for field := range reflect.TypeFor[seqtest.Options]().Fields() {
		got = append(got, field.Name)
	}
	assert.ElementsMatch(t, want, got)
}
