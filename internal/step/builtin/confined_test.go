package builtin

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

func TestOnlyTheListedStepsAreConfined(t *testing.T) {
	table, err := Table(config.Default(), step.Define[jsonv.Value]("brandNew", "", "", nil))
	require.NoError(t, err)
	for tool, actions := range confinedActions {
		for _, action := range actions {
			assert.True(t, table.ResolveCall(tool, jsonv.NewObject().With("action", jsonv.NewString(action))).Is(step.Confined), tool, action)
		}
	}
	for _, tool := range confinedTools {
		assert.True(t, table.ResolveCall(tool, jsonv.NewObject()).Is(step.Confined), tool)
	}
	for _, tool := range []string{"brandNew", "script", "llm-action", "command", "connectDebugger"} {
		assert.False(t, table.ResolveCall(tool, jsonv.NewObject()).Is(step.Confined), tool)
	}
}
