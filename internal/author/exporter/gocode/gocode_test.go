package gocode_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/author/exporter/gocode"
	"github.com/seqtest/seqtest/internal/demoapp"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const rules2 = `"rules": 2`

func generate(t *testing.T, e *runtest.Env, name, folder string) (code string, warnings []string, err error) {
	t.Helper()
	tree, seq := e.Load(t, name)
	return gocode.Generate(gocode.Source{Sequence: seq, Tree: tree, Dir: e.Dir, Table: e.Engine.Table(), Settings: e.Engine.Options().Settings}, folder)
}

// newModule returns the folder of a module that requires this one.
func newModule(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../../../..")
	require.NoError(t, err)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		if name == "go.mod" {
			data = []byte(strings.Replace(string(data), "module github.com/seqtest/seqtest", "module example.com/shop", 1))
			data = fmt.Appendf(data, "\nrequire github.com/seqtest/seqtest v0.0.0\nreplace github.com/seqtest/seqtest => %q\n", filepath.ToSlash(root))
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

// exportTo writes a sequence's test into a folder, and returns its function's name.
func exportTo(t *testing.T, e *runtest.Env, name, folder string) string {
	t.Helper()
	code, _, err := generate(t, e, name, folder)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, name+"_test.go"), []byte(code), 0o600))
	return regexp.MustCompile(`(?m)^func (\w+)`).FindStringSubmatch(code)[1]
}

func goTest(t *testing.T, folder string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "-count=1", "-buildvcs=false")
	cmd.Dir = folder
	cmd.Env = append(cmd.Environ(), env...)
	out, _ := cmd.CombinedOutput() // each test's verdict is in it
	return string(out)
}

// API-7.
func TestTheDemoSuitePassesInGo(t *testing.T) {
	runtest.NeedsBrowser(t)
	app := httptest.NewServer(demoapp.New())
	defer app.Close()
	e := runtest.New(t, runner.Options{Dir: "../../../../sequences"})
	tree, err := e.Engine.Load()
	require.NoError(t, err)
	module := newModule(t)
	var tests []string
	for _, seq := range tree.Sequences {
		if !seq.IsHelper() {
			tests = append(tests, exportTo(t, e, seq.Name, module))
		}
	}
	require.NotEmpty(t, tests)
	out := goTest(t, module, "SEQTEST_BASE_URL="+app.URL)
	for _, test := range tests {
		assert.Contains(t, out, "--- PASS: "+test+" ")
	}
}

const form = `<title>Form</title><input id=name><input id=box type=checkbox><input id=file type=file><select><option>A<option>B</select>
<button id=ask onclick="out.textContent = prompt('Who?')">Ask</button><a href=/form?popup target=_blank>Open</a><p id=out></p>`

