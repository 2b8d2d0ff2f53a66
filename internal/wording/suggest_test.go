package wording_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/wording"
)

func TestF1_Nearest(t *testing.T) {
	known := []string{"name", "tags", "teardown", "startUrl", "id", "cart", "card"}
	for word, want := range map[string]string{
		"teardwon":  "teardown",
		"anme":      "name",
		"tag":       "tags",
		"START_URL": "startUrl",
		"carx":      "cart", // the first of two that are equally close
		"card":      "card",
		"x":         "",
		"":          "",
		"cleanup":   "",
	} {
		assert.Equal(t, want, wording.Nearest(word, known), word)
	}
	assert.Equal(t, `; did you mean "name"?`, wording.Hint("anme", known))
	assert.Empty(t, wording.Hint("anme", nil))
}
