package keyboard

import (
	"regexp"
	"runtime"
	"strings"

	"github.com/go-rod/rod/lib/input"
)

// ControlOrMeta is the modifier of shortcuts: Meta on macOS, and Control elsewhere.
const ControlOrMeta = "ControlOrMeta"

// A System is what a browser runs on, as far as its keys differ.
type System struct{ Mac bool }

// Local returns the system that this program runs on.
func Local() System { return System{Mac: runtime.GOOS == "darwin"} }

// SystemOf returns the system that a browser's own user agent names.
func SystemOf(userAgent string) System { return System{Mac: strings.Contains(userAgent, "Macintosh")} }

// ShortcutKey returns the key that [ControlOrMeta] stands for.
func (s System) ShortcutKey() string {
	if s.Mac {
		return "Meta"
	}
	return "Control"
}

// macCommands are the shortcuts that macOS carries out itself, so that the page needs to be told.
var macCommands = map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo"}

// commands returns the editing commands that go with a key.
func (s System) commands(code string, modifiers int) []string {
	if !s.Mac || macCommands[code] == "" {
		return nil
	}
	switch modifiers {
	case input.ModifierMeta, input.ModifierControl:
		return []string{macCommands[code]}
	case input.ModifierMeta | input.ModifierShift, input.ModifierControl | input.ModifierShift:
		if code == "KeyZ" {
			return []string{"redo"}
		}
	}
	return nil
}

// editingShortcut matches select all, the clipboard's keys, undo, redo, bold, italic and underline.
var editingShortcut = regexp.MustCompile(`^(?:(?:Control|Meta)\+([acvxzbiu])|(?:(?:Control|Meta)\+Shift|Shift\+(?:Control|Meta))\+([zZ]))$`)

// Portable returns an editing shortcut as it works on every system, and any other chord as it is.
func Portable(chord string) string {
	m := editingShortcut.FindStringSubmatch(chord)
	switch {
	case m == nil:
		return chord
	case m[1] != "":
		return ControlOrMeta + "+" + m[1]
	}
	return ControlOrMeta + "+Shift+" + m[2]
}
