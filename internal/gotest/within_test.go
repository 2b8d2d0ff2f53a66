package gotest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/gotest"
)

func TestWithinFollowsParentsAndNotNames(top *testing.T) {
	var sibling *testing.T
	top.Run("a", func(t *testing.T) { sibling = t })
	top.Run("a/b", func(t *testing.T) {
		assert.True(t, gotest.Within(t, t))
		assert.True(t, gotest.Within(t, top))
		assert.False(t, gotest.Within(top, t))
		assert.False(t, gotest.Within(t, sibling))
	})
}
