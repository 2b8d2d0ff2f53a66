package step_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

func object(t *testing.T, text string) jsonv.Value {
	t.Helper()
	v, err := jsonv.Parse(text)
	require.NoError(t, err)
	return v
}

type visitParams struct {
	URL   string `json:"url" role:"url" required:"true"`
	Tries int    `json:"tries" default:"2" min:"1"`
	Sees  struct {
		URL string `json:"url" role:"origin"`
	} `json:"sees" check:"true"`
}

type callParams struct {
	Target string `json:"target" role:"sequence"`
	Code   string `json:"code" literal:"true"`
}

func echo[P any](_ context.Context, _ step.Host, p P) (any, error) { return p, nil }

func newTable(t *testing.T) *step.Table {
	t.Helper()
	table, err := step.NewTable(
		step.Define("trip", "visit", "", echo[visitParams]).Needing(step.Needs{Page: true}).
			With(step.Navigates|step.Loads).WithIf(step.Check, step.Given("sees")),
		step.Define("trip", "call", "", echo[callParams]).With(step.Navigates),
		step.Define("own", "", "", echo[jsonv.Value]),
		step.Refuse("old", "", "it is gone"),
	)
	require.NoError(t, err)
	return table
}

func TestATableRefusesTwoStepsOfOneName(t *testing.T) {
	visit := step.Ignore("trip", "visit", "")
	_, err := step.NewTable(visit, visit)
	require.EqualError(t, err, `there is already a step named "trip visit"`)
	_, err = step.NewTable(visit, step.Ignore("trip", "", ""))
	require.EqualError(t, err, `there is already a step named "trip"`)
}

func TestBindSaysWhatIsWrongAndWhere(t *testing.T) {
	table := newTable(t)
	for _, test := range []struct{ tool, params, code, path, says string }{
		{"tirp", `{}`, "", "", `unknown tool "tirp"; did you mean "trip"?`},
		{"old", `{}`, "", "", "old is refused: it is gone"},
		{"trip", `{}`, fault.MissingParameter, "", `trip needs an "action": visit, call`},
		{"trip", `{"action": "vist"}`, fault.InvalidAction, "", `unknown trip action "vist"; did you mean "visit"?`},
		{"trip", `{"action": "visit"}`, fault.MissingParameter, "url", `"url" is required`},
		{"trip", `{"action": "visit", "url": "/", "tries": 0}`, fault.InvalidParameter, "tries", `"tries" must be at least 1, not 0`},
		{"trip", `{"action": "visit", "url": "/", "trys": 1}`, fault.InvalidParameter, "", `unknown parameter "trys"; the choices are url, tries, sees, connectionReason`},
		{"trip", `{"action": "visit", "url": "/", "connectionReason": " "}`, fault.InvalidParameter, "", `"connectionReason" must name a connection, not " " (string)`},
		{"trip", `{"action": "call", "sees": {}}`, fault.InvalidParameter, "", `trip call would ignore "sees", which belongs to trip visit`},
	} {
		_, err := table.Bind(test.tool, object(t, test.params), time.Second)
		require.EqualError(t, err, test.says)
		assert.Equal(t, test.code, fault.CodeOf(err), test.says)
		assert.Equal(t, test.path, fault.From(err).Path, test.says)
	}
}

func TestABoundStepGetsItsDefaultsAndItsConnection(t *testing.T) {
	call, err := newTable(t).Bind("trip", object(t, `{"action": "visit", "url": "/a", "target": "ignored", "connectionReason": "Ann"}`), time.Second)
	require.NoError(t, err)
	output, err := call.Run(t.Context(), nil)
	require.NoError(t, err)
	assert.JSONEq(t, `{"url": "/a", "tries": 2, "sees": {"url": ""}}`, output.String())
	assert.Equal(t, "Ann", call.Connection)
}

func TestATokenExcusesAValueOnlyUntilItIsReplaced(t *testing.T) {
	table := newTable(t)
	params := object(t, `{"action": "visit", "url": "/", "tries": "{{var:n}}"}`)
	require.NoError(t, table.CheckParams("trip", params))
	_, err := table.Bind("trip", params, time.Second)
	require.ErrorContains(t, err, `"tries" must be an integer`)
	require.ErrorContains(t, table.CheckParams("trip", params.With("tries", jsonv.NewString("1{{var:n}}"))), `"tries" must be an integer`)
}

func TestLoadingLearnsWhichSequenceAStepRuns(t *testing.T) {
	for params, want := range map[string][]string{
		`{"action": "call", "target": "sign-in"}`:        {"sign-in"},
		`{"action": "call", "target": "{{var:which}}"}`:  nil,
		`{"action": "visit", "target": "sign-in"}`:       nil,
		`{"action": "{{var:how}}", "target": "sign-in"}`: nil,
	} {
		calls, err := newTable(t).CheckStep("trip", object(t, params))
		require.NoError(t, err)
		assert.Equal(t, want, calls, params)
	}
}

func TestTraitsFollowTheParameters(t *testing.T) {
	table := newTable(t)
	plain := table.ResolveCall("trip", object(t, `{"action": "visit", "url": "/"}`))
	assert.True(t, plain.Is(step.Loads) && plain.UsesBrowser())
	assert.False(t, plain.Is(step.Check|step.Input))
	assert.True(t, table.ResolveCall("trip", object(t, `{"action": "visit", "sees": {}}`)).Is(step.Check))

	hidden := table.ResolveCall("trip", object(t, `{"action": "{{var:how}}"}`))
	assert.Nil(t, hidden.Def)
	assert.True(t, hidden.Is(step.Navigates), "every action has it")
	assert.False(t, hidden.Is(step.Loads), "only one has it")
	assert.False(t, table.ResolveCall("nothing", object(t, `{}`)).Is(^step.Trait(0)))
}

func TestRolesFindValuesWhateverTheStep(t *testing.T) {
	table := newTable(t)
	visit := table.ResolveCall("trip", object(t, `{"action": "{{var:how}}", "url": "/a", "sees": {"url": "/b"}}`))
	assert.Equal(t, []string{"/a", "/b"}, visit.Texts(param.URL, param.Origin))
	assert.Equal(t, []string{"url"}, visit.Keys(param.URL))
	assert.Empty(t, visit.Keys(param.Origin), "it is not at the top")

	own := table.ResolveCall("own", object(t, `{"url": "/a", "startUrl": "/b", "reference": "ann", "connectionReason": "Bob Two"}`))
	assert.Equal(t, []string{"/a", "/b"}, own.Texts(param.URL), "a step that takes any parameters goes by their names")
	assert.Equal(t, "ann", own.Text(param.Connection))
	assert.Equal(t, "bob-two", own.Connection())
}

func TestALiteralParameterHasNoTokens(t *testing.T) {
	tokens := newTable(t).ResolveCall("trip", object(t, `{"action": "call", "target": "{{var:a}}", "code": "{{var:b}}"}`)).Tokens()
	require.Len(t, tokens, 1)
	assert.Equal(t, "a", tokens[0].Name)
}

func TestASummaryShowsNoValue(t *testing.T) {
	def := step.Ignore("form", "fill", "")
	params := object(t, `{"text": "hunter2", "selector": "[name=\"a\"]"}`)
	assert.Equal(t, "form fill `[name=\"a\"]`", def.Summary(params))
	assert.Equal(t, "fill", def.Called("fill").Summary(params.Without("selector")))
}
