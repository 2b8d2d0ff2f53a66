package suite_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/suite"
)

// validator refuses the tool "nope" and the device "Toaster", and follows "then".
type validator struct{}

func (validator) CheckStep(tool string, params jsonv.Value) ([]string, error) {
	if tool == "nope" {
		return nil, fmt.Errorf("unknown tool %q", tool)
	}
	if then := params.Get("then").Str(); then != "" {
		return []string{then}, nil
	}
	return nil, nil
}

func (validator) CheckDevice(name string) error {
	if name == "Toaster" {
		return fmt.Errorf("unknown device %q", name)
	}
	return nil
}

// file returns a sequence of one step, with more fields if they are given.
func file(name string, fields ...string) string {
	return fmt.Sprintf(`{"name":%q,%s}`, name, strings.Join(append(fields, `"commands":[{"tool":"wait"}]`), ","))
}

func load(t *testing.T, files map[string]string) *suite.Suite {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	s, err := suite.Load(fsys, validator{})
	require.NoError(t, err)
	return s
}

func loadOne(t *testing.T, text string) *suite.Sequence {
	t.Helper()
	s := load(t, map[string]string{"a.json": text})
	require.Len(t, s.Sequences, 1)
	return s.Sequences[0]
}

func problems(list []suite.Problem) string {
	var lines []string
	for _, p := range list {
		lines = append(lines, fmt.Sprintf("%d: %s", p.Line, p.Message))
	}
	return strings.Join(lines, "\n")
}

const everyField = `{
"name": "all", "id": "7", "createdAt": 1, "startUrl": " /start ", "tags": [" UI", "ui", "smoke"],
"requiredSockets": ["/live"], "locks": ["db", " db "], "skip": "later", "quarantine": "flaky",
"emulate": {"viewport": {"width": 400, "height": 700}, "locale": "de-DE", "timezone": "Europe/Berlin", "colorScheme": "dark"},
"params": [{"name": "n", "type": "number", "default": 2}],
"requiredConnections": [{"reference": " Second  User"}, {"reference": "b", "profile": "p"}, {"reference": "c", "forceNewInstance": false}],
"commands": [
  {"tool": "wait", "params": {"ms": 1}, "delay": 250, "comment": "why"}],
"teardown": [{"tool": "request"}]}`

func TestF_B6_Fields(t *testing.T) {
	seq := loadOne(t, everyField)
	require.Empty(t, seq.Errors)
	assert.Empty(t, seq.Warnings)
	assert.Equal(t, []string{"all", "7", "/start", "later", "flaky"}, []string{seq.Name, seq.ID, seq.StartURL, seq.Skip, seq.Quarantine})
	assert.Equal(t, [][]string{{"ui", "smoke"}, {"/live"}, {"db"}}, [][]string{seq.Tags, seq.Sockets, seq.Locks})
	assert.Equal(t, suite.Emulation{Width: 400, Height: 700, Locale: "de-DE", Timezone: "Europe/Berlin", ColorScheme: "dark"}, seq.Emulate)
	assert.Equal(t, []suite.Connection{
		{Reference: "second-user", NewInstance: true, Line: 6}, {Reference: "b", Profile: "p", Line: 6}, {Reference: "c", Line: 6},
	}, seq.Connections)
	assert.Equal(t, "2", seq.Params[0].Default.String())
	step := seq.Steps[0]
	assert.Equal(t, suite.Step{Tool: "wait", Params: step.Params, Delay: 250 * time.Millisecond, Comment: "why", Line: 8}, step)
	assert.Equal(t, "{}", seq.Teardown[0].Params.String())
}

func TestF1_UnknownKeysWarn(t *testing.T) {
	seq := loadOne(t, `{"name":"a","$schema":"x","_note":1,"teardwon":[],
		"commands":[{"tool":"wait","coment":"x"}]}`)
	assert.Empty(t, seq.Errors)
	assert.Equal(t, `1: unknown key "teardwon"; did you mean "teardown"?
2: step 1: unknown key "coment"; did you mean "comment"?`, problems(seq.Warnings))
}

