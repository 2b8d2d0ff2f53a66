package repro

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestISS5_TheQuestionInABrowser(t *testing.T) {
	runtest.NeedsBrowser(t)
	session := runtest.New(t, runner.Options{}).Engine.NewSession(true)
	defer session.Close()
	issue := issues.Issue{ID: 7, Type: issues.Bug, Title: `<button>Fixed</button> "');`}
	do := func(short string) {
		steps, err := jsonv.Parse(runtest.Steps(short))
		if assert.NoError(t, err) {
			assert.NoError(t, session.Call(context.Background(), steps.Items()[0].Get("tool").Str(), steps.Items()[0].Get("params")).Err)
		}
	}
	blank := func(name string) *browser.Page {
		do(`launchChrome "url": "about:blank", "reference": "` + name + `"`)
		page, err := session.Page(name)
		require.NoError(t, err)
		return page
	}
	ask := func(name string, person ...string) (Answer, error) {
		page, done := blank(name), make(chan struct{})
		go func() {
			defer close(done)
			do(`assert "selector": "button", "condition": "count", "operator": "equals", "right": 2, "timeoutMs": 25000`)
			for _, s := range person {
				do(s)
			}
		}()
		defer func() { <-done }()
		return askOn(t.Context(), page, issue, time.Minute)
	}

	answer, err := ask("yes", `input type "selector": "textarea", "text": "good"`, `input click "selector": "button:text('Fixed')"`)
	require.NoError(t, err)
	assert.Equal(t, Answer{true, "good"}, answer)

	answer, err = ask("no", `inspect evaluateExpression "expression": "document.querySelector('button').click()"`, `input click "selector": "button:text('Not Fixed')"`)
	require.NoError(t, err)
	assert.Equal(t, Answer{}, answer)

	_, err = ask("closed", `tab close "reference": "closed"`)
	assert.Equal(t, "ISSUES_RESOLVE_CANCELLED", fault.CodeOf(err))

	_, err = askOn(t.Context(), blank("silent"), issue, 50*time.Millisecond)
	assert.Equal(t, "ISSUES_RESOLVE_TIMEOUT", fault.CodeOf(err))
}

func TestACL1_TheQuestionOnATerminal(t *testing.T) {
	for typed, want := range map[string]Answer{"Y\n\n": {Fixed: true}, "maybe\n\nno\nstill off\n": {Comment: "still off"}} {
		answer, err := OnTerminal(strings.NewReader(typed), io.Discard)(t.Context(), issues.Issue{})
		require.NoError(t, err)
		assert.Equal(t, want, answer)
	}
	_, err := OnTerminal(strings.NewReader("maybe\n"), io.Discard)(t.Context(), issues.Issue{})
	assert.Equal(t, "ISSUES_RESOLVE_CANCELLED", fault.CodeOf(err))
}
