package pagejs

import (
	"errors"
	"strings"
)

// A Func is a function of the page script.
type Func struct{ name string }

// The functions that Go calls.
var (
	Arm        = Func{"arm"}
	ArmGesture = Func{"armGesture"}
	Changed    = Func{"changed"}
	Drain      = Func{"drain"}
	Flush      = Func{"flush"}
	Frames     = Func{"frames"}
	Location   = Func{"location"}
	PointerAt  = Func{"pointerAt"}
	Probe      = Func{"probe"}
	Ready      = Func{"ready"}
	Rest       = Func{"rest"}
	SetValue   = Func{"setValue"}
	Settle     = Func{"settle"}
	Survey     = Func{"survey"}
	Through    = Func{"through"}
	Toggled    = Func{"toggled"}
	Typed      = Func{"typed"}
	Validate   = Func{"validate"}
	Zoom       = Func{"zoom"}
)

// String returns the expression by which a page reaches the function.
func (f Func) String() string { return "__seqtest." + f.name }

// A ScriptError is an exception in the page.
type ScriptError struct{ Text string }

func (e *ScriptError) Error() string {
	line, _, _ := strings.Cut(e.Text, "\n    at ")
	return line
}

// Stack returns where it was thrown, if that is known.
func (e *ScriptError) Stack() string {
	_, stack, _ := strings.Cut(e.Text, "\n    at ")
	return strings.ReplaceAll(stack, "\n    at ", "\n")
}

// ErrStale says that a document or element was replaced while it was in use. Looking again may help.
var ErrStale = errors.New("the page navigated or changed while it was being read")
