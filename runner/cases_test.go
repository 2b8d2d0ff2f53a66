package runner_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

// runFiles gives RunSuite whole files, as a program that selects for itself does.
func runFiles(t *testing.T, env *runtest.Env, fields string, steps ...string) []result.Sequence {
	t.Helper()
	env.Write(t, "a.jsonc", runtest.File("a", fields, steps...))
	tree, _ := env.Load(t, "a")
	return env.Engine.RunSuite(t.Context(), tree, tree.Sequences, runner.SuiteOptions{}).Sequences
}

// LAN-3
func TestEachCaseHasItsOwnBaselines(t *testing.T) {
	runtest.NeedsBrowser(t)
	t.Chdir(t.TempDir())
	settings := config.Default()
	settings.UpdateSnapshots = true
	updating := runtest.New(t, runner.Options{Dir: "sequences", Settings: settings})
	checking := runtest.New(t, runner.Options{Dir: "sequences"})
	verdicts := func(env *runtest.Env, second string) (all []result.Verdict) {
		env.Page("/red", `<body style="background: red">`)
		env.Page("/blue", `<body style="background: blue">`)
		cases := `"cases": {"..": {"page": "red"}, "b": {"page": "` + second + `"}}`
		for _, outcome := range runFiles(t, env, cases, `navigate goto "url": "$URL/{{args.page}}"`, `screenshot compare "name": "page"`) {
			all = append(all, outcome.Verdict)
		}
		return all
	}
	require.Equal(t, []result.Verdict{result.Pass, result.Pass}, verdicts(updating, "blue"))
	assert.FileExists(t, "sequences/a.jsonc.snapshots/b/page.png")
	assert.FileExists(t, "sequences/a.jsonc.snapshots/%2E%2E/page.png")
	assert.Equal(t, []result.Verdict{result.Pass, result.Pass}, verdicts(checking, "blue"))
	assert.Equal(t, []result.Verdict{result.Pass, result.Fail}, verdicts(checking, "red"))
}

func TestTokensInACaseAreReplacedBeforeItsSteps(t *testing.T) {
	t.Setenv("CASE_SECRET", "hunter2-hunter2")
	require.Empty(t, os.Getenv("CASE_UNSET"))
	outcomes := runFiles(t, runtest.New(t, runner.Options{}), `"cases": {
		"secret": {"text": "{{env:CASE_SECRET}}"},
		"unique": {"text": "n-{{unique}}"},
		"unset": {"text": "{{env:CASE_UNSET}}"}}`,
		`assert "left": "{{args.text}}", "operator": "equals", "right": "n-{{unique}}"`)
	require.Len(t, outcomes, 3)
	assert.Equal(t, 1, outcomes[0].FailedStep)
	assert.NotContains(t, outcomes[0].Error, "hunter2")
	assert.Equal(t, result.Pass, outcomes[1].Verdict, outcomes[1].Error)
	assert.Regexp(t, `a.jsonc:4: .*CASE_UNSET is not set`, outcomes[2].Error)
	assert.Empty(t, outcomes[2].Steps)
}

func TestACaseThatLacksARequiredArgumentFailsAlone(t *testing.T) {
	outcomes := runFiles(t, runtest.New(t, runner.Options{}),
		`"params": [{"name": "n", "required": true}], "cases": {"given": {"n": 1}, "lacking": {}}`, `listConnections`)
	require.Len(t, outcomes, 2)
	assert.Equal(t, result.Pass, outcomes[0].Verdict)
	assert.Contains(t, outcomes[1].Error, `needs the argument "n"`)
}

func TestASingleRunRefusesAFileWithCases(t *testing.T) {
	runtest.New(t, runner.Options{}).Run(t, runtest.Case{
		Fields: `"cases": {"one": {}}`, Steps: []string{`listConnections`}, Verdict: result.Fail, Says: []string{"has cases (one); name one"},
	})
}
