package runner

import (
	"os"

	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/suite"
)

// learnTree makes secrets of the variables that a tree names. Any run may be shown
// one, so what is masked must not depend on which sequences run, or in what order.
func (e *Engine) learnTree(tree *suite.Suite) {
	if tree != nil {
		e.secrets.AddVariables(plan.EnvNamesIn(tree, os.DirFS(e.options.Dir)))
	}
}

// learnSettings does the same for the variables that the settings name.
func (e *Engine) learnSettings() {
	c := e.options.Settings
	for _, texts := range []map[string]string{c.Vars, c.Args, c.Headers} {
		for _, text := range texts {
			e.secrets.AddVariables(interp.EnvNames(text))
		}
	}
}
