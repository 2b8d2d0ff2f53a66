package selector

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePageScriptKnowsTheSameRoles(t *testing.T) {
	module, err := os.ReadFile("../../browser/pagejs/modules/role.js")
	require.NoError(t, err)
	list := regexp.MustCompile("ARIA_ROLES = roleSet\\(`([^`]+)`").FindSubmatch(module)
	require.NotNil(t, list)
	assert.Equal(t, roles, strings.Fields(string(list[1])))
}

// FIX-4
func TestAnUnknownRoleIsRefusedWithAHint(t *testing.T) {
	for _, known := range []string{"button", "Link", "image", "none", "doc-toc", "graphics-symbol", "sectionheader"} {
		assert.NoError(t, checkRole(known))
	}
	assert.EqualError(t, checkRole("buton"), `"buton" is not an ARIA role; did you mean "button"?`)
	assert.EqualError(t, checkRole("select"), `"select" is not an ARIA role; did you mean "combobox"?`)
	assert.EqualError(t, checkRole("landmark"), `"landmark" is not an ARIA role`, "an abstract role")
	for _, meant := range rolesOfTags {
		assert.Contains(t, roles, meant)
	}
}

func TestSynonymsHaveOneSpelling(t *testing.T) {
	for name, want := range map[string]string{"Image": "img", "img": "img", "none": "presentation", "BUTTON": "button"} {
		assert.Equal(t, want, canonicalRole(name))
	}
}
