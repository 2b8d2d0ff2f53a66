package history_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/author/history"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

func builtinTable(t *testing.T) *step.Table {
	t.Helper()
	table, err := builtin.Table(&config.Config{})
	require.NoError(t, err)
	return table
}

func TestHIS1_TheLastThousandAreKept(t *testing.T) {
	h := history.New(builtinTable(t), "")
	for want := range 1005 {
		index, err := h.Add(history.Entry{Tool: "wait"})
		require.NoError(t, err)
		require.Equal(t, want, index)
	}
	_, err := h.Get([]int{4})
	assert.Equal(t, fault.InvalidIndices, fault.CodeOf(err))
	got, err := h.Get([]int{1004, 5})
	require.NoError(t, err)
	assert.Equal(t, []int{1004, 5}, []int{got[0].Index, got[1].Index})
	_, total := h.Latest(1)
	assert.Equal(t, 1000, total)
}

func TestREC7_PasswordsBecomeTokens(t *testing.T) {
	h := history.New(builtinTable(t), "")
	assert.Equal(t, "SEQTEST_SECRET_PASSWORD", h.AddPassword("password", ""))
	assert.Equal(t, "SEQTEST_SECRET_PASSWORD_2", h.AddPassword("pin", "password"))
	assert.Equal(t, "SEQTEST_SECRET_PASSWORD", h.AddPassword("password", "confirm"))
	for given, want := range map[string]string{
		`{"selector": "#password", "text": "password"}`: `{"selector": "#password", "text": "{{env:SEQTEST_SECRET_PASSWORD}}"}`,
		`{"url": "/pin", "headers": {"x": "pin"}}`:      `{"url": "/pin", "headers": {"x": "{{env:SEQTEST_SECRET_PASSWORD_2}}"}}`,
		`{"body": "{{var:password}} password"}`:         `{"body": "{{var:password}} {{env:SEQTEST_SECRET_PASSWORD}}"}`,
	} {
		params, err := jsonv.Parse(given)
		require.NoError(t, err)
		index, err := h.Add(history.Entry{Params: params})
		require.NoError(t, err)
		entry := h.Since(index)[0]
		assert.JSONEq(t, want, entry.Params.String())
		assert.JSONEq(t, given, entry.Typed().String())
	}
}

func TestAConnectionNamedLikeAPasswordKeepsItsName(t *testing.T) {
	h := history.New(builtinTable(t), "")
	h.AddPassword("admin", "")
	params, err := jsonv.Parse(`{"action":"rename","reference":"admin","newReference":"admin"}`)
	require.NoError(t, err)
	index, err := h.Add(history.Entry{Tool: "tab", Params: params})
	require.NoError(t, err)
	assert.Equal(t, params.String(), h.Since(index)[0].Params.String())
}

func TestAimPutsCallsOnTheLaunchedConnectionOrTheTarget(t *testing.T) {
	calls := []history.Entry{
		{Tool: "launchChrome", Params: jsonv.NewObject()},
		{Tool: "navigate", Params: jsonv.NewObject().With("action", jsonv.NewString("back"))},
	}
	for target, want := range map[string]string{
		"":  `[{},{"action":"back","connectionReason":"unnamed-connection-default"}]`,
		"b": `[{"reference":"b"},{"action":"back","connectionReason":"b"}]`,
	} {
		aimed, err := history.Aim(builtinTable(t), calls, target)
		require.NoError(t, err)
		assert.Equal(t, want, jsonv.NewArray(aimed...).String())
	}
	_, err := history.Aim(builtinTable(t), calls[1:], "")
	assert.Equal(t, fault.MissingParameter, fault.CodeOf(err))
}
