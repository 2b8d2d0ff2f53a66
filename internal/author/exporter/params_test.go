package exporter

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/param"
)

func TestEveryListedParameterIsOneThatAStepDeclares(t *testing.T) {
	assert.Subset(t, param.Names(accepted()), slices.Concat(translated, copied, needless))
}