func TestAnExportKeepsTheVerdictOfItsFile(t *testing.T) {
	runtest.NeedsBrowser(t)
	t.Setenv("EXPORTED_KEY", "open-sesame-42")
	t.Setenv("EXPORTED_EMPTY", "")
	e := runtest.New(t, runner.Options{})
	e.Page("/form", form)
	e.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	e.Mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	e.Write(t, "in/photo.txt", "x")
	e.Helper(t, "on-opened", "", `assert "condition": "title", "operator": "equals", "right": "Form", "connectionReason": "opened"`)
	const start = rules2 + `, "startUrl": "$URL/form"`
	const echo = `request "url": "$URL/echo", "method": "POST", "saveAs": "r", "json": `
	same := func(left, right string) string {
		return fmt.Sprintf(`assert "left": %q, "operator": "equals", "right": %s`, left, right)
	}
	files := []struct {
		name, fields string
		steps        []string
		want         result.Verdict
	}{
		{"typed", start, []string{
			`input fill "selector": "#name", "text": "a\"{{unique}}"`, `input check "selector": "#box"`, `input select "selector": "select", "value": "B"`,
			`input upload "selector": "#file", "files": "photo.txt"`, `input click "selector": "#ask", "dialog": {"text": "Ada", "message": "Who"}`,
			`assert "selector": "#name", "condition": "value", "operator": "equals", "right": "a\"{{unique}}"`,
			`assert "selector": "#out", "condition": "texts", "operator": "equals", "right": ["Ada"]`,
			`assert "condition": "url", "operator": "equals", "right": "$URL/form"`,
			`assert "condition": "url", "operator": "contains", "right": "$URL/f"`,
			`clock set "time": "2031-05-01T10:00:00+02:00"`, `clock advance "ms": 90000`, `wait "expression": "new Date().getUTCHours() === 8"`,
			`network route "url": "$URL/api/*", "json": {"n": 1}`,
			`request "url": "$URL/api/n", "destination": "browser", "expectStatus": 200`,
			`request "url": "/echo", "method": "PUT", "json": [1], "cookies": "page", "redirect": "manual", "expectStatus": 200`,
		}, result.Pass},
		{"wrong-text", start, []string{`assert "selector": "a", "condition": "text", "operator": "equals", "right": "Shut", "timeoutMs": 0`}, result.Fail},
		{"path-is-no-url", start, []string{`assert "condition": "url", "operator": "equals", "right": "/form", "timeoutMs": 0`}, result.Fail},
		{"popups", start, []string{
			`input click "selector": "a", "popup": "type"`, `input fill "selector": "#name", "text": "x", "connectionReason": "type"`, `tab close "reference": "type"`,
			`input click "selector": "a", "popup": "unused"`, `input click "selector": "a", "popup": "opened"`, `replay run "name": "on-opened"`,
		}, result.Pass},
		{"launched", start, []string{
			`launchChrome "reference": "narrow", "width": 400, "height": 400`, `wait "expression": "innerWidth === 400 && document.title === 'Form'"`,
		}, result.Pass},
		{"values", rules2 + `, "params": [{"name": "n", "default": {"k": "{{unique}}"}}]`, []string{
			echo + `{"big": 9007199254740993, "none": null, "at": "{{timestamp+5}}", "arg": "{{args.n}}", "text": "{{ name }}"}`,
			`assert "left": "{{var:r.body}}", "operator": "contains", "right": "9007199254740993"`,
			same("{{var:r.body.at}}", `"{{timestamp+5}}"`), same("{{var:r.body.arg.k}}", `"{{args.n.k}}"`),
			`assert "left": "{{var:r.body.gone}}", "operator": "notExists"`, `assert "left": "{{var:r.body.none}}", "operator": "notExists"`,
		}, result.Pass},
		{"variable-is-no-url", start, []string{
			`inspect evaluateExpression "expression": "location.pathname", "saveAs": "p"`,
			`assert "condition": "url", "operator": "equals", "right": "{{var:p}}", "timeoutMs": 0`,
		}, result.Fail},
		{"order", rules2, []string{
			`request "url": "$URL/echo", "method": "POST", "saveAs": "r", "form": {"b": "1", "a": "2"}`, same("{{var:r.body}}", `"b=1&a=2"`),
			echo + `{"b": 1, "a": 2}`, same("is {{var:r.body}}", `"is {\"b\":1,\"a\":2}"`),
		}, result.Pass},
		{"key-exists", rules2, []string{echo + `{"id": 0}`, `assert "left": "{{var:r.body.id}}", "operator": "notExists"`}, result.Fail},
		{"status-read", rules2, []string{`request "url": "$URL/broken", "saveAs": "r"`, same("{{var:r.status}}", "500")}, result.Pass},
		{"status-unread", rules2, []string{`request "url": "$URL/broken", "saveAs": "r"`}, result.Fail},
		{"secret", rules2, []string{echo + `"{{env:EXPORTED_KEY}}"`, same("{{var:r.body}}", `"other"`)}, result.Fail},
		{"unset", rules2, []string{echo + `"{{env:EXPORTED_EMPTY}}"`}, result.Fail},
		{"teardown", rules2 + `, "teardown": ` + runtest.Steps(
			`request "url": "$URL/mark/first", "method": "POST", "expectStatus": 201`, `request "url": "$URL/mark/second", "method": "POST"`,
		), []string{echo + `1, "expectStatus": 404`}, result.Fail},
	}
	module := newModule(t)
	var verdicts []string
	for _, f := range files {
		e.Write(t, "in/"+f.name+".json", runtest.File(f.name, f.fields, f.steps...))
		tree, seq := e.Load(t, f.name)
		session := e.Engine.NewSession(false)
		ran := session.Run(t.Context(), tree, seq, runner.RunOptions{})
		session.Close()
		require.Equal(t, f.want, ran.Verdict, "%s: %s", f.name, ran.Error)
		verdicts = append(verdicts, fmt.Sprintf("--- %s: %s ", strings.ToUpper(string(f.want)), exportTo(t, e, f.name, module)))
	}
	out := goTest(t, module)
	for _, verdict := range verdicts {
		require.Contains(t, out, verdict)
	}
	assert.NotContains(t, out, "open-sesame-42")
	assert.Equal(t, []string{"first", "second", "first", "second"}, e.Marks())
}

