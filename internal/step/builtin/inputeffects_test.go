package builtin_test

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
)

func buttonThat(script string) string {
	return withLog + `<button id=b onclick="` + script + `">B</button>`
}

func varIs(path, want string) string {
	return `assert "left": "{{var:` + path + `}}", "operator": "equals", "right": ` + want
}

func TestIN1_Dialog(t *testing.T) {
	asks := buttonThat(`log.push(confirm('Delete it?'))`)
	inputEnv(t).Check(t,
		inputOK("for one step only", asks, clickB+`, "dialog": {"action": "dismiss", "message": "Delete"}`, clickB, logIs("false,true")),
		inputOK("prompt", buttonThat(`log.push(prompt('Name?', 'x'))`), clickB+`, "dialog": {"action": "accept", "text": "Ada"}`, clickB+`, "dialog": {"action": "accept"}`, logIs("Ada,x")),
		inputOK("late", buttonThat(`setTimeout(() => log.push(confirm('?')), 350)`), clickB+`, "dialog": {"action": "dismiss"}`, logIs("false")),
		inputOK("by a key", asks, `input press "key": "Enter", "selector": "#b", "dialog": {"action": "dismiss"}`, logIs("false")),
		inputOK("staying on the page", withLog+`<a id=b href=/late>go</a><script>onbeforeunload = (e) => e.preventDefault()</script>`, clickB+`, "dialog": {"action": "dismiss"}`, logIs("")),
		inputFails("another message", asks, clickB+`, "dialog": {"action": "accept", "message": "Save"}`, "another message", `"Delete it?"`, `"Save"`),
		inputFails("none", buttonThat(`oops()`), clickB+briefly+`, "dialog": {"action": "accept"}`, "no dialog opened", "oops is not defined"),
		inputFails("none by a key", asks, `input press "key": "a", "dialog": {"action": "accept"}`+briefly, "no dialog opened"),
		inputFails("G1 hover would ignore it", asks, `input hover "selector": "#b", "dialog": {"action": "accept"}`, `"dialog"`),
	)
}

func TestIN1_Popup(t *testing.T) {
	env := inputEnv(t)
	env.Page("/tab", `<button id=t onclick="fetch('/late').then(() => this.textContent = 'done')">T</button><button id=x onclick="window.close()">X</button>`)
	serveBroken(env)
	env.Page("/draws", `<p id=p></p><script>fetch('/late').then(() => p.textContent = 'drawn')</script>`)
	env.Page("/brief", `<script>opener.log.push('in'); close()</script>`)
	const popup, there = clickB + `, "popup": "the new tab"`, `, "connectionReason": "the new tab"`
	opens := func(name, page, more string) runtest.Case {
		return inputOK(name, page, popup+more, nowShows("#t", "T")+there, `input click "selector": "#t"`+there, nowShows("#t", "done")+there, nowTrue(`window.b`))
	}
	link := `<a id=b target=_blank href=/tab>go</a>`
	env.Check(t,
		opens("a link", link, ""),
		opens("a cross-site link", `<a id=b target=_blank href=$OTHER/tab>go</a>`, ""),
		opens("window.open", buttonThat(`window.open('/tab', '', 'width=400,height=300')`), ""),
		opens("late", buttonThat(`setTimeout(() => window.open('/tab'), 350)`), ""),
		opens("the middle button", `<a id=b href=/tab>go</a>`, `, "button": "middle"`),
		inputOK("A2 its own work", buttonThat(`window.open('/draws')`), popup, nowShows("p", "drawn")+there),
		inputOK("written to", buttonThat(`window.open().document.write('<p>Hi</p>')`), popup, nowShows("p", "Hi")+there),
		inputOK("it closes itself at once", buttonThat(`window.open('/brief')`), popup, `wait "expression": "log.length"`),
		inputOK("a click closes it", buttonThat(`window.open('/tab')`), popup, `input click "selector": "#x"`+there, popup),
		inputOK("unasked", link+withLog+`<button id=c onclick="window.open('/never'); log.push(1)">C</button>`, clickB, `input click "selector": "#c"`, logIs("1")),
		runtest.Case{Name: "an earlier one does not count", Page: link + `<p>x`, Steps: []string{clickB + `, "popup": "first"`, `input click "selector": "p", "popup": "second"` + briefly},
			FailsAt: 2, Says: []string{"no new tab opened"}},
		runtest.Case{Name: "the name is taken", Page: link, Steps: []string{popup, popup}, FailsAt: 2, Says: []string{"already live"}},
		inputFails("an error page", `<a id=b target=_blank href=/broken>go</a>`, popup, "in the new tab", "error page"),
	)
}

