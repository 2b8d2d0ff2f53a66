package pocketbase_test

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/ui"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
)

// A breakage is a way to break the app, and what the failure must then say.
type breakage struct {
	apply func(env *seqtest.Env, app core.App)
	named []string
}

var breakages = map[string]breakage{
	"500": {
		apply: func(_ *seqtest.Env, app core.App) {
			app.OnRecordCreateRequest().BindFunc(func(e *core.RecordRequestEvent) error {
				return e.InternalServerError("The post was not saved.", errors.New("database is locked"))
			})
		},
		named: []string{"POST", "/records", "500", "The post was not saved.", "database is locked"},
	},
	"panic": {
		apply: func(_ *seqtest.Env, app core.App) {
			app.OnRecordCreateRequest().BindFunc(func(e *core.RecordRequestEvent) error {
				var seen map[string]bool
				seen[e.Record.Id] = true //nolint:staticcheck // this is the breakage
				return e.Next()
			})
		},
		named: []string{"500", "assignment to entry in nil map", "broken_test.go:"},
	},
	"exception": {
		apply: func(env *seqtest.Env, _ core.App) {
			app := env.Handler
			env.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if isMain, _ := path.Match("/_/assets/index-*.js", r.URL.Path); !isMain {
					app.ServeHTTP(w, r)
					return
				}
				script, _ := fs.ReadFile(ui.DistDirFS, strings.TrimPrefix(r.URL.Path, "/_/"))
				w.Header().Set("Content-Type", "text/javascript")
				_, _ = io.WriteString(w, "analytics.start();\n"+string(script))
			})
		},
		named: []string{"ReferenceError: analytics is not defined", "index-"},
	},
}

// TestFailuresNameTheirCause runs itself in another process for each breakage, and reads what that prints.
func TestFailuresNameTheirCause(t *testing.T) {
	if name := os.Getenv("BREAKAGE"); name != "" {
		seqtest.Test(t, seqtest.Options{Artifacts: t.TempDir(), Setup: func(t *testing.T, env *seqtest.Env) {
			serveSignedIn(t, env)
			breakages[name].apply(env, env.State.(*backend))
		}}, createPost)
		return
	}
	for name, b := range breakages {
		t.Run(name, func(t *testing.T) {
			broken := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFailuresNameTheirCause$")
			broken.Env = append(os.Environ(), "BREAKAGE="+name, "SEQTEST_AUDIT=")
			out, err := broken.CombinedOutput()
			t.Logf("%s", out)
			require.Error(t, err)
			for _, text := range b.named {
				assert.Contains(t, string(out), text)
			}
		})
	}
}
