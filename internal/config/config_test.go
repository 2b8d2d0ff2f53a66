package config_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/runner"
)

type (
	texts = map[string]string
	flags = map[string][]string
)

func inFolder(t *testing.T, files texts) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, atomicfile.Write(name, []byte(content)))
	}
}

func getenv(env texts) func(string) string { return func(name string) string { return env[name] } }

func TestDefaultsAreTheEngines(t *testing.T) {
	inFolder(t, nil)
	c, err := config.Load(config.Inputs{})
	require.NoError(t, err)
	assert.Equal(t, "sequences", c.Dir)
	engine, err := runner.New(runner.Options{})
	require.NoError(t, err)
	defer engine.Close()
	c.Dir = "" // Load has looked for it
	assert.Equal(t, c, engine.Options().Settings)
	assert.Equal(t, "sequences", engine.Options().Dir)
	assert.Equal(t, []time.Duration{30 * time.Second, 5 * time.Minute, time.Minute, 2 * time.Second},
		[]time.Duration{c.StepTimeout, c.TotalTimeout, c.TeardownTimeout, c.SettleTimeout})
	assert.Equal(t, config.Replay{MaxDepth: 10, MaxRegexLength: 500}, c.Replay)
	assert.Nil(t, c.Vars, "V4 tells no variables from an empty set")
}

func TestPrecedence(t *testing.T) {
	inFolder(t, texts{"seqtest.json": `{"parallel": 1, "retries": 1, "stepTimeout": "1s", "count": 7, "headed": true,
		"tags": ["file"], "vars": {"a": "file", "b": "file"}}`})
	c, err := config.Load(config.Inputs{
		Flags:  flags{"parallel": {"9", "4"}, "var": {"a=x=y"}, "folder": {"{a,b}/c, d", "e"}},
		Getenv: getenv(texts{"SEQTEST_PARALLEL": "3", "SEQTEST_RETRIES": "3", "SEQTEST_HEADED": "false", "SEQTEST_TAGS": "ui,smoke", "SEQTEST_VAR": `{"c": 5}`}),
		Options: struct {
			Parallel, Retries, Count int
			StepTimeout              time.Duration
		}{2, 2, 0, 2 * time.Second},
	})
	require.NoError(t, err)
	assert.Equal(t, []int{4, 3, 7}, []int{c.Parallel, c.Retries, c.Count})
	assert.Equal(t, 2*time.Second, c.StepTimeout)
	assert.False(t, c.Headed)
	assert.Equal(t, []string{"ui", "smoke"}, c.Tags)
	assert.Equal(t, []string{"{a,b}/c", "d", "e"}, c.Folders)
	assert.Equal(t, texts{"a": "x=y", "b": "file", "c": "5"}, c.Vars)
	assert.Equal(t, texts{"a": "x=y"}, c.FlagPairs("vars"))
	assert.Equal(t, config.FromVariable, c.Source("tags"))
}

func TestD1_FindsTheRootAndTheFile(t *testing.T) {
	for name, test := range map[string]struct {
		files     texts
		flags     flags
		dir, file string
	}{
		"devharness":        {files: texts{".devharness/sequences/a.json": "", ".cdp-tools/sequences/a.json": ""}, dir: ".devharness/sequences"},
		"old devharness":    {files: texts{".cdp-tools/sequences/a.json": ""}, dir: ".cdp-tools/sequences"},
		"own first":         {files: texts{"sequences/seqtest.json": "{}", ".devharness/sequences/a.json": ""}, dir: "sequences", file: "sequences/seqtest.json"},
		"beside the root":   {files: texts{"e2e/seqtest.json": "{}", "seqtest.json": "{}"}, flags: flags{"dir": {"e2e/all"}}, dir: "e2e/all", file: "e2e/seqtest.json"},
		"relative to file":  {files: texts{"e2e/ci.json": `{"dir": "all"}`}, flags: flags{"config": {"e2e/ci.json"}}, dir: "e2e/all", file: "e2e/ci.json"},
		"byte order mark":   {files: texts{"seqtest.json": "\ufeff{\r\n\"dir\": \"e2e\"}"}, dir: "e2e", file: "seqtest.json"},
		"another's setting": {files: texts{"config.json": "// not JSON"}, dir: "sequences"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, test.files)
			c, err := config.Load(config.Inputs{Flags: test.flags})
			require.NoError(t, err)
			assert.Equal(t, []string{test.dir, test.file}, []string{filepath.ToSlash(c.Dir), filepath.ToSlash(c.File)})
		})
	}
}

