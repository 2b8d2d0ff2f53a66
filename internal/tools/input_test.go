package tools_test

import (
	"testing"

	"github.com/seqtest/seqtest/internal/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestSmoke(t *testing.T) {
	runtest.New(t, runner.Options{}).Check(t,
		runtest.Case{Name: "a", Page: `<input id=a><button onclick="setTimeout(()=>o.textContent=a.value,100)">Go</button><p id=o></p>`, Steps: []string{
			`input type "selector": "#a", "text": "Héllo, W"`, `input click "selector": "role=button[name=\"Go\"]"`,
			`assert "selector": "#o", "condition": "text", "operator": "equals", "right": "Héllo, W", "timeoutMs": 0`}},
	)
}