func TestF3_LoadErrors(t *testing.T) {
	connections := func(list string) string { return file("a", `"requiredConnections":[`+list+`]`) }
	emulate := func(fields string) string { return file("a", `"emulate":{`+fields+`}`) }
	for _, c := range []struct{ rule, text, want string }{
		{"F3", "{\n\"name\": }", "2: invalid JSON at column 9"},
		{"F3", "{\n\"name\": \"caf\xe9\"}", "2: byte 0xE9 is not UTF-8"},
		{"F3", `[]`, "must be a JSON object, not an array"},
		{"F3", `{"name":" ","commands":[{"tool":"wait"}]}`, `"name" is empty`},
		{"F3", file(" "), `"name" is empty`},
		{"F3", file("a", `"startUrl":3`), `"startUrl" must be a string, not a number`},
		{"F3", `{"name":"a"}`, "the file has no steps"},
		{"F3", `{"name":"a","commands":[]}`, `"commands" is empty`},
		{"F3", `{"name":"a","commands":["wait"]}`, "step 1 must be an object"},
		{"F3", `{"name":"a","commands":[{"params":{}}]}`, `step 1: "tool" is required`},
		{"F3", `{"name":"a","commands":[{"tool":"wait","params":[]}]}`, `"params" must be an object`},
		{"F3", file("a", "\n\"teardown\":[{\"tool\":\"nope\"}]"), `2: teardown step 1: unknown tool "nope"`},
		{"F2", `{"name":"a","commands":[{"tool":"wait","delay":-1}]}`, `"delay" must be from 0`},
		{"D4", file("a", `"tags":["two words"]`), "holds white space"},
		{"D4", file("a", `"tags":"ui"`), `"tags" must be an array`},
		{"W1", file("a", `"requiredSockets":["/a",""]`), `entry 2 of "requiredSockets" is empty`},
		{"B6", connections(`{"url":"/"}`), `connection 1: "reference" is required`},
		{"B6", connections(`{"reference":"a","profle":"p"}`), `did you mean "profile"?`},
		{"B7", connections(`{"reference":"a b"},{"reference":"A-B"}`), `reference "a-b" is already used by connection 1`},
		{"B7", connections(`{"reference":"a","profile":"p"},{"reference":"b","profile":"P"}`), `profile "p" is already used`},
		{"B7", connections(`{"reference":"a","profile":"../p"}`), "must be 1 to 64 letters"},
		{"emulate", emulate(`"viewport":{"width":10}`), `"height" is required`},
		{"emulate", emulate(`"viewport":{"width":0,"height":1}`), "whole number from 1"},
		{"emulate", emulate(`"locale":"en_US"`), "not a BCP 47 tag"},
		{"emulate", emulate(`"timezone":"Local"`), "not an IANA name"},
		{"emulate", emulate(`"colorScheme":"drak"`), `did you mean "dark"?`},
		{"emulate", emulate(`"device":"Toaster"`), "unknown device"},
		{"skip", file("a", `"skip":true`), `"skip" must be a string`},
		{"SCN-1", file("a", `"script":"1"`), `both "commands" and "script"`},
		{"SCN-1", `{"name":"a","script":" "}`, `"script" is empty`},
		{"SCN-2", `{"name":"a","steps":[{"type":"sscript"}]}`, `did you mean "script"?`},
		{"SCN-2", `{"name":"a","steps":[{"type":"llm-action"}]}`, `step 1: "name" is required`},
		{"SCN-2", `{"name":"a","steps":[{"type":"llm-action","name":"x"}],"teardown":[{"tool":"llm-action","params":{"name":"x"}}]}`, `name "x" is already used by step 1`},
		{"SCN-3", file("a", `"params":[{"name":"n","type":"number","default":"2"}]`), "must be of type number"},
		{"SCN-3", file("a", `"params":[{"name":"n"},{"name":"n"}]`), "already used by param 1"},
		{"Limits", strings.Repeat("[", 300), "more than 200 deep"},
	} {
		seq := loadOne(t, c.text)
		assert.Len(t, seq.Errors, 1, "%s: %s", c.rule, c.text)
		assert.Contains(t, problems(seq.Errors), c.want, c.rule)
	}
}

func TestSCN2_EveryShapeGivesSteps(t *testing.T) {
	for text, want := range map[string]string{
		`"script":"go()"`: ` script {"script":"go()"}`,
		`"steps":[{"type":"command","name":"n","argv":["ls"],"_x":1,"delay":1}]`:    `n command {"argv":["ls"]}`,
		`"steps":[{"type":"tool-call","name":"n","tool":"wait","input":{"ms":1}}]`:  `n wait {"ms":1}`,
		`"steps":[{"type":"llm-action","name":"n","intent":"buy"}]`:                 `n llm-action {"name":"n","intent":"buy"}`,
		`"commands":[{"tool":"llm-action","params":{"name":"n","intent":"order"}}]`: `n llm-action {"name":"n","intent":"order"}`,
	} {
		seq := loadOne(t, `{"name":"a",`+text+`}`)
		require.Empty(t, seq.Errors)
		require.Len(t, seq.Steps, 1)
		assert.Equal(t, want, fmt.Sprintf("%s %s %s", seq.Steps[0].Name, seq.Steps[0].Tool, seq.Steps[0].Params))
	}
}

// FuzzLoad checks that no file is dropped, and that one without errors can run.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		everyField, `{"name":"a","script":"1","auth":"b"}`, "\xff\xfe{\x00", `{"name":"b",`,
		`{"name":"a","steps":[{"type":"include","scenario":"a"},{"type":"tool-call","tool":"x","input":{"then":"b"}}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := load(t, map[string]string{"a.json": text, "b.json": file("b")})
		selected, err := s.Select(suite.Filter{})
		require.NoError(t, err)
		require.Len(t, selected, 2)
		seq := selected[0]
		require.NotEmpty(t, seq.Name)
		require.Equal(t, seq.Errors, s.With().Sequences[0].Errors)
		if len(seq.Errors) == 0 {
			require.NotEmpty(t, seq.Steps)
			for _, step := range append(seq.Steps, seq.Teardown...) {
				require.NotEmpty(t, step.Tool)
				require.Equal(t, jsonv.Object, step.Params.Kind())
			}
		}
	})
}
