package gobody

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func setsNothingUp() { _ = strings.Repeat("a", 2) }

func TestShareStateSeesVariablesFromOutside(t *testing.T) {
	var outbox strings.Builder
	var fixture struct{ name string }
	want := "tea"
	reads := func() { _ = strings.ToUpper(want) }
	resets := func() { outbox.Reset() }
	readsOutbox := func() { _ = strings.ToUpper(outbox.String()) }
	assigns := func() { fixture.name = strings.ToUpper("a") }
	keepsToItself := func() {
		own := 0
		own++
		_ = strings.Repeat("a", own)
	}

	assert.False(t, ShareState(setsNothingUp, reads))
	assert.False(t, ShareState(resets, keepsToItself))
	assert.True(t, ShareState(resets, readsOutbox), "both use one")
	assert.True(t, ShareState(assigns, reads))
	assert.True(t, ShareState(setsNothingUp, assigns))
	assert.True(t, ShareState(outbox.Reset, reads), "a method value has no source")
}
