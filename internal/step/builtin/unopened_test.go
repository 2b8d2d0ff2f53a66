package builtin_test

import (
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// FIX-10
func TestFlowNeedsAPageUnderRuleSet2(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "body", "", `assert "left": 1, "operator": "exists"`)
	for _, step := range []string{
		`conditional "if": "{{!selector:p}}", "then": "body"`,
		`conditional "if": "{{cookie:session}}", "then": "body"`,
		`forEach "in": "{{selectorAll:p}}", "as": "p", "do": "body", "allowEmpty": true`,
	} {
		steps := []string{step}
		env.Run(t, runtest.Case{Steps: steps})
		env.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: steps, Page: "<br>"})
		env.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: steps, FailsAt: 1, Says: []string{"no page was opened", "startUrl"}})
	}
}
