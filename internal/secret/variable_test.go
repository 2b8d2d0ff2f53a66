package secret_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/secret"
)

func TestAPasswordKeepsItsFirstVariable(t *testing.T) {
	var all secret.Passwords
	assert.Equal(t, "SEQTEST_SECRET_NEW_PIN true", spaced(all.Add("a", "newPin")))
	assert.Equal(t, "SEQTEST_SECRET_NEW_PIN false", spaced(all.Add("a", "confirm")))
	assert.Equal(t, "SEQTEST_SECRET_NEW_PIN_2 true", spaced(all.Add("b", "new-pin")))
	assert.Equal(t, "SEQTEST_SECRET_PASSWORD true", spaced(all.Add("c", "")))
}

func TestAddInGivesAPasswordAVariableForEachField(t *testing.T) {
	var all secret.Passwords
	assert.Equal(t, "SEQTEST_SECRET_PW true", spaced(all.AddIn("a", "pw")))
	assert.Equal(t, "SEQTEST_SECRET_AGAIN true", spaced(all.AddIn("a", "again")))
	assert.Equal(t, "SEQTEST_SECRET_PW_2 true", spaced(all.AddIn("b", "pw")))
	assert.Equal(t, "SEQTEST_SECRET_PW_2 false", spaced(all.AddIn("b", "pw")))
}

func spaced(variable string, isNew bool) string { return fmt.Sprintf("%s %t", variable, isNew) }
