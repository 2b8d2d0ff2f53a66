package keyboard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/keyboard"
)

// downs lists the keys that a chord presses, each with its editing commands.
func downs(t *testing.T, text string, on keyboard.System) string {
	chord, err := keyboard.ParseChord(text)
	require.NoError(t, err)
	var keys []string
	for _, request := range chord.Events(on) {
		if e := request.(proto.InputDispatchKeyEvent); e.Type != proto.InputDispatchKeyEventTypeKeyUp {
			keys = append(keys, fmt.Sprint(e.Key, e.Commands))
		}
	}
	return strings.Join(keys, " ")
}

// NEW-2
func TestControlOrMetaFollowsTheBrowsersSystem(t *testing.T) {
	mac := keyboard.SystemOf("Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)")
	linux := keyboard.SystemOf("Mozilla/5.0 (X11; Linux x86_64)")

	assert.Equal(t, "Control[] a[]", downs(t, "ControlOrMeta+a", linux))
	assert.Equal(t, "Meta[] a[selectAll]", downs(t, "ControlOrMeta+a", mac))
	assert.Equal(t, "Meta[] Shift[] Z[redo]", downs(t, "ControlOrMeta+Shift+z", mac))
	assert.Equal(t, "Meta[] Alt[] a[]", downs(t, "ControlOrMeta+Alt+a", mac))
	assert.Equal(t, "Meta[] k[]", downs(t, "ControlOrMeta+k", mac))
	assert.Equal(t, "Control[] a[selectAll]", downs(t, "Control+a", mac))
}

func TestOnlyEditingShortcutsAreMadePortable(t *testing.T) {
	for chord, want := range map[string]string{
		"Control+a": "ControlOrMeta+a", "Meta+v": "ControlOrMeta+v",
		"Shift+Meta+z": "ControlOrMeta+Shift+z", "Control+Shift+Z": "ControlOrMeta+Shift+Z",
		"a": "a", "Control+k": "Control+k", "Control+Alt+a": "Control+Alt+a", "Control+Meta+a": "Control+Meta+a",
	} {
		assert.Equal(t, want, keyboard.Portable(chord))
	}
}
