package selection_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/openapi"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const isTrue = `assert "left": 1, "operator": "equals", "right": 1`

// A checkout is the text of each file.
type checkout map[string]string

func shop() checkout {
	return checkout{
		"seqtest.json":   `{"openapi": "api/api.yaml", "strict": "errors", "baseUrl": "http://127.0.0.1:1"}`,
		"api/api.yaml":   "openapi: 3.0.3\ninfo: {title: t, version: v}\npaths:\n  /a:\n    $ref: paths.yaml\n",
		"api/paths.yaml": "get:\n  responses:\n    '200': {description: one}\n",

		"sequences/a.json": runtest.File("a", `"auth": "login"`,
			`replay run "name": "helper"`,
			`assert "left": 1, "operator": "schema", "right": "_data/schema.json"`,
			`input upload "selector": "#f", "files": ["../fixtures/upload.csv", "saved.png"]`,
			`request "url": "/", "method": "POST", "multipart": {"f": {"file": "_data/part.txt"}}`,
			`network route "url": "**/a", "file": "_data/route.txt"`,
			`screenshot viewport "saveToDisk": "saved.png"`),
		"sequences/shop/table.json": runtest.File("table", `"params": [{"name": "f"}], "cases": {"one": {"f": "case.txt"}}`,
			`input upload "selector": "#f", "files": ["{{args.f}}", "pictures/{{var:name}}"]`),
		"sequences/_lib/helper.json":           runtest.File("helper", `"description": "one"`, isTrue),
		"sequences/_lib/login.json":            runtest.File("login", `"description": "one"`, isTrue),
		"sequences/_lib/unused.json":           runtest.File("unused", `"description": "one"`, isTrue),
		"sequences/_data/schema.json":          "{\n\"title\": \"one\"}\n",
		"sequences/_data/part.txt":             "one\n",
		"sequences/_data/route.txt":            "one\n",
		"sequences/a.json.snapshots/page.txt":  "one\n",
		"sequences/a.json.snapshots/.DS_Store": "one",
		"sequences/shop/case.txt":              "one\n",
		"sequences/shop/pictures/cat.svg":      "one\n",
		"sequences/shop/notes.txt":             "one\n",
		"sequences/saved.png":                  "one",
		"fixtures/upload.csv":                  "one\n",
	}
}

func scripted() checkout {
	return checkout{
		"sequences/a.json":           `{"steps": [{"name": "s", "type": "script", "file": "_lib/s.js"}, {"name": "t", "type": "llm-action", "intent": "i"}]}`,
		"sequences/a.cache.json":     `{"byStepName": {"t": {"script": "upload(\"cached.txt\") // one"}}}`,
		"sequences/_lib/s.js":        "upload('data.txt'); shoot({saveToDisk: 'saved.png'}) // one\n",
		"sequences/_lib/helper.json": runtest.File("helper", `"description": "one"`, isTrue),
		"sequences/data.txt":         "one\n",
		"sequences/cached.txt":       "one\n",
		"sequences/saved.png":        "one",
	}
}

func (c checkout) with(file, old, text string) checkout {
	changed := maps.Clone(c)
	changed[file] = strings.Replace(c[file], old, text, 1)
	return changed
}

// fingerprints writes the checkout to a new folder.
func (c checkout) fingerprints(t *testing.T, given flags) []result.Fingerprint {
	t.Helper()
	t.Chdir(t.TempDir())
	for file, text := range c {
		require.NoError(t, atomicfile.Write(filepath.FromSlash(file), []byte(text)))
	}
	settings, err := config.Load(config.Inputs{Flags: given})
	require.NoError(t, err)
	engine, err := runner.New(runner.Options{Settings: settings, OpenAPI: new(openapi.Loader)})
	require.NoError(t, err)
	defer engine.Close()
	chosen, err := selection.Load(engine)
	require.NoError(t, err)
	for _, seq := range chosen.Tree.Sequences {
		require.Empty(t, seq.Errors, seq.Path)
	}
	return chosen.Fingerprints()
}

func firstShard() flags { return flags{"shard": {"1/2"}} }

