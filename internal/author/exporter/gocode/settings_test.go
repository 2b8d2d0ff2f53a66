package gocode_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/author/exporter"
	"github.com/seqtest/seqtest/internal/author/exporter/gocode"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// generateWith exports the sequence x to a folder of its own.
func generateWith(t *testing.T, e *runtest.Env, in config.Inputs) (code, warnings string) {
	t.Helper()
	settings, err := config.Load(in)
	require.NoError(t, err)
	tree, seq := e.Load(t, "x")
	code, all, err := gocode.Generate(gocode.Source{Sequence: seq, Tree: tree, Dir: e.Dir, Table: e.Engine.Table(), Settings: settings}, t.TempDir())
	require.NoError(t, err)
	return code, strings.Join(all, "\n")
}

func TestTheTestIsLedToItsSettings(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Write(t, "x.json", runtest.File("x", rules2, `request "url": "/"`))
	e.Write(t, "seqtest.json", "{}")
	e.Write(t, ".ci.json", "{}")
	code, warnings := generateWith(t, e, config.Inputs{Flags: map[string][]string{"dir": {e.Dir}}})
	assert.Contains(t, code, "Dir: ")
	assert.Empty(t, warnings)
	_, warnings = generateWith(t, e, config.Inputs{Flags: map[string][]string{"config": {filepath.Join(e.Dir, ".ci.json")}}})
	assert.Contains(t, warnings, "SEQTEST_CONFIG=")
}

func TestOnlyArgumentsThatAreGivenAndReadAreWritten(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	const params = rules2 + `, "params": [{"name": "password", "default": "none"}, {"name": "user"}, {"name": "pin"}]`
	env := map[string]string{"SEQTEST_ARG": "password=from-env"}
	for script, readsAll := range map[string]bool{"return args.user": false, "return args['user']": false, "const {user: u} = args; return u": false, "return {...args}": true} {
		e.Write(t, "x.json", runtest.File("x", params, `request "url": "/{{args.password}}"`, `script "script": "`+script+`"`))
		code, warnings := generateWith(t, e, config.Inputs{
			NoFile: true, Getenv: func(name string) string { return env[name] }, Flags: map[string][]string{"arg": {"user=ada", "pin=4711"}},
		})
		assert.NotContains(t, code+warnings, "from-env")
		assert.Contains(t, warnings, `"password" is not written`)
		assert.Contains(t, code, "ada", script)
		assert.Equal(t, readsAll, strings.Contains(code, "4711"), script)
	}
}

func TestValuesKeepTheirTypeAndOrder(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Write(t, "x.json", runtest.File("x", rules2, `request "url": "/", "method": "POST", "saveAs": "r", "json": {"b": "{{unique}}", "a": 1}`,
		`input fill "selector": "a", "text": "{{var:r.body}}"`))
	code, warnings := generateWith(t, e, config.Inputs{NoFile: true})
	assert.Contains(t, code, `"text": s.Var("r.body")}`)
	assert.Contains(t, warnings, "sorted order")
}

func TestNamesThatGoTestIgnoresAreRefused(t *testing.T) {
	for _, name := range []string{"_v_test.go", "e2e/.v_test.go", "v_plan9_test.go", "v_mips_test.go"} {
		require.ErrorContains(t, exporter.CheckPath(exporter.Go, name), "would not run")
	}
	require.NoError(t, exporter.CheckPath(exporter.Go, "e2e/plan9_test.go"))
}

// HTP-1, HTP-5, HTP-6
func TestHTTPOptionsAndParametersAreWrittenOrNamed(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Write(t, "x.json", runtest.File("x", rules2, `network route "url": "/slow", "delayMs": 2000`,
		`request "url": "/", "method": "POST", "query": {"q": "a"}, "multipart": {"doc": [{"file": "plan.txt"}], "file": "text"}, "expectBody": {"ok": true}`))
	code, warnings := generateWith(t, e, config.Inputs{NoFile: true, Flags: map[string][]string{
		"base-url": {"https://ada:hunter2@app.test"}, "header": {"X-Key=gate-key-1"}, "ignore-https-errors": {"true"},
	}})
	for _, written := range []string{"Delay: 2 * time.Second", `"query"`, `"expectBody"`, `/sequences/plan.txt"`, `"text"`, "IgnoreHTTPSErrors: true", `"https://app.test"`} {
		assert.Contains(t, code, written)
	}
	assert.NotRegexp(t, "hunter2|gate-key-1", code+warnings)
	assert.Contains(t, warnings, "SEQTEST_BASE_URL")
	assert.Contains(t, warnings, "SEQTEST_HEADER")
}
