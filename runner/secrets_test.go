package runner_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// CK-6
func TestSecretsOfTheWholeTreeAreMaskedInAnyRun(t *testing.T) {
	names := []string{"UNSELECTED", "HELPER", "CASE", "DEFAULT", "UNKNOWN_TOOL", "NOT_JSON", "NOT_UTF8", "CACHED", "SETTING"}
	var values []string
	for i, name := range names {
		values = append(values, fmt.Sprintf("%dZq7xKp9w", i))
		t.Setenv("TREE_"+name, values[i])
	}
	t.Setenv("TREE_STATUS", "200")
	settings := config.Default()
	settings.Headers = map[string]string{"X-Key": "{{env:TREE_SETTING}}"}
	env := runtest.New(t, runner.Options{Settings: settings})
	env.Mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, strings.Join(values, " ")) })
	get := func(name string) string { return `request "url": "/?k={{env:TREE_` + name + `}}"` }
	env.Write(t, "other.json", runtest.File("other", "", get("UNSELECTED"), get("STATUS"), get("UNSET")))
	env.Helper(t, "helper", `"params": [{"name": "k", "default": "{{env:TREE_DEFAULT}}"}]`, get("HELPER"))
	env.Write(t, "cases.json", runtest.File("cases", `"params": [{"name": "k"}], "cases": {"a": {"k": "{{env:TREE_CASE}}"}}`, `request "url": "/"`))
	env.Write(t, "unknown.json", runtest.File("unknown", "", `nope "k": "{{env:TREE_UNKNOWN_TOOL}}"`))
	env.Write(t, "broken.json", `{"commands": [,, "{{env:TREE_NOT_JSON}}"`)
	env.Write(t, "latin.json", "{\"name\": \"caf\xe9 {{env:TREE_NOT_UTF8}}\"}")
	env.Write(t, "agent.json", `{"steps": [{"name": "pay", "type": "llm-action", "intent": "Pay"}]}`)
	env.Write(t, "agent.cache.json", `{"byStepName": {"pay": {"script": "callTool('request', {url: \"/?k={{env:TREE_CACHED}}\"})"}}}`)

	out := env.Run(t, runtest.Case{Steps: []string{`request "url": "/keys", "expectStatus": 201`}, FailsAt: 1, Says: []string{"200"}})
	assert.Contains(t, out.Error, strings.TrimSpace(strings.Repeat("*** ", len(names))))
}
