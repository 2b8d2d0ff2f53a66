package mcp_test

import (
	"context"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/internal/author/repro"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/mcp"
	"github.com/seqtest/seqtest/internal/testkit/mcptest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestISS1_ISS2_ISS3_Issues(t *testing.T) {
	env, c := startServer(t)
	state := env.Engine.Options().StateDir
	c.Fails("ISSUES_MISSING_TYPE", `issues create "title": "t"`)
	c.Fails("ISSUES_MISSING_TITLE", `issues create "type": "bug"`)
	c.Fails("ISSUES_MISSING_START_URL", `issues create "type": "bug", "title": "t"`)
	c.Fails("ISSUES_SEQUENCE_NOT_FOUND", `issues create "type": "bug", "title": "t", "sequenceName": "none"`)
	c.Fails("ISSUES_MISSING_ID", `issues comment "text": "t"`)
	c.Fails("ISSUES_NOT_FOUND", `issues workOn "id": 7`)

	c.OK(passes)
	c.OK(`replay create "name": "draft", "indices": [0]`)
	made := c.OK(`issues create "type": "bug", "title": "Wrong total", "labels": ["cart"], "sequenceName": "draft"`)
	assert.Equal(t, "acknowledged", made.At("issue.status"))
	assert.FileExists(t, filepath.Join(state, "issues/items/bug-001-wrong-total.md"))
	assert.Contains(t, fileText(t, state, "issues/sequences/bug-001-wrong-total.json"), "assert")
	c.OK(`issues create "type": "feature", "title": "Dark mode", "includeSequence": false`)
	c.Fails("ISSUES_MISSING_TEXT", `issues comment "id": 2`)
	c.OK(`issues comment "id": 2, "text": "like the owl app"`)
	_, err := issues.NewStore(filepath.Join(state, "issues")).Create(t.Context(), issues.Draft{Type: issues.Bug, Title: "New", NoRepro: true, Pending: true})
	require.NoError(t, err)

	for filter, want := range map[string][]string{
		`"type": "bug"`: {"1", "3"}, `"labels": ["x", "cart"]`: {"1"}, `"search": "OWL"`: {"2"}, `"status": "pending"`: {"3"},
	} {
		assert.Equal(t, want, c.OK(`issues list %s`, filter).Each("issues", "id"), filter)
	}
	assert.Equal(t, []string{"acknowledged"}, c.OK(`issues acknowledge`).Each("issues", "status"))
}

func TestISS4_WorkOn(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Helper(t, "helper", "", fails)
	env.Write(t, "x.json", runtest.File("x", `"startUrl": "$URL/form"`, `input type "selector": "#name", "text": "Ada"`, `replay run "name": "helper"`))
	c.OK(`issues create "type": "bug", "title": "a", "sequenceName": "x"`)
	c.OK(`issues create "type": "bug", "title": "b", "startUrl": "$URL/form"`)
	c.Fails("INVALID_PARAMETER", `issues workOn "id": 1, "connections": {"a": "b"}`)
	assert.Empty(t, c.OK(`issues list "status": "in_progress"`).Each("issues", "id"))

	worked := c.OK(`issues workOn "id": 1, "connectionReason": "mine"`)
	assert.Equal(t, []string{"in_progress", "false", "2"}, []string{worked.At("issue.status"), worked.At("run.success"), worked.At("run.failedStep")})
	c.OK(`wait "expression": "document.querySelector('#name').value === 'Ada'", "connectionReason": "mine"`)
	c.OK(`issues workOn "id": 2`)
	assert.Contains(t, c.OK(`navigate info "connectionReason": "bug-2-repro"`).Said, "/form")
}

func TestISS5_OnlyAPersonResolves(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := newSite(t, runner.Options{})
	var asked atomic.Int32
	server := mcp.New(env.Engine, mcp.Options{})
	server.AskWith(func(context.Context, issues.Issue) (repro.Answer, error) {
		return repro.Answer{Fixed: asked.Add(1) > 1, Comment: "seen"}, nil
	})
	c := mcptest.Serve(t, env, server)
	env.Write(t, "red.json", runtest.File("red", "", fails))
	env.Write(t, "green.json", runtest.File("green", `"startUrl": "$URL/form"`, `navigate info`))
	c.OK(`issues create "type": "bug", "title": "a", "sequenceName": "red"`)
	c.OK(`issues create "type": "feature", "title": "b", "sequenceName": "green"`)
	c.Fails("INVALID_PARAMETER", `issues resolve "id": 2, "fixed": true`)
	c.Fails("ISSUES_REPLAY_FAILED", `issues resolve "id": 1`)
	assert.Zero(t, asked.Load())

	open := c.OK(`issues resolve "id": 2`)
	assert.NotEqual(t, "implemented", open.At("issue.status"))
	assert.Contains(t, open.At("issue.comments.0.text"), "seen")
	assert.Empty(t, liveNames(c))
	assert.Equal(t, "implemented", c.OK(`issues resolve "id": 2, "keepBrowserOpen": true`).At("issue.status"))
	assert.Len(t, liveNames(c), 1)

	assert.Len(t, c.OK(`replay listSaved`).Each("sequences", "name"), 3) // MAN-3
	assert.Len(t, c.OK(`replay listSaved "showAll": true`).Each("sequences", "name"), 4)

	if runtime.GOOS == "linux" { // elsewhere there is always a display
		t.Setenv("DISPLAY", "")
		t.Setenv("WAYLAND_DISPLAY", "")
		unattended := mcptest.Start(t, env, mcp.Options{})
		assert.Contains(t, unattended.Fails("ISSUES_RESOLVE_NEEDS_HUMAN", `issues resolve "id": 1`).Said, "comment")
	}
}

func TestAReproTypesItsRecordedTextUnderRequireVars(t *testing.T) {
	runtest.NeedsBrowser(t)
	settings := config.Default()
	settings.RequireVars = true
	env := runtest.New(t, runner.Options{Settings: settings})
	c := mcptest.Start(t, env, mcp.Options{})
	env.Page("/form", `<input oninput="fetch('/mark/' + value, {method: 'POST'})">`)
	env.Write(t, "x.json", runtest.File("x", `"startUrl": "$URL/form"`, `input type "selector": "input", "text": "a"`))
	c.OK(`issues create "type": "bug", "title": "Typing", "sequenceName": "x"`)
	c.OK(`issues workOn "id": 1`)
	assert.Equal(t, []string{"a"}, env.Marks())
}
