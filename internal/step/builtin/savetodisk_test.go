package builtin_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestSaveToDisk(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/a.txt", "first")
	env.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("cookie=" + r.Header.Get("Cookie") + " key=" + r.FormValue("key")))
	})
	env.Mux.HandleFunc("/huge", func(w http.ResponseWriter, _ *http.Request) {
		for range 51 {
			_, _ = w.Write(make([]byte, 1<<20))
		}
	})
	const first = `saveToDisk "url": "/a.txt", "filename": "out.txt"`
	t.Setenv("SAVE_KEY", "very-secret")
	out := env.Run(t, runtest.Case{Page: `<script>document.cookie = 'a=1'</script>`, Output: `"mimeType":"text/plain`, Steps: []string{
		`storage getCookies`, first, `saveToDisk "url": "/echo?key={{env:SAVE_KEY}}", "filename": "out.txt", "overwriteIfExists": true`}})
	require.Len(t, out.Artifacts, 1)
	saved, err := os.ReadFile(out.Artifacts[0].Path)
	require.NoError(t, err)
	assert.Equal(t, "cookie= key=***", string(saved), "CK-6")

	fails := func(name, says string, steps ...string) runtest.Case {
		return runtest.Case{Name: name, Steps: steps, FailsAt: len(steps), Says: []string{says}}
	}
	env.Check(t,
		fails("exists", "overwriteIfExists", first, first),
		fails("not 2xx", "404 Not Found", `saveToDisk "url": "/none", "filename": "a"`),
		fails("too large", "50 MB", `saveToDisk "url": "/huge", "filename": "a"`),
		fails("slash", `"filename" must be a name`, `saveToDisk "url": "/a.txt", "filename": "a/b"`),
		fails("backslash", `"filename" must be a name`, `saveToDisk "url": "/a.txt", "filename": "a\\b"`),
		fails("dots", `"filename" must be a name`, `saveToDisk "url": "/a.txt", "filename": ".."`),
	)
}