// serveBroken makes /broken drop the connection.
func serveBroken(env *runtest.Env) {
	env.Mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

func serveFiles(env *runtest.Env) {
	env.Mux.HandleFunc("/file/{text}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="my report.csv"`)
		if r.PathValue("text") == "cut" {
			w.Header().Set("Content-Length", "9999")
		}
		_, _ = io.WriteString(w, r.PathValue("text"))
	})
}

const downloadB = clickB + `, "download": {"saveAs": "d"}`

func TestIN1_Download(t *testing.T) {
	env := inputEnv(t)
	serveFiles(env)
	env.Page("/inner", `<a id=b href=/file/abc>get</a>`)
	gets := func(name, page string) runtest.Case {
		return inputOK(name, page, downloadB, varIs("d.filename", `"my report.csv"`), varIs("d.size", "3"), varIs("d.text", `"abc"`), nowTrue(`window.b`))
	}
	env.Check(t,
		gets("a link", `<a id=b href=/file/abc>get</a>`),
		gets("in a new tab", `<a id=b target=_blank href=/file/abc>get</a>`),
		gets("through a new frame", buttonThat(`document.body.appendChild(document.createElement('iframe')).src = '/file/abc'`)),
		gets("a blob", buttonThat(`Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['abc'])), download: 'my report.csv'}).click()`)),
		inputOK("in a frame", `<iframe src=$OTHER/inner></iframe>`, `input press "key": "Enter", "selector": "iframe >> #b", "download": {"saveAs": "d"}`, varIs("d.text", `"abc"`)),
		inputOK("uploaded again", `<a id=b href=/file/abc>get</a><input id=f type=file>`, downloadB, `input upload "selector": "#f", "files": "{{var:d.path}}"`, nowTrue(`f.files[0].size == 3`)),
		inputFails("none", loggedButton, downloadB+briefly, "no download began"),
		inputFails("broken off", `<a id=b href=/file/cut>get</a>`, downloadB, "did not finish"),
	)
	t.Run("parallel sequences and equal names", func(t *testing.T) {
		runtest.NeedsBrowser(t)
		var wg sync.WaitGroup
		outs := make([]*result.Sequence, 3)
		for i := range outs {
			wg.Go(func() {
				outs[i] = env.Start(t.Context(), t, inputOK("", buttonThat(fmt.Sprintf(`location = '/file/%d-' + log.push(0)`, i)), downloadB, downloadB))
			})
		}
		wg.Wait()
		for i, out := range outs {
			require.Len(t, out.Artifacts, 2, out.Error)
			for n, artifact := range out.Artifacts {
				data, err := os.ReadFile(artifact.Path)
				require.NoError(t, err)
				assert.Equal(t, fmt.Sprintf("%d-%d", i, n+1), string(data))
			}
		}
	})
}

func TestCK6_SavedFilesAreMasked(t *testing.T) {
	t.Setenv("FILE_KEY", "secret")
	env := inputEnv(t)
	const binary = "\x89PNG\r\n\x1a\n\x00secret"
	for name, c := range map[string][2]string{
		"utf-8": {"é,secret", "é,***"}, "latin-1": {"\xe9,secret", "\xe9,***"},
		"utf-16": {"\xff\xfes\x00e\x00c\x00r\x00e\x00t\x00", "***"}, "binary": {binary, binary},
	} {
		env.Mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, c[0]) })
		out := env.Run(t, inputOK("", `<a id=b download href=/`+name+`>get</a>`, downloadB, varIs("d.size", fmt.Sprint(len(c[0]))),
			`saveToDisk "url": "/`+name+`?{{env:FILE_KEY}}", "filename": "fetched"`))
		require.Len(t, out.Artifacts, 2)
		for _, artifact := range out.Artifacts {
			data, err := os.ReadFile(artifact.Path)
			require.NoError(t, err)
			assert.Equal(t, c[1], string(data), artifact.Label)
		}
	}
}