func TestK4_DevharnessSettings(t *testing.T) {
	inFolder(t, texts{
		".devharness/sequences/a.json": "",
		".devharness/config.json": `{"allowCommands": true, "replay": {"maxConditionalDepth": 3, "showCursor": true},
			"clickValidation": {"requireDomChanges": true, "networkFailMode": "error"}}`,
		"seqtest.json": `{"clickValidation": {"networkFailMode": "warn"}}`,
	})
	c, err := config.Load(config.Inputs{})
	require.NoError(t, err)
	want := *config.Default()
	want.MaxDepth, want.Click.RequireDOMChanges = 3, true
	want.Dir, want.File = c.Dir, c.File
	assert.EqualExportedValues(t, want, *c)
}

func TestSU2_OnlyFreshIsolationForbidsReuse(t *testing.T) {
	for mode, want := range map[string]bool{"context": false, "fresh": true} {
		c, err := config.Load(config.Inputs{Flags: map[string][]string{"isolation": {mode}}, NoFile: true})
		require.NoError(t, err)
		engine, err := runner.New(runner.Options{Settings: c})
		require.NoError(t, err)
		assert.Equal(t, want, engine.Options().NoReuse, mode)
		engine.Close()
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	for want, test := range map[string]struct {
		file, devharness string
		in               config.Inputs
	}{
		`seqtest.json:2: no file can set "allowCommands"; pass --allow-commands`: {file: "{\n\"allowCommands\": true}"},
		`seqtest.json:1: unknown key "baseURL"; did you mean "baseUrl"?`:         {file: `{"baseURL": ""}`},
		`seqtest.json:1: "retries" must be an integer, not "2"`:                  {file: `{"retries": "2"}`},
		`seqtest.json:3: "clickValidation.enabled" must be a boolean`:            {file: "{\"clickValidation\": {\n\n\"enabled\": 1}}"},
		`seqtest.json:2: unknown key "replay.maxDepth"`:                          {file: "{\"replay\": {\n\"maxDepth\": 1}}"},
		`seqtest.json:1: "webServer.url" is required`:                            {file: `{"webServer": {"command": "x"}}`},
		`seqtest.json:1: "webServer.timeout": "soon" is not a duration`:          {file: `{"webServer": {"command": "x", "url": "http://localhost", "timeout": "soon"}}`},
		`seqtest.json:1: the file must hold an object`:                           {file: `[]`},
		`seqtest.json:2: `: {file: "{\n,}"},
		`config.json:1: "replay.maxRegexLength" must be at least 1`: {devharness: `{"replay": {"maxRegexLength": 0}}`},
		`--parallel: must be at least 1, not 0`:                     {in: config.Inputs{Flags: flags{"parallel": {"0"}}}},
		`--shard: "4/3" is not a shard`:                             {in: config.Inputs{Flags: flags{"shard": {"4/3"}}}},
		`--var: write KEY=VALUE`:                                    {in: config.Inputs{Flags: flags{"var": {"hunter2"}}}},
		`--step-timeout: a time limit must be above zero`:           {in: config.Inputs{Flags: flags{"step-timeout": {"0s"}}}},
		`--folder: a folder's name is empty`:                        {in: config.Inputs{Flags: flags{"folder": {"a,"}}}},
		`the settings file none.json does not exist`:                {in: config.Inputs{Flags: flags{"config": {"none.json"}}}},
		`SEQTEST_HEADED: "maybe" is neither true nor false`:         {in: config.Inputs{Getenv: getenv(texts{"SEQTEST_HEADED": "maybe"})}},
		`SEQTEST_BASE_URL: base URL "localhost:3000" must start`:    {in: config.Inputs{Getenv: getenv(texts{"SEQTEST_BASE_URL": "localhost:3000"})}},
		`Options.Isolation: must be one of context, fresh, none`:    {in: config.Inputs{Options: struct{ Isolation string }{"some"}}},
	} {
		t.Run(want, func(t *testing.T) {
			inFolder(t, texts{"config.json": test.devharness})
			if test.file != "" {
				require.NoError(t, os.WriteFile(config.FileName, []byte(test.file), 0o600))
			}
			_, err := config.Load(test.in)
			assert.ErrorContains(t, err, want)
		})
	}
}
