package mcp_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

const table = `// Numbers.
{
  "cases": {"one": {"n": 1}, "not one": {"n": 2}},
  "commands": [
    // The check.
    {"tool": "assert", "params": {"left": "{{args.n}}", "operator": "equals", "right": 1}} // strict
  ]
}
`

// LAN-3
func TestRunTakesOneCaseAndRunAllEvery(t *testing.T) {
	env, c := startServer(t)
	env.Write(t, "api/table.jsonc", table)
	assert.JSONEq(t, `["not_one", "one"]`, c.OK(`replay listSaved`).At("sequences.0.cases"))

	all := c.Fails("RUN_FAILED", `replay runAll "folder": "api/table.jsonc"`)
	assert.Equal(t, []string{"not one", "one"}, all.Each("results", "case"))
	assert.Equal(t, []string{"fail", "pass"}, all.Each("results", "verdict"))
	assert.Contains(t, all.Said, `"not one", at `)

	assert.Equal(t, "one", c.OK(`replay run "name": "api/table/one", "wait": true`).At("case"))
	c.Fails("RUN_FAILED", `replay run "name": "table/not one", "wait": true`)
	c.OK(`scenario-run "name": "table/one"`)
	assert.Contains(t, c.Fails("INVALID_PARAMETER", `replay run "name": "table"`).Said, `name one, as "api/table/not_one"`)
	assert.Contains(t, c.Fails("SEQUENCE_NOT_FOUND", `replay run "name": "table/two"`).Said, `has no case "two"`)
	assert.Contains(t, c.Fails("INVALID_PARAMETER", `replay run "name": "table/one", "args": {"n": 2}`).Said, `gives the argument "n" itself`)
}

func TestAFileWithCasesIsRefusedWhenATokenCallsIt(t *testing.T) {
	env, c := startServer(t)
	env.Write(t, "table.jsonc", table)
	env.Write(t, "a.json", runtest.File("a", "", `replay run "name": "{{var:which}}"`))
	failed := c.Fails("RUN_FAILED", `replay run "name": "a", "variables": {"which": "table"}, "wait": true`)
	assert.Contains(t, failed.Said, `"table" has cases, so it cannot be called`)
}

// LAN-1, LAN-2
func TestEditsAndCopiesKeepCommentsAndTheName(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Write(t, "api/table.jsonc", table)
	env.Write(t, "_lib/h.json", runtest.File("h", "", passes))
	hasComments := func(file string) string {
		t.Helper()
		data, err := os.ReadFile(filepath.Join(env.Dir, file))
		require.NoError(t, err)
		assert.Regexp(t, `(?s)^// Numbers.\n.*// The check.\n +\{"tool": "assert".*\},? // strict\n`, string(data))
		return string(data)
	}
	c.OK(`replay declare "name": "api/table", "tags": ["api"]`)
	c.OK(`replay addConditional "name": "api/table", "condition": "{{cookie:a}}", "thenSequence": "h"`)
	c.OK(`replay run "name": "api/table/one", "stepTo": 1, "wait": true`)
	c.OK(`assert "left": 7, "operator": "equals", "right": 7`)
	c.OK(`replay insert "insertIndices": [%s], "insertAfterStep": 0, "overwrite": true`, c.OK(`replay insert`).At("entries.0.index"))
	c.OK(`replay cancel`)
	c.OK(`replay export "name": "api/table", "overwrite": true`)
	edited := hasComments("api/table.jsonc")
	assert.Regexp(t, `(?s)"left": 7.*The check.*"conditional".*"tags": \["api"\]`, edited)
	assert.NotContains(t, edited, `"name"`)

	c.OK(`replay export "name": "api/table", "global": true, "filename": "copy.jsonc"`)
	assert.Contains(t, hasComments("../global/copy.jsonc"), `"name": "api/table"`)

	c.OK(`replay load "filename": "api/table.jsonc"`)
	c.OK(`replay deleteSaved "filename": "api/table.jsonc"`)
	c.OK(`replay export "name": "api/table", "filename": "moved"`)
	assert.Contains(t, hasComments("moved.json"), `"name": "api/table"`)
}
