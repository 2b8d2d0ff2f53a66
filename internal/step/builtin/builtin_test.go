package builtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

// A parameter that lacked its role would not be moved to the base URL, or known as a connection.
func TestParametersHaveTheRolesThatTheirNamesPromise(t *testing.T) {
	table, err := builtin.Table(config.Default())
	require.NoError(t, err)
	roles := map[string]param.Role{
		"url": param.URL, "startUrl": param.URL, "reference": param.Connection, "newReference": param.NewName,
		"popup": param.Popup, "profile": param.Profile, "saveAs": param.Variable,
	}
	seen := map[string]bool{}
	for _, tool := range table.Tools() {
		for _, def := range tool.Defs {
			for _, p := range def.Params {
				if want, promised := roles[p.Name]; promised {
					seen[p.Name] = true
					assert.Equal(t, want, p.Role, "%s: %s", def.Name(), p.Name)
				}
			}
		}
	}
	assert.Len(t, seen, len(roles))
}
