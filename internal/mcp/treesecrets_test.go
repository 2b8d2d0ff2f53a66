package mcp_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/mcp"
	"github.com/seqtest/seqtest/internal/testkit/mcptest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// CK-6
func TestSecretsThatFilesNameAreMaskedBeforeAnyRuns(t *testing.T) {
	t.Setenv("TREE_KEY", "Zq7xKp9wMv3Rt8Yb")
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "Zq7xKp9wMv3Rt8Yb Hn4Lc2Vd8sGiven")
	})
	env.Write(t, "other.json", runtest.File("other", "", `request "url": "$URL/?a={{env:TREE_KEY}}&b={{env:TREE_GIVEN}}"`))
	env.Write(t, "keys.json", runtest.File("keys", "", `request "url": "$URL/keys", "expectStatus": 201`))
	c := mcptest.Start(t, env, mcp.Options{})

	assert.Equal(t, "*** Hn4Lc2Vd8sGiven", c.OK(`request "url": "$URL/keys"`).At("output.body"))
	run := c.Call(`replay runAll "variables": {"TREE_GIVEN": "Hn4Lc2Vd8sGiven"}`).String()
	assert.Contains(t, run, "*** ***", "a value that the call gives to a later sequence")
}
