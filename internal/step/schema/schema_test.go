package schema_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/internal/step/schema"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/suite"
)

func builtinTable(t *testing.T) *step.Table {
	t.Helper()
	table, err := builtin.Table(config.Default())
	require.NoError(t, err)
	return table
}

func validator(t *testing.T, v jsonv.Value) func(text string) error {
	t.Helper()
	var s jsonschema.Schema
	require.NoError(t, v.Decode(&s))
	resolved, err := s.Resolve(nil)
	require.NoError(t, err)
	return func(text string) error {
		var instance any
		require.NoError(t, json.Unmarshal([]byte(text), &instance), text)
		return resolved.Validate(instance)
	}
}

func TestSU7_SchemaAcceptsTheSequencesThatLoadCleanly(t *testing.T) {
	table := builtinTable(t)
	validate := validator(t, schema.ForFile(table))
	for dir, atLeast := range map[string]int{"../../../sequences": 10, "../../../testdata/conformance/sequences": 100} {
		tree, err := suite.Load(os.DirFS(dir), table)
		require.NoError(t, err)
		accepted := 0
		for _, seq := range tree.Sequences {
			if len(seq.Errors)+len(seq.Warnings) == 0 &&
				!slices.ContainsFunc(slices.Concat(seq.Steps, seq.Teardown), func(s suite.Step) bool { return table.CheckParams(s.Tool, s.Params) != nil }) {
				assert.NoError(t, validate(seq.Document.String()), seq.Path)
				accepted++
			}
		}
		assert.Greater(t, accepted, atLeast, dir)
	}
}

func TestSU7_SchemaJudgesFiles(t *testing.T) {
	validate := validator(t, schema.ForFile(builtinTable(t)))
	one := func(step string) string { return runtest.File("a", "", step) }
	with := func(fields string) string { return runtest.File("a", fields, `wait "ms": 1`) }
	for _, good := range []string{
		one(`wait "ms": "{{var:r.body.n}}"`),
		one(`input "action": "{{var:how}}", "selector": "a"`),
		one(`input click "selector": "a", "text": "another action's", "connectionReason": "b"`),
		one(`request "url": "/", "method": "P{{args.rest}}", "headers": "{{var:headers}}"`),
		one(`config status "anything": 1`),
		with(`"$schema": "x", "_note": 1, "emulate": {"viewport": {"width": 1, "height": 2}}, "params": [{"name": "n", "default": []}]`),
		`{"name": "a", "script": "assert(true)"}`, `{"script": "1", "cases": {"a": {"n": [1]}}}`,
		`{"name": "a", "commands": [{"tool": "listConnections"}]}`,
		`{"name": "a", "steps": [{"type": "tool-call", "name": "n", "tool": "wait", "input": {"ms": 1}}]}`,
		`{"name": "a", "steps": [{"type": "script", "name": "n", "script": "1", "comment": ""}, {"type": "include", "scenario": "b", "as": "k"}]}`,
	} {
		assert.NoError(t, validate(good), good)
	}
	for _, bad := range []string{
		one(`wiat "ms": 1`), one(`wait "ms": "soon"`), one(`wait "ms": "{{var:n}}0"`), one(`wait "ms": 0`), one(`wait "ms": 1.5`), one(`wait "sm": 1`),
		one(`input clik "selector": "a"`), one(`input "selector": "a"`), one(`navigate goto`), one(`request "url": "/", "method": "GOT"`),
		one(`request "url": "/", "headers": {"a": 1}`), one(`console clear "saveAs": "x"`), one(`config reset`), one(`loadSourceMaps`),
		with(`"teardwon": []`), with(`"tags": "ui"`), with(`"script": "1"`), with(`"emulate": {"viewport": {"width": 1}}`),
		with(`"cases": {}`), with(`"cases": {"a": 1}`),
		with(`"requiredConnections": [{"url": "/"}]`), with(`"teardown": [{"tool": "navigate"}]`),
		`{"name": "a"}`, `{"name": "a", "commands": []}`, `{"name": 1, "script": "1"}`, `[]`,
		`{"name": "a", "steps": [{"type": "tool-call", "tool": "wait", "input": {"ms": true}}]}`,
		`{"name": "a", "steps": [{"type": "include"}]}`, `{"name": "a", "steps": [{"type": "wait"}]}`,
	} {
		assert.Error(t, validate(bad), bad)
	}
}

