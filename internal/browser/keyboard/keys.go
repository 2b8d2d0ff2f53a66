package keyboard

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/wording"
)

// A key is one key of a US keyboard, with or without Shift.
type key struct {
	name, code, text  string
	keyCode, location int
	shifted           bool
	withShift         *key
}

// layout holds each key by its DOM key name and by its code.
var layout = sync.OnceValue(func() map[string]*key {
	keys := map[string]*key{}
	all := []input.Key{
		input.Escape, input.F1, input.F2, input.F3, input.F4, input.F5, input.F6, input.F7, input.F8, input.F9, input.F10,
		input.F11, input.F12, input.Backspace, input.Tab, input.CapsLock, input.Enter, input.ShiftLeft, input.ShiftRight,
		input.ControlLeft, input.ControlRight, input.MetaLeft, input.MetaRight, input.AltLeft, input.AltRight, input.AltGraph,
		input.ContextMenu, input.PrintScreen, input.ScrollLock, input.Pause, input.PageUp, input.PageDown, input.Insert,
		input.Delete, input.Home, input.End, input.ArrowLeft, input.ArrowUp, input.ArrowRight, input.ArrowDown, input.NumLock,
	}
	for _, r := range "`1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./ " {
		all = append(all, input.Key(r))
	}
	all = append(all, input.NumpadDivide, input.NumpadMultiply, input.NumpadSubtract, input.NumpadAdd, input.NumpadDecimal,
		input.NumpadEnter, input.Numpad0, input.Numpad1, input.Numpad2, input.Numpad3, input.Numpad4, input.Numpad5,
		input.Numpad6, input.Numpad7, input.Numpad8, input.Numpad9)
	for _, k := range all {
		plain := keyOf(k)
		if upper, ok := k.Shift(); ok {
			plain.withShift = keyOf(upper)
			plain.withShift.shifted = true
			keys[plain.withShift.name] = plain.withShift
		}
		for _, name := range []string{plain.name, plain.code} {
			if keys[name] == nil {
				keys[name] = plain
			}
		}
	}
	return keys
})

func keyOf(k input.Key) *key {
	info := k.Info()
	made := &key{name: info.Key, code: info.Code, keyCode: info.KeyCode, location: info.Location}
	if k.Printable() {
		made.text = info.Key
	}
	switch digit := strings.TrimPrefix(info.Code, "Numpad"); {
	case info.Key == "\r":
		made.name = "Enter"
	case info.Key == "\t":
		made.name, made.text = "Tab", ""
	case info.Code == "NumpadDecimal":
		made.keyCode = 110 // rod's codes are those with NumLock off
	case len(digit) == 1:
		made.keyCode = 96 + int(digit[0]-'0')
	}
	return made
}

var modifierBits = map[string]int{"Alt": input.ModifierAlt, "Control": input.ModifierControl, "Meta": input.ModifierMeta, "Shift": input.ModifierShift}

// A Chord is a key with the modifiers that are held for it.
type Chord struct {
	modifiers []string
	key       *key
}

// Pastes reports whether the chord pastes on some system.
func (c Chord) Pastes() bool {
	if c.key == nil {
		return false
	}
	isShortcut := slices.ContainsFunc(c.modifiers, func(name string) bool { return name != "Shift" && name != "Alt" })
	return c.key.code == "KeyV" && isShortcut || c.key.code == "Insert" && slices.Contains(c.modifiers, "Shift")
}

// Copies reports whether the chord may be one that copies or cuts.
func (c Chord) Copies() bool {
	return c.key != nil && len(c.modifiers) > 0 && !c.Pastes() && slices.Contains([]string{"KeyC", "KeyX", "Insert", "Delete"}, c.key.code)
}

// ParseChord reads a DOM key or code name after any of Control+, Alt+, Shift+, Meta+ and ControlOrMeta+.
func ParseChord(text string) (Chord, error) {
	var c Chord
	name := text
	for {
		modifier, rest, _ := strings.Cut(name, "+")
		if rest == "" || modifierBits[modifier] == 0 && modifier != ControlOrMeta {
			break
		}
		c.modifiers, name = append(c.modifiers, modifier), rest
	}
	if c.key = layout()[name]; c.key != nil {
		if c.key.withShift != nil && slices.Contains(c.modifiers, "Shift") {
			c.key = c.key.withShift
		}
		return c, nil
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r > 0x9f {
		c.key = &key{name: name, text: name} // of another layout
		return c, nil
	}
	if modifier, rest, _ := strings.Cut(name, "+"); rest != "" {
		return c, fmt.Errorf("unknown modifier %q in %q; the modifiers are Control, Alt, Shift, Meta and ControlOrMeta", modifier, text)
	}
	return c, fmt.Errorf("unknown key %q%s", name, wording.Hint(name, slices.Sorted(maps.Keys(layout()))))
}

// UnmarshalText is [ParseChord].
func (c *Chord) UnmarshalText(text []byte) (err error) {
	*c, err = ParseChord(string(text))
	return err
}

// Events returns the presses and releases that play the chord.
func (c Chord) Events(on System) []proto.Request {
	return on.WithModifiers(c.modifiers, func(modifiers int) []proto.Request {
		return c.key.stroke(modifiers, on.commands(c.key.code, modifiers))
	})
}

// Stroke returns the down and up of a key, by its DOM key or code name, or nil if a US keyboard has none.
func Stroke(name string) []proto.Request {
	k := layout()[name]
	if k == nil {
		return nil
	}
	return k.stroke(0, nil)
}

// WithModifiers puts events between the presses and the releases of modifier keys.
func (s System) WithModifiers(names []string, events func(modifiers int) []proto.Request) []proto.Request {
	var before, after []proto.Request
	held := 0
	for _, name := range names {
		if name == ControlOrMeta {
			name = s.ShortcutKey()
		}
		k := layout()[name]
		after = slices.Insert(after, 0, proto.Request(k.event(proto.InputDispatchKeyEventTypeKeyUp, held)))
		held |= modifierBits[name]
		before = append(before, k.event(proto.InputDispatchKeyEventTypeRawKeyDown, held))
	}
	return slices.Concat(before, events(held), after)
}

func (k *key) event(kind proto.InputDispatchKeyEventType, modifiers int) proto.InputDispatchKeyEvent {
	e := proto.InputDispatchKeyEvent{Type: kind, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.keyCode, Modifiers: modifiers}
	if e.IsKeypad = k.location == 3; !e.IsKeypad && k.location != 0 {
		e.Location = &k.location
	}
	return e
}

// stroke returns the key's down and up.
func (k *key) stroke(modifiers int, commands []string) []proto.Request {
	if k.shifted && modifiers == 0 {
		modifiers = input.ModifierShift
	}
	down := k.event(proto.InputDispatchKeyEventTypeRawKeyDown, modifiers|modifierBits[k.name])
	if k.text != "" && modifiers&^input.ModifierShift == 0 {
		down.Type, down.Text, down.UnmodifiedText = proto.InputDispatchKeyEventTypeKeyDown, k.text, k.text
	}
	down.Commands = commands
	return []proto.Request{down, k.event(proto.InputDispatchKeyEventTypeKeyUp, modifiers)}
}
