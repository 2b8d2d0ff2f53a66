// Package runtest lets a test run sequences, written inline, in a real browser
// against pages that it serves.
package runtest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// An Env is an engine, its sequences folder and a site.
type Env struct {
	Engine *runner.Engine
	Dir    string         // the sequences folder
	Mux    *http.ServeMux // the site; POST /mark/{label} is taken
	URL    string         // the site's origin
	// OtherURL is the same site under another host name, which makes it cross-site.
	OtherURL string

	mu    sync.Mutex
	pages map[string]string
	marks []string
	count int
}

// New returns an Env that is closed with the test. Folders that options leave empty are temporary.
func New(t testing.TB, options runner.Options) *Env {
	t.Helper()
	root := t.TempDir()
	options.Dir = cmp.Or(options.Dir, filepath.Join(root, "sequences"))
	options.Browser = cmp.Or(options.Browser, os.Getenv("SEQTEST_BROWSER"))
	options.StateDir = cmp.Or(options.StateDir, filepath.Join(root, ".seqtest"))
	require.NoError(t, os.MkdirAll(options.Dir, 0o755))
	e := &Env{Dir: options.Dir, Mux: http.NewServeMux(), pages: map[string]string{}}
	e.Mux.HandleFunc("/", e.servePage)
	e.Mux.HandleFunc("POST /mark/{label}", func(_ http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.marks = append(e.marks, r.PathValue("label"))
	})
	server := httptest.NewServer(e.Mux)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	e.URL, e.OtherURL = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)

	var err error
	e.Engine, err = runner.New(options)
	require.NoError(t, err)
	t.Cleanup(e.Engine.Close)
	return e
}

// NeedsBrowser leaves a test out of go test -short, which make quick runs with no
// browser to be had. In any other run a missing browser fails the test.
func NeedsBrowser(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a browser, which -short leaves out")
	}
}

// Expand replaces $URL and $OTHER with the site's origins.
func (e *Env) Expand(text string) string {
	return strings.NewReplacer("$URL", e.URL, "$OTHER", e.OtherURL).Replace(text)
}

// Page serves content, expanded, at a path. It is HTML unless the path's extension says otherwise.
func (e *Env) Page(path, content string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.pages[path] = e.Expand(content)
}

func (e *Env) servePage(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	content, ok := e.pages[r.URL.Path]
	e.mu.Unlock()
	if !ok {
		http.NotFound(w, r)
		return
	}
	kind := cmp.Or(mime.TypeByExtension(path.Ext(r.URL.Path)), "text/html; charset=utf-8")
	if w.Header().Set("Content-Type", kind); strings.HasPrefix(kind, "text/html") {
		content = "<!doctype html>" + content
	}
	_, _ = io.WriteString(w, content)
}

// Marks returns the labels that have been posted to /mark/{label}, in order.
func (e *Env) Marks() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return append([]string{}, e.marks...)
}

// Write puts a file, expanded, into the sequences folder.
func (e *Env) Write(t testing.TB, name, content string) {
	t.Helper()
	file := filepath.Join(e.Dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
	require.NoError(t, os.WriteFile(file, []byte(e.Expand(content)), 0o644))
}

// Steps turns short steps into a JSON array with one on each line. A short step is
// a tool's name, perhaps an action, and perhaps the members of its params:
//
//	input click "selector": "#pay"
//	wait "ms": 5
func Steps(short ...string) string {
	lines := make([]string, len(short))
	for i, s := range short {
		head, members, found := strings.Cut(s, `"`)
		var params []string
		words := strings.Fields(head)
		if len(words) > 1 {
			params = append(params, fmt.Sprintf(`"action": %q`, words[1]))
		}
		if found {
			params = append(params, `"`+members)
		}
		lines[i] = fmt.Sprintf(`{"tool": %q, "params": {%s}}`, words[0], strings.Join(params, ", "))
	}
	return "[\n" + strings.Join(lines, ",\n") + "\n]"
}

// File returns a sequence file. fields, if not empty, are more of its members.
func File(name, fields string, steps ...string) string {
	if fields != "" {
		fields += ", "
	}
	return fmt.Sprintf(`{"name": %q, %s"commands": %s}`, name, fields, Steps(steps...))
}

// Helper writes a sequence for others to call by name.
func (e *Env) Helper(t testing.TB, name, fields string, steps ...string) {
	t.Helper()
	e.Write(t, "_helpers/"+name+".json", File(name, fields, steps...))
}

// Load reads the tree and finds a sequence in it.
func (e *Env) Load(t testing.TB, name string) (*suite.Suite, *suite.Sequence) {
	t.Helper()
	tree, err := e.Engine.Load()
	require.NoError(t, err)
	seq, err := tree.Find(name)
	require.NoError(t, err)
	return tree, seq
}

// A Case is a sequence, and how it must end.
type Case struct {
	Name    string
	Page    string   // HTML, which becomes its startUrl
	Fields  string   // more members of the file, such as "tags": ["ui"]
	Steps   []string // see Steps
	Options runner.RunOptions

	// With none of these it must pass. FailsAt is the failed step, and the error must contain each of Says.
	FailsAt int
	Says    []string
	Verdict result.Verdict
	// Output, if not empty, must be in the last step's output, which is compact JSON.
	Output string
}

// Start runs a case, with the site as the base URL unless the options have one, and does not judge it.
// One that is seen to use a browser calls [NeedsBrowser].
func (e *Env) Start(ctx context.Context, t testing.TB, c Case) *result.Sequence {
	t.Helper()
	e.mu.Lock()
	e.count++
	name := fmt.Sprintf("case-%d", e.count)
	e.mu.Unlock()
	fields := c.Fields
	if c.Page != "" {
		e.Page("/"+name, c.Page)
		fields = strings.TrimSuffix(fmt.Sprintf(`"startUrl": "$URL/%s", %s`, name, fields), ", ")
	}
	doc, err := jsonv.Parse(e.Expand(File(name, fields, c.Steps...)))
	require.NoError(t, err)
	tree, err := e.Engine.Load()
	require.NoError(t, err)
	tree = tree.With(suite.Parse(name+".json", doc, e.Engine.Table()))
	seq, err := tree.Find(name)
	require.NoError(t, err)
	if p := plan.New(tree, e.Engine.Table()).Program(seq); p.Runs() && (p.UsesBrowser || c.Page != "") {
		NeedsBrowser(t)
	}
	if c.Options.BaseURL == "" {
		c.Options.BaseURL, c.Options.KeepOrigins = e.URL, []string{e.OtherURL}
	}
	session := e.Engine.NewSession(false)
	defer session.Close()
	return session.Run(ctx, tree, seq, c.Options)
}

// Run runs a case and checks how it ended.
func (e *Env) Run(t testing.TB, c Case) *result.Sequence {
	t.Helper()
	out := e.Start(t.Context(), t, c)
	if c.Verdict == "" {
		if c.Verdict = result.Pass; c.FailsAt > 0 || len(c.Says) > 0 {
			c.Verdict = result.Fail
		}
	}
	require.Equal(t, c.Verdict, out.Verdict, out.Error)
	assert.Equal(t, c.FailsAt, out.FailedStep, out.Error)
	for _, text := range c.Says {
		assert.Contains(t, out.Error, e.Expand(text))
	}
	if c.Output != "" {
		assert.Contains(t, out.Steps[len(out.Steps)-1].Output, e.Expand(c.Output))
	}
	return out
}

// Check runs each case as a subtest.
func (e *Env) Check(t *testing.T, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { e.Run(t, c) })
	}
}