func TestSchemaHasTheLoadersFields(t *testing.T) {
	seq := suite.Parse("a.json", jsonv.NewObject().With("qqqqqqqqqqqq", jsonv.NewNull()), nil)
	require.Len(t, seq.Warnings, 1)
	_, known, _ := strings.Cut(seq.Warnings[0].Message, "the keys are ")
	var described []string
	for _, m := range schema.ForFile(builtinTable(t)).Get("properties").Members() {
		described = append(described, m.Key)
	}
	assert.ElementsMatch(t, strings.Split(known, ", "), described)
}

func flatSchema(tool *step.Tool) jsonv.Value {
	var params []param.Param
	for _, p := range schema.Flatten(tool) {
		params = append(params, p.Param)
	}
	return param.Schema(params)
}

func TestSettingsSchema(t *testing.T) {
	validate := validator(t, schema.ForSettings(config.FileParams()))
	assert.NoError(t, validate(`{"baseUrl": "http://localhost:3000", "webServer": {"command": "make", "url": "http://localhost:3000"}}`))
	assert.Error(t, validate(`{"allowCommands": true}`))
	assert.Error(t, validate(`{"parallel": 0}`))
}

func TestForTool(t *testing.T) {
	table, size := builtinTable(t), 0
	for _, tool := range table.Tools() {
		flat := flatSchema(tool)
		validator(t, flat)
		size += len(flat.String())
	}
	assert.Less(t, size, 30_000)

	validate := validator(t, flatSchema(table.Tool("network")))
	assert.NoError(t, validate(`{"action": "list", "limit": 1, "connectionReason": "a"}`))
	assert.NoError(t, validate(`{"action": "route", "url": "/a", "json": [1]}`))
	for _, bad := range []string{`{}`, `{"action": "enable"}`, `{"action": "list", "limit": "1"}`, `{"action": "setConditions", "preset": "5g"}`} {
		assert.Error(t, validate(bad), bad)
	}
	assert.Error(t, validator(t, flatSchema(table.Tool("request")))(`{"method": "GET"}`))
}

func TestStepReferenceIsCurrent(t *testing.T) {
	table := builtinTable(t)
	for name, want := range map[string]string{"steps.md": schema.Reference(table), "debug-steps.md": schema.DebugReference(table)} {
		file := "../../../docs/" + name
		if os.Getenv("UPDATE_GOLDEN") != "" {
			require.NoError(t, os.WriteFile(file, []byte(want), 0o644))
		}
		got, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, want, string(got), "run make generate")
	}
}

// A step with no example passes only if it needs no params.
func TestEachExampleLoadsAndBinds(t *testing.T) {
	settings := config.Default()
	settings.AllowCommands = true
	table, err := builtin.Table(settings)
	require.NoError(t, err)
	for _, tool := range table.Tools() {
		for _, def := range tool.Defs {
			if def.Class != step.Core && def.Class != step.Flow {
				continue
			}
			doc, err := jsonv.ParseStrict(`{"name": "example", "rules": 2, "commands": [` + schema.AsStep(def) + `]}`)
			require.NoError(t, err, def.Name())
			seq := suite.Parse("example.json", doc, table)
			require.Empty(t, seq.Errors, def.Name())
			params := seq.Steps[0].Params
			_, err = table.Bind(def.Tool, params, time.Second)
			assert.NoError(t, errors.Join(err, table.CheckParams(def.Tool, params)), def.Name())
			assert.Empty(t, table.Flaws(def.Tool, params), def.Name())
		}
	}
}
