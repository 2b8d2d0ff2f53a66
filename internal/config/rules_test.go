package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/param"
)

// RS-1
func TestOptionsRefuseALaterRuleSet(t *testing.T) {
	_, err := config.Load(config.Inputs{NoFile: true, Options: struct{ Rules int }{rules.Latest + 1}})
	assert.ErrorContains(t, err, "Options.Rules: ")
	assert.ErrorContains(t, err, "upgrade seqtest")
}

func TestSchemasEndAtTheLatestRuleSet(t *testing.T) {
	for _, keys := range [][]param.Param{config.FileParams(), param.Of[format.File]()} {
		assert.EqualValues(t, rules.Latest, *param.Find(keys, "rules").Max)
	}
}
