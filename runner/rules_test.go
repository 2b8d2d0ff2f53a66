package runner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	ruleSet1 = `"rules": 1`
	ruleSet2 = `"rules": 2`

	soundCheck  = `assert "left": 1, "operator": "exists"`
	flawedCheck = `assert "left": 1, "operator": "exists", "right": false`
	flawOfCheck = `"right" would be ignored by the operator exists`
)

func withRulesOption(t *testing.T, number int) *runtest.Env {
	settings := config.Default()
	settings.Rules = number
	return runtest.New(t, runner.Options{Settings: settings})
}

// RS-1
func TestTheFileBeatsTheRulesOption(t *testing.T) {
	e := withRulesOption(t, 2)
	out := e.Run(t, runtest.Case{Steps: []string{`request "method": "POST", "url": "/mark/ran"`, flawedCheck}, Says: []string{"step 2: " + flawOfCheck}})
	assert.True(t, out.Unloadable)
	assert.Empty(t, e.Marks())
	e.Run(t, runtest.Case{Fields: `"teardwon": []`, Steps: []string{soundCheck}, Says: []string{`unknown key "teardwon"`}})
	assert.True(t, e.Run(t, runtest.Case{Fields: ruleSet1, Steps: []string{flawedCheck}}).Lenient)
}

// RS-1
func TestALaterRuleSetAsksOnlyForAnUpgrade(t *testing.T) {
	e := withRulesOption(t, 1)
	for _, number := range []string{"3", "1e30"} {
		out := e.Run(t, runtest.Case{Fields: `"new": 1, "rules": ` + number, Steps: []string{`teleport`}, Says: []string{"upgrade seqtest"}})
		assert.NotContains(t, out.Error, "unknown")
	}
	for _, malformed := range []string{"0", "1.5", `"2"`} {
		e.Run(t, runtest.Case{Fields: `"rules": ` + malformed, Steps: []string{soundCheck}, Says: []string{`"rules" must be`}})
	}
}

// RS-1
func TestCalledSequencesFollowTheirCaller(t *testing.T) {
	e := withRulesOption(t, 1)
	e.Helper(t, "follows", "", flawedCheck)
	e.Helper(t, "old", ruleSet1, flawedCheck)
	e.Helper(t, "misspelt", `"tag": []`, soundCheck)
	for _, call := range []string{`replay run "name": %q`, `include "scenario": %q`, `forEach "in": [1, 2, 3], "as": "n", "do": %q`} {
		calling := func(name string) []string { return []string{fmt.Sprintf(call, name)} }
		e.Run(t, runtest.Case{Fields: ruleSet2, Steps: calling("follows"), FailsAt: 1, Says: []string{"follows.json:2", flawOfCheck}})
		e.Run(t, runtest.Case{Fields: ruleSet2, Steps: calling("misspelt"), FailsAt: 1, Says: []string{`unknown key "tag"`}})
		for name, fields := range map[string]string{"follows": "", "misspelt": "", "old": ruleSet2} {
			out := e.Run(t, runtest.Case{Fields: fields, Steps: calling(name)})
			assert.True(t, out.Lenient, name)
			assert.Len(t, out.Warnings, 1, name)
		}
	}
	script := []string{`script "script": "await callTool('assert', {left: 1, operator: 'exists', right: false})"`}
	e.Run(t, runtest.Case{Fields: ruleSet2, Steps: script, FailsAt: 1, Says: []string{flawOfCheck}})
	assert.True(t, e.Run(t, runtest.Case{Steps: script}).Lenient)
}

// RS-1, RS-3
func TestASignInIsSharedOnlyWithinARuleSet(t *testing.T) {
	e := withRulesOption(t, 1)
	e.Helper(t, "member", "", `request "method": "POST", "url": "$URL/mark/in"`, flawedCheck)
	for name, fields := range map[string]string{"a": ruleSet1, "b": ruleSet2, "c": ruleSet1} {
		e.Write(t, name+".json", runtest.File(name, fields+`, "auth": "member"`, soundCheck))
	}
	tree, _ := e.Load(t, "a")
	all := e.Engine.RunSuite(t.Context(), tree, tree.Sequences[1:], runner.SuiteOptions{Parallel: 1})
	require.Len(t, all.Sequences, 3)
	assert.Equal(t, []string{"in"}, e.Marks())
	assert.Contains(t, all.Sequences[1].Error, flawOfCheck)
	for _, i := range []int{0, 2} {
		require.Len(t, all.Sequences[i].Warnings, 1)
		assert.Contains(t, all.Sequences[i].Warnings[0], "member.json:3: rule set 2 would fail this")
	}
	assert.Equal(t, "2 passed (2 untagged), 1 failed (1 untagged); rule set 2 would fail 2 of the passes", reporters.Summary(all))
}

// RS-1
func TestLiveCallsFollowTheRulesOption(t *testing.T) {
	for number, fails := range map[int]bool{1: false, 2: true} {
		session := withRulesOption(t, number).Engine.NewSession(true)
		params, err := jsonv.Parse(`{"left": 1, "operator": "exists", "right": false}`)
		require.NoError(t, err)
		called := session.Call(t.Context(), "assert", params)
		session.Close()
		assert.Equal(t, fails, called.Failure != nil)
		assert.Equal(t, !fails, strings.Contains(strings.Join(called.Notes, "\n"), flawOfCheck))
	}
}

// RS-3
func TestOnlyAPassIsLenient(t *testing.T) {
	e := withRulesOption(t, 1)
	e.Helper(t, "price", "", `assert "left": "{{var:p}}", "operator": "gt", "right": "$1"`)
	for name, c := range map[string]runtest.Case{
		"sound":    {Steps: []string{soundCheck}},
		"failed":   {Steps: []string{flawedCheck, `assert "left": 1, "operator": "notExists"`}, FailsAt: 2},
		"teardown": {Fields: `"teardown": ` + runtest.Steps(flawedCheck), Steps: []string{soundCheck}},
	} {
		out := e.Run(t, c)
		assert.False(t, out.Lenient, name)
		assert.Empty(t, out.Warnings, name)
	}
	out := e.Run(t, runtest.Case{Steps: []string{`forEach "in": ["$2"], "as": "p", "do": "price"`}})
	longer := e.Run(t, runtest.Case{Steps: []string{`forEach "in": ["$2", "$3", "$4"], "as": "p", "do": "price"`}})
	assert.Equal(t, out.Warnings, longer.Warnings)
	assert.Equal(t, result.Pass, longer.Verdict)
	assert.True(t, longer.Lenient)
}