func TestFingerprintFollowsWhatDecidesAVerdict(t *testing.T) {
	for _, c := range []struct {
		checkout
		parts map[string]string // by file; "" for one that decides nothing
	}{
		{shop(), map[string]string{
			"api/paths.yaml":                       "the OpenAPI file paths.yaml",
			"sequences/shop/table.json":            "shop/table.json",
			"sequences/_lib/helper.json":           "_lib/helper.json",
			"sequences/_lib/login.json":            "_lib/login.json",
			"sequences/_data/schema.json":          "_data/schema.json",
			"sequences/_data/part.txt":             "_data/part.txt",
			"sequences/_data/route.txt":            "_data/route.txt",
			"sequences/a.json.snapshots/page.txt":  "a.json.snapshots/page.txt",
			"sequences/shop/case.txt":              "shop/case.txt",
			"sequences/shop/pictures/cat.svg":      "shop/pictures/cat.svg",
			"fixtures/upload.csv":                  "../fixtures/upload.csv",
			"sequences/_lib/unused.json":           "",
			"sequences/a.json.snapshots/.DS_Store": "",
			"sequences/shop/notes.txt":             "",
			"sequences/saved.png":                  "",
		}},
		{scripted(), map[string]string{
			"sequences/a.cache.json":     "a.cache.json",
			"sequences/_lib/s.js":        "_lib/s.js",
			"sequences/_lib/helper.json": "_lib/helper.json",
			"sequences/data.txt":         "data.txt",
			"sequences/cached.txt":       "cached.txt",
			"sequences/saved.png":        "",
		}},
	} {
		before := c.fingerprints(t, firstShard())[0]
		for file, part := range c.parts {
			after := c.with(file, "one", "two").fingerprints(t, firstShard())[0]
			if part == "" {
				assert.Equal(t, before, after, file)
				continue
			}
			assert.NotEqual(t, before.Digest, after.Digest, file)
			assert.NotEqual(t, before.Parts[part], after.Parts[part], file)
		}
	}
}

func TestFingerprintFollowsTheSettingsThatSayWhatPasses(t *testing.T) {
	before := shop().fingerprints(t, firstShard())
	assert.NotEqual(t, before, shop().with("seqtest.json", "errors", "off").fingerprints(t, firstShard()))
	assert.Equal(t, before, shop().with("seqtest.json", ":1", ":2").fingerprints(t, firstShard()))
}

func TestOneCheckoutHasOneFingerprint(t *testing.T) {
	for _, c := range []checkout{shop(), scripted()} {
		onWindows := checkout{}
		for file, text := range c {
			onWindows[file] = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		assert.Equal(t, c.fingerprints(t, firstShard()), onWindows.fingerprints(t, flags{"shard": {"2/2"}, "dir": {"./sequences/"}}))
	}
}

func TestFingerprintLeavesOutWhatIsNotOfTheCheckout(t *testing.T) {
	elsewhere := filepath.ToSlash(t.TempDir())
	fresh := checkout{
		"sequences/a.json": runtest.File("a", `"description": "one"`,
			`command "command": "date > sequences/made.csv"`,
			`command "argv": ["cp", "fixture.csv", "copy-{{var:n}}.csv"], "cwd": "."`,
			`input upload "selector": "#f", "files": ["made.csv", "copy-{{var:n}}.csv", "unmade.csv", "../{{var:file}}"]`,
			`assert "left": "{{var:file}}", "operator": "equals", "right": "logo.svg"`,
			`input upload "selector": "#f", "files": ["`+elsewhere+`/one.csv", "`+elsewhere+`/{{var:file}}"]`),
		"sequences/unmade.csv": "one",
		"logo.svg":             "one",
	}
	before := fresh.fingerprints(t, firstShard())

	used := maps.Clone(fresh)
	for _, file := range []string{"sequences/made.csv", "sequences/copy-1.csv", "shard-1.json"} {
		used[file] = "left by a run"
	}
	require.NoError(t, atomicfile.Write(filepath.Join(elsewhere, "one.csv"), []byte("this machine's")))
	assert.Equal(t, before, used.fingerprints(t, firstShard()))

	for _, file := range []string{"sequences/unmade.csv", "logo.svg"} {
		assert.NotEqual(t, before, fresh.with(file, "one", "two").fingerprints(t, firstShard()), file)
	}
}

func TestFingerprintLeavesOutBaselinesThatAreBeingWritten(t *testing.T) {
	updating := flags{"shard": {"1/2"}, "update-snapshots": {"true"}}
	assert.Equal(t, shop().fingerprints(t, updating), shop().with("sequences/a.json.snapshots/page.txt", "one", "two").fingerprints(t, updating))
}

func TestFingerprintConfirmsNoGuessAtOneFile(t *testing.T) {
	got := shop().with("seqtest.json", `"strict"`, `"vars": {"pin": "hunter2"}, "strict"`).fingerprints(t, firstShard())
	text, err := json.Marshal(got)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "hunter2")
	for name, mark := range got[0].Parts {
		assert.Len(t, mark, 2, name)
	}
}

func TestOnlyAShardHasAFingerprint(t *testing.T) {
	assert.Nil(t, shop().fingerprints(t, nil))
}