func TestStepsBecomeTypedMethods(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	file, err := os.ReadFile("testdata/checkout.json")
	require.NoError(t, err)
	e.Write(t, "checkout.json", string(file))
	e.Helper(t, "sign-in", `"params": [{"name": "user"}]`, `navigate goto "url": "/"`)
	module := newModule(t)
	require.NoError(t, os.WriteFile(filepath.Join(module, "shop.go"), []byte("package shop\n"), 0o600))
	exportTo(t, e, "checkout", module)
	vet := exec.CommandContext(t.Context(), "go", "vet")
	vet.Dir = module
	out, err := vet.CombinedOutput()
	require.NoError(t, err, string(out))

	code, err := os.ReadFile(filepath.Join(module, "checkout_test.go"))
	require.NoError(t, err)
	const golden = "testdata/checkout.golden"
	if os.Getenv("UPDATE_GOLDEN") != "" {
		require.NoError(t, os.WriteFile(golden, code, 0o600))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), string(code))
}

func TestWhatGoCannotDoIsRefusedAtItsLine(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Helper(t, "stamps", "", `request "url": "/{{timestamp}}"`)
	const visit = `navigate goto "url": "/"`
	for says, file := range map[string]string{
		`x.json:3: an llm-action`:                         runtest.File("x", rules2, visit, `llm-action "name": "a", "intent": "b"`),
		`x.json:2: input: unknown parameter "selecter"`:   runtest.File("x", "", `input click "selecter": "a"`),
		`x.json:1: in Go only the test's own tab`:         runtest.File("x", `"requiredConnections": [{"reference": "b", "auth": "stamps"}]`, visit),
		`x.json:2: Go code cannot share {{timestamp}}`:    runtest.File("x", "", `request "url": "/{{timestamp}}"`, `replay run "name": "stamps"`),
		`x.json:1: x needs the argument "a"`:              runtest.File("x", `"params": [{"name": "a", "required": true}]`, visit),
		`x.json:2: a URL of the app cannot hold a user n`: runtest.File("x", "", `navigate goto "url": "http://u:p@localhost:3000/"`),
		`x.json:3: step 2: "url" holds {{r.body}}`:        runtest.File("x", rules2, `request "url": "/", "saveAs": "r"`, `request "url": "/{{r.body}}"`),
	} {
		e.Write(t, "x.json", file)
		code, _, err := generate(t, e, "x", ".")
		require.ErrorContains(t, err, says)
		assert.Empty(t, code)
	}
}

func TestWhatDiffersInGoIsWarnedOf(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Write(t, "x.json", runtest.File("x", `"startUrl": "http://localhost:3000/"`,
		`input click "selector": "a", "text": "b"`, `request "url": "http://localhost:8025/mail"`))
	code, warnings, err := generate(t, e, "x", ".")
	require.NoError(t, err)
	for _, warning := range []string{"follow rule set 2", `x.json:2: "text" would be ignored`, "http://localhost:8025 is left as it is"} {
		assert.Contains(t, strings.Join(warnings, "\n"), warning)
	}
	assert.Contains(t, code, `s.Find("a").Click()`)
	assert.Contains(t, code, `"http://localhost:8025/mail"`)
}
