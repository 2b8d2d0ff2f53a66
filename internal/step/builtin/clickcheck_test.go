package builtin_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestK1_ClickValidation(t *testing.T) {
	env := inputEnv(t)
	serveBroken(env)
	env.Page("/bad", `<script>console.error('on load')</script>`)
	env.Page("/inner", buttonThat(`console.error('inside')`))
	env.Check(t,
		inputFails("console.error", buttonThat(`console.error('it %s', 'broke')`), clickB, "the click logged an error: it broke"),
		inputFails("an exception", buttonThat(`oops()`), clickB, "oops is not defined"),
		inputFails("a rejection", buttonThat(`Promise.reject(new Error('refused'))`), clickB, "refused"),
		inputFails("after a request", buttonThat(`fetch('/late').then(() => oops())`), clickB, "oops is not defined"),
		inputFails("on the next page", `<a id=b href=/bad>go</a>`, clickB, "on load"),
		inputFails("in a frame", `<iframe src=$OTHER/inner></iframe>`, `input click "selector": "iframe >> #b"`, "inside"),
		inputFails("at a point", `<body style="height:99px" onclick="oops()">`, `input click "x": 20, "y": 20`, "oops"),
		inputFails("with no settling", buttonThat(`for (let i = 0; i < 500; i++) console.log(i); oops()`), clickB+`, "detectChanges": false`, "oops"),
		inputFails("a rejection with no settling", buttonThat(`Promise.reject(new Error('refused'))`), clickB+`, "detectChanges": false`, "refused"),
		inputOK("which waits for no navigation", `<a id=b href=/never>go</a>`, clickB+`, "detectChanges": false`),
		inputOK("earlier errors, warnings and failed loads", buttonThat(`console.warn('w'); fetch('/gone')`)+`<script>console.error('old')</script>`, clickB),
		inputFails("K2 an error page", `<a id=b href=/broken>go</a>`, clickB, "error page", "/broken"),
		inputOK("K3 excused", buttonThat(`console.error('status 409')`), clickB+`, "allowConsoleErrors": ["40\\d"]`),
		inputFails("K3 only that is excused", buttonThat(`console.error('409'); console.error('other')`), clickB+`, "allowConsoleErrors": ["409"]`, "error: other"),
	)
}

func TestK3_AFailedValidationPauses(t *testing.T) {
	env := inputEnv(t)
	c := inputOK("", buttonThat(`log.push('b'); oops()`), clickB, logIs("b"))
	var pauses []step.Pause
	var ended error
	c.Options.Pause = func(_ context.Context, p step.Pause) (step.Resume, error) {
		pauses = append(pauses, p)
		return step.Resume{}, ended
	}
	out := env.Run(t, c)
	require.Len(t, pauses, 1)
	assert.Equal(t, step.PauseValidation, pauses[0].Reason)
	assert.Contains(t, pauses[0].Message, "oops")
	assert.Contains(t, strings.Join(out.Warnings, "\n"), "resumed after a failed click validation")

	ended, c.FailsAt = errors.New("cancelled"), 1
	env.Run(t, c)
}

func TestK4_Settings(t *testing.T) {
	settings := config.Default()
	env := runtest.New(t, runner.Options{Settings: settings})
	serveBroken(env)
	var excuse jsregex.Pattern
	require.NoError(t, excuse.UnmarshalText([]byte("^Uncaught")))
	type rules = config.ClickValidation
	throws, posts := buttonThat(`oops()`), buttonThat(`fetch('/gone', {method: 'POST'})`)
	for name, c := range map[string]struct {
		set          func(*rules)
		page         string
		warns, fails string
	}{
		"enabled":                {set: func(r *rules) { r.Enabled = false }, page: throws, warns: "rule set 2 would fail"},
		"validateNavigation":     {set: func(r *rules) { r.ValidateNavigation = false }, page: `<a id=b href=/broken>go</a>`},
		"failOnConsoleErrors":    {set: func(r *rules) { r.FailOnConsoleErrors = false }, page: throws, warns: "rule set 2 would fail"},
		"ignore":                 {set: func(r *rules) { r.Ignore = []jsregex.Pattern{excuse} }, page: throws},
		"consoleErrorsFailMode":  {set: func(r *rules) { r.ConsoleErrorsFailMode = "warn" }, page: throws, warns: "oops"},
		"requireDomChanges":      {set: func(r *rules) { r.RequireDOMChanges = true }, page: loggedButton, warns: "changed nothing"},
		"domChangesFailMode":     {set: func(r *rules) { r.RequireDOMChanges, r.DOMChangesFailMode = true, "error" }, page: loggedButton, fails: "changed nothing"},
		"a change":               {set: func(r *rules) { r.RequireDOMChanges = true }, page: buttonThat(`setTimeout(() => this.title = 'x', 20)`)},
		"validateNetworkPayload": {set: func(r *rules) { r.ValidateNetworkPayload = true }, page: posts, warns: "status 404"},
		"networkFailMode":        {set: func(r *rules) { r.ValidateNetworkPayload, r.NetworkFailMode = true, "error" }, page: posts, fails: "status 404"},
		"a GET may fail":         {set: func(r *rules) { r.ValidateNetworkPayload = true }, page: buttonThat(`fetch('/gone')`)},
	} {
		t.Run(name, func(t *testing.T) {
			settings.Click = config.Default().Click
			c.set(&settings.Click)
			run := inputOK("", c.page, clickB+`, "settleTimeout": 20000`)
			if c.fails != "" {
				run.FailsAt, run.Says = 1, []string{c.fails}
			}
			warnings := strings.Join(env.Run(t, run).Warnings, "\n")
			assert.Contains(t, warnings, c.warns)
			assert.Equal(t, c.warns == "", warnings == "", warnings)
		})
	}
}