func TestIN1_AnUnaskedDownloadLeavesNothing(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	env := inputEnv(t)
	serveFiles(env)
	out := env.Run(t, inputOK("", `<a id=b href=/file/abc>get</a><a id=c href=/file/other>get</a>`,
		clickB, `input click "selector": "#c", "download": {"saveAs": "d"}`, varIs("d.text", `"other"`), clickB, nowTrue(`window.b`)))
	assert.Len(t, out.Artifacts, 1)
	env.Engine.Close()
	require.NoError(t, filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		assert.NotContains(t, path, "report")
		return err
	}))
}

func TestIN1_Response(t *testing.T) {
	env := inputEnv(t)
	serveBroken(env)
	env.Mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Methods", "*")
		w.Header()["X-Many"] = []string{"a", "b"}
		if r.Method != http.MethodOptions {
			w.WriteHeader(http.StatusCreated)
			_, _ = fmt.Fprintf(w, `{"method": %q, "é": 1}`, r.Method)
		}
	})
	env.Mux.Handle("/login", http.RedirectHandler("/late", http.StatusSeeOther))
	env.Mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	env.Page("/inner", buttonThat(`fetch('/api')`))
	expecting := func(url string) string { return clickB + `, "response": {"saveAs": "r", "url": "` + url + `"}` }
	env.Check(t,
		inputOK("as request stores it", buttonThat(`fetch('/api'); fetch('/api', {method: 'POST'})`), clickB+`, "response": {"url": "/api", "method": "POST", "saveAs": "r"}`,
			varIs("r.status", "201"), varIs("r.ok", "true"), varIs("r.statusText", `"Created"`), varIs("r.headers.x-many", `"a, b"`), varIs("r.body", `"{\"method\": \"POST\", \"é\": 1}"`)),
		inputOK("an error status", buttonThat(`fetch('/gone')`), expecting("/gone"), varIs("r.status", "404")),
		inputOK("no content", buttonThat(`fetch('/empty')`), expecting("/empty"), varIs("r.body", `""`)),
		inputOK("a body that the page never reads", buttonThat(`fetch('/late')`), expecting("/late"), varIs("r.body", `"late"`)),
		inputOK("the page leaves at once", buttonThat(`fetch('/api').then((r) => r.text()).then(() => location = '$OTHER/inner')`), expecting("/api"), varIs("r.body.method", `"GET"`)),
		inputOK("a navigation", `<a id=b href=/late>go</a>`, expecting("/late"), varIs("r.body", `"late"`)),
		inputOK("a redirect", `<form method=post action=/login><button id=b>go</button></form>`, expecting("/login"), varIs("r.status", "303"), varIs("r.headers.location", `"/late"`)),
		inputOK("not the preflight", buttonThat(`fetch('$OTHER/api', {method: 'PUT'})`), expecting("/api"), varIs("r.body.method", `"PUT"`)),
		inputOK("in a frame", `<iframe src=$OTHER/inner></iframe>`, `input click "selector": "iframe >> #b", "response": {"url": "/api", "saveAs": "r"}`, varIs("r.body.method", `"GET"`)),
		inputOK("by a key, unsaved", buttonThat(`fetch('/api')`), `input press "key": "Space", "selector": "#b", "response": {"url": "/api"}`),
		inputFails("another one", buttonThat(`fetch('/late')`), expecting("/api")+`, "timeoutMs": 500`, `no response came for "/api"`, "GET $URL/late"),
		inputFails("it fails", buttonThat(`fetch('/broken').catch(() => {})`), expecting("/broken")+`, "timeoutMs": 500`, "no response came"),
		runtest.Case{Name: "an earlier one does not count", Page: buttonThat(`fetch('/late')`) + `<p>x`, FailsAt: 2, Says: []string{"no response came"},
			Steps: []string{clickB + `, "detectChanges": false`, `input click "selector": "p", "response": {"url": "/late"}, "timeoutMs": 200`}},
	)
}
