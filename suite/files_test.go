package suite_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/suite"
)

const unnamed = `{"commands": [{"tool": "wait"}]}`

// LAN-1
func TestCommentsLeaveAStepOnItsLine(t *testing.T) {
	s := load(t, map[string]string{
		"a.jsonc":       "/* one\n two */ {\"commands\": [ // three\n{\"tool\": \"wait\",},\n{\"tool\": \"nope\"},],}",
		"seqtest.jsonc": "{}", "_data/users.jsonc": "[1,] // data",
	})
	require.Equal(t, "a.jsonc", paths(s.Sequences))
	assert.Equal(t, 3, s.Sequences[0].Steps[0].Line)
	assert.Equal(t, `4: step 2: unknown tool "nope"`, problems(s.Sequences[0].Errors))
}

func TestABrokenFileWithCommentsKeepsItsName(t *testing.T) {
	s := load(t, map[string]string{"a.json": caller("a", "half"), "b.jsonc": "// cut\n{\"name\": \"half\", /* open"})
	assert.Contains(t, problems(s.Sequences[0].Errors), `"half" cannot be loaded: b.jsonc:2: invalid JSON at column 18: the comment is not closed`)
}

func TestFilesThatDifferOnlyInExtensionBothFail(t *testing.T) {
	for _, texts := range [][2]string{{unnamed, unnamed}, {file("one"), file("two")}} {
		s := load(t, map[string]string{"a.json": texts[0], "a.jsonc": texts[1], "b/a.jsonc": unnamed})
		for _, seq := range s.Sequences[:2] {
			assert.Equal(t, "0: a.json and a.jsonc differ only in their extension; keep one, or rename it", problems(seq.Errors))
		}
		assert.Empty(t, s.Sequences[2].Errors)
	}
}

func TestYAMLFailsOnlyIfItLooksLikeASequence(t *testing.T) {
	for text, line := range map[string]int{
		"name: a\ncommands:\n  - tool: request\n    params: {url: /}\n":           2,
		"---\r\ncommands: # steps\r\n# first\r\n- params: {}\r\n  tool: wait\r\n": 2,
		"\uFEFFcommands: [{tool: wait}]":                                          1,
		"owner: me\nsteps:\n  - type: \"llm-action\"\n\tintent: {{broken\n":       2,
		"name: a\nscript: |\n  assert.ok(true)\n":                                 2,
		"{\n\"commands\": [{\"tool\": \"wait\"}]}":                                2,
	} {
		s := load(t, map[string]string{"a.YML": text, "a.json": unnamed})
		require.Equal(t, "a.YML a.json", paths(s.Sequences), text)
		assert.Contains(t, problems(s.Sequences[0].Errors), "YAML is not read")
		assert.Equal(t, line, s.Sequences[0].Errors[0].Line, text)
		assert.Empty(t, s.Sequences[1].Errors)
	}
	for _, text := range []string{
		"openapi: 3.1.0\ncomponents:\n  schemas:\n    Job:\n      example:\n        commands:\n          - tool: saw\n",
		`{"openapi": "3.1.0", "x": {"commands": [{"tool": "saw"}]}}`,
		"name: shop\nservices:\n  db:\n    command: [postgres]\n",
		"steps:\n  - script: make\n  - name: test\n    commands: [make test]\n    type: commander\n",
		"version: 2.1\ncommands:\n  build:\n    parameters:\n      tool: {type: string}\n",
		"language: go\nscript: make\n", "script:\n  - make\n", "", "\xff",
	} {
		assert.Empty(t, load(t, map[string]string{"a.yaml": text}).Sequences, text)
	}
}

// LAN-2
func TestTheNameDefaultsToThePath(t *testing.T) {
	s := load(t, map[string]string{"a.json": caller("a", "_lib/sign.in"), "_lib/sign.in.jsonc": unnamed, "b.json": unnamed, "c.json": file("b")})
	helper := s.Sequences[0]
	assert.Equal(t, "_lib/sign.in", helper.Name)
	assert.Empty(t, s.Sequences[1].Errors)
	assert.Contains(t, problems(s.Sequences[2].Errors), `duplicate name "b": it is used by b.json, c.json`)

	assert.True(t, helper.DocumentAt("_lib/sign.in.json").Get("name").IsZero())
	assert.Equal(t, "_lib/sign.in", helper.DocumentAt("other.json").Get("name").Str())

	doc, err := jsonv.Parse(unnamed)
	require.NoError(t, err)
	assert.Contains(t, problems(suite.Parse("", doc, nil).Errors), `"name" is required`)
}
