package suite_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/suite"
)

const threeCases = `"cases": {"text/html": {"n": 1}, "_odd one": {"n": 2}, "empty": {}}`

func runs(seqs []*suite.Sequence) string {
	var all []string
	for _, seq := range seqs {
		all = append(all, seq.Path+":"+seq.Case.Name)
	}
	return strings.Join(all, ", ")
}

// LAN-3
func TestWhatWouldKeepACaseFromRunningIsAnError(t *testing.T) {
	const typed = `"params": [{"name": "n", "type": "number"}], `
	for fields, want := range map[string]string{
		`"cases": {}`:                          `"cases" is empty`,
		`"cases": null`:                        `"cases" must be an object`,
		`"cases": [{"n": 1}]`:                  `not an array`,
		`"cases": {"a": null}`:                 `case "a": it must be an object of arguments, not null`,
		`"cases": {"a": {}, "_note": "x"}`:     `case "_note": it must be an object`,
		`"cases": {" ": {}}`:                   `its name is empty`,
		`"cases": {"a": {}, "a": {}}`:          `key "a" is repeated`,
		`"cases": {"a b": {}, "a/b": {}}`:      `case "a/b": its Go test name "a_b" is also that of case "a b"`,
		typed + `"cases": {"a": {"n": "one"}}`: `case "a": "n" must be of type number, not a string`,
		typed + `"cases": {"a": {"m": 1}}`:     `case "a": the file has no param "m"`,
	} {
		seq := loadOne(t, file("a", `"rules": 2`, fields))
		assert.Contains(t, problems(seq.Errors), want, fields)
		assert.Equal(t, "a.json:", runs(seq.EachCase()))
	}
}

func TestANoteCalledCasesKeepsAFileOfRuleSet1Running(t *testing.T) {
	const param = `"params": [{"name": "n", "default": 1}], `
	const note = `"cases": {"TC-1": {"title": "x"}}`
	for _, fields := range []string{`"cases": ["TC-1"]`, `"cases": "TC-1"`, `"cases": {}`, `"cases": null`, `"cases": {"TC-1": "x"}`, param + note} {
		seq := loadOne(t, file("a", fields))
		assert.Empty(t, seq.Errors, fields)
		assert.Contains(t, problems(seq.Warnings), `"cases" is ignored`, fields)
		assert.Equal(t, "a.json:", runs(seq.EachCase()))
	}
	for _, seq := range load(t, map[string]string{"_h/h.json": file("h", note), "a.json": caller("a", "h")}).Sequences {
		assert.Empty(t, seq.Errors, seq.Path)
	}
	for _, meant := range []string{
		file("a", param+`"cases": [{"n": 2}]`),
		file("a", param+`"cases": {"a": {"n": 2}, "b": {"m": 3}}`),
		`{"name": "a", "cases": {}, "commands": [{"tool": "wait", "params": {"ms": "{{args.n}}"}}]}`,
		`{"cases": {}, "commands": [{"tool": "wait"}]}`,
	} {
		assert.NotEmpty(t, loadOne(t, meant).Errors, meant)
	}
}

func TestACaseMayNotShareItsTestNameWithAFile(t *testing.T) {
	s := load(t, map[string]string{"a.json": file("a", threeCases), "a/empty.json": unnamed, "a/other.json": unnamed})
	assert.Contains(t, problems(s.Sequences[0].Errors), `"a/empty" is shared by a.json, a/empty.json`)
	assert.NotEmpty(t, s.Sequences[1].Errors)
	assert.Empty(t, s.Sequences[2].Errors)
}

func TestAFileWithCasesCannotBeCalled(t *testing.T) {
	s := load(t, map[string]string{
		"table.json": file("table", threeCases), "a.json": caller("a", "table"), "b.json": includer("b", "table"), "c.json": file("c", `"auth": "table"`),
	})
	for _, seq := range s.Sequences[:3] {
		assert.Contains(t, problems(seq.Errors), `"table" has cases, so it cannot be called`, seq.Path)
	}
	assert.Empty(t, s.Sequences[3].Errors)
}

func TestSelectGivesEachCaseOrThoseNamed(t *testing.T) {
	s := load(t, map[string]string{
		"api/v.jsonc": file("valid", threeCases), "_h/t.json": file("t", `"rules": 2`, threeCases), "broken.json": "{", "plain.json": unnamed,
	})
	const all = "api/v.jsonc:_odd one, api/v.jsonc:empty, api/v.jsonc:text/html"
	for names, want := range map[string]string{
		"valid": all, "valid/empty,valid": all,
		"api/v/empty":                   "api/v.jsonc:empty",
		"api/v.jsonc/text_html,v/empty": "api/v.jsonc:empty, api/v.jsonc:text/html",
		"valid/_odd one,v/_odd_one":     "api/v.jsonc:_odd one",
		"t/empty":                       "_h/t.json:empty",
		"broken/empty":                  "broken.json:",
	} {
		selected, err := s.Select(suite.Filter{Names: strings.Split(names, ",")})
		require.NoError(t, err, names)
		assert.Equal(t, want, runs(selected), names)
	}
	_, err := s.Select(suite.Filter{Names: []string{"valid/empty", "valid/blank"}})
	require.ErrorContains(t, err, `api/v.jsonc has no case "blank"`)
	_, err = s.Select(suite.Filter{Names: []string{"plain/empty"}})
	require.ErrorContains(t, err, `no sequence is named "plain/empty"`)

	selected, err := s.Select(suite.Filter{Search: "HTML"})
	require.NoError(t, err)
	assert.Equal(t, "api/v.jsonc:text/html", runs(selected))
}

func TestShardsWeighEachCase(t *testing.T) {
	selected := loadOne(t, file("a", threeCases)).EachCase()
	durations := map[string]time.Duration{"a.json/text_html": time.Minute, "a.json/empty": time.Second, "a.json/_odd_one": time.Second}
	first, digest := suite.Shard(selected, 1, 2, durations)
	second, _ := suite.Shard(selected, 2, 2, durations)
	assert.Equal(t, "a.json:text/html", runs(first))
	assert.Equal(t, "a.json:_odd one, a.json:empty", runs(second))

	_, renamed := suite.Shard(loadOne(t, file("a", strings.Replace(threeCases, "empty", "blank", 1))).EachCase(), 1, 2, durations)
	assert.NotEqual(t, digest, renamed)
}
