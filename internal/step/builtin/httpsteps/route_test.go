package httpsteps_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const (
	savingPage = `<button onclick="out.textContent = 'saving'; fetch('/mark/real', {method: 'POST'}).then(r => r.text(), () => 'failed').then(text => out.textContent = text)">Save</button><p id=out>`
	save       = `input click "selector": "button", "detectChanges": false`
)

func outIs(text string) string {
	return `assert "selector": "#out", "condition": "text", "operator": "equals", "right": "` + text + `"`
}

// HTP-6
func TestADelayedRouteAnswersInTheEnd(t *testing.T) {
	runtest.New(t, runner.Options{}).Check(t,
		runtest.Case{Name: "an answer", Page: savingPage, Steps: []string{`network route "url": "/mark/*", "body": "saved", "delayMs": 50`, save, outIs("saved")}},
		runtest.Case{Name: "an abort", Page: savingPage, Steps: []string{`network route "url": "/mark/*", "abort": true, "delayMs": 50`, save, outIs("failed")}},
	)
}

// HTP-6
func TestADelayedRequestWaitsAndNeverReachesTheServer(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := runtest.New(t, runner.Options{})
	e.Page("/form", savingPage)
	e.Write(t, "slow.json", runtest.File("slow", `"startUrl": "$URL/form"`,
		`network route "url": "/mark/*", "body": "saved", "delayMs": 3600000`, save,
		`request "url": "/form", "destination": "browser"`, outIs("saving")))
	e.Write(t, "after.json", runtest.File("after", "", outIs("saved")))
	session := e.Engine.NewSession(true) // so that the page outlives its route
	defer session.Close()
	for _, name := range []string{"slow", "after"} {
		tree, seq := e.Load(t, name)
		require.Empty(t, session.Run(t.Context(), tree, seq, runner.RunOptions{Connection: "tab"}).Error)
	}
	assert.Empty(t, e.Marks())
}
