package pagejs

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/dop251/goja/parser"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/lang/rules"
)

func TestTheLinkedScriptParses(t *testing.T) {
	_, err := parser.ParseFile(nil, "page.js", Script(), 0, parser.WithDisableSourceMaps)
	require.NoError(t, err)
}

// The parts share a scope, in which a second function of one name would replace the first unnoticed.
func TestNoTwoPartsDeclareOneName(t *testing.T) {
	declared := map[string]bool{}
	for _, name := range regexp.MustCompile(`\w+`).FindAllString(builtinNames(), -1) {
		declared[name] = true
	}
	for _, match := range regexp.MustCompile(`(?m)^(?:async )?(?:function\*?|const|let|class) (\w+)`).FindAllStringSubmatch(Script(), -1) {
		assert.False(t, declared[match[1]], "%s is declared twice", match[1])
		declared[match[1]] = true
	}
	assert.True(t, declared["isRendered"] && declared["signal"], "the search is broken")
}

func TestThePageKnowsTheLatestRules(t *testing.T) {
	literal := regexp.MustCompile(`(?s)LATEST_RULES = \{(.*?)\};`).FindStringSubmatch(moduleText("rules.js"))[1]
	inPage := map[string]bool{}
	for _, field := range regexp.MustCompile(`(\w+): true`).FindAllStringSubmatch(literal, -1) {
		inPage[field[1]] = true
	}
	got, err := json.Marshal(inPage)
	require.NoError(t, err)
	want, err := json.Marshal(rules.Of(rules.Latest).Page)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got))
}
