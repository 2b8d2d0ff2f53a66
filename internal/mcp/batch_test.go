package mcp_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/batch"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func TestBAT14_BAT15_BatchTool(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	const steps = `"steps": [{"action": "fill", "selector": "#name", "value": "{{unique}}"}, {"action": "read", "selector": "#name", "property": "value"}]`
	for call, code := range map[string]string{
		`"connectionReason": "a"`: "MISSING_PARAMETER",
		steps:                     "MISSING_PARAMETER",
		steps + `, "file": "x", "connectionReason": "a"`:         "INVALID_PARAMETER",
		steps + `, "connect": "$URL", "connectionReason": "a"`:   "INVALID_PARAMETER",
		steps + `, "connect": "nowhere"`:                         "INVALID_PARAMETER",
		steps + `, "connectionReason": "a", "timeoutMs": 0`:      "INVALID_PARAMETER",
		steps + `, "connectionReason": "a", "timeoutMs": 120001`: "INVALID_PARAMETER",
		`"steps": [], "connectionReason": "a"`:                   "INVALID_PARAMETER",
		steps + `, "connectionReason": "a"`:                      "CONNECTION_NOT_FOUND",
		steps + `, "connect": "$URL"`:                            "CONNECTION_FAILED",
	} {
		c.Fails(code, "batch %s", call)
	}

	c.OK(`launchChrome "reference": "a", "url": "$URL/form"`)
	done := c.OK(`batch %s, "connectionReason": "a", "timeoutMs": 120000`, steps)
	assert.Equal(t, "completed", done.At("status"))
	assert.Equal(t, "{{unique}}", done.At("results.0.value"), "a batch has no variables")
	failed := c.Fails("BATCH_FAILED", `batch "steps": [{"action": "click", "selector": "#go"}, {"action": "click", "selector": "button"}], "connectionReason": "a"`)
	assert.Equal(t, []string{"failed", "1", "2", "false"},
		[]string{failed.At("status"), failed.At("completedSteps"), failed.At("failedStep"), failed.At("outcomeUnknown")})
	assert.Equal(t, "1", c.OK(`replay history`).At("total"), "nor a history")

	address := runtest.StartBrowser(t, "about:blank")
	require.NoError(t, runtest.Attach(t, address, "about:blank").Goto(t.Context(), env.URL+"/form", "load"))
	env.Write(t, "edits.txt", "{"+steps+"}")
	assert.Equal(t, "2", c.OK(`batch "file": %q, "connect": %q, "target": "/form"`, filepath.Join(env.Dir, "edits.txt"), address).At("completedSteps"))

	list, err := c.ListTools(t.Context(), nil)
	require.NoError(t, err)
	descriptions := map[string]string{}
	for _, tool := range list.Tools {
		descriptions[tool.Name] = tool.Description
	}
	assert.Contains(t, descriptions["batch"], batch.Advice)
}
