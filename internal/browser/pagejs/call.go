package pagejs

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/rules"
)

// A Func is a function of the page script.
type Func struct{ name string }

// The functions that Go calls.
var (
	Arm              = Func{"arm"}
	ArmGesture       = Func{"armGesture"}
	Changed          = Func{"changed"}
	Drain            = Func{"drain"}
	EndPaste         = Func{"endPaste"}
	FocusIsUnseen    = Func{"focusIsUnseen"}
	ExpectPaste      = Func{"expectPaste"}
	Flush            = Func{"flush"}
	FollowScripts    = Func{"followScripts"}
	Frames           = Func{"frames"}
	GiveClipboard    = Func{"giveClipboard"}
	GiveUp           = Func{"giveUp"}
	Location         = Func{"location"}
	Pending          = Func{"pending"}
	PointerAt        = Func{"pointerAt"}
	Probe            = Func{"probe"}
	PutBack          = Func{"putBack"}
	ReadOwnClipboard = Func{"readOwnClipboard"}
	Ready            = Func{"ready"}
	Rest             = Func{"rest"}
	SetValue         = Func{"setValue"}
	Settle           = Func{"settle"}
	Survey           = Func{"survey"}
	Through          = Func{"through"}
	Toggled          = Func{"toggled"}
	Typed            = Func{"typed"}
	Validate         = Func{"validate"}
	Zoom             = Func{"zoom"}
)

// String returns the expression by which a page reaches the function.
func (f Func) String() string { return "__seqtest." + f.name }

// callFormat resolves to {value}, or to {failure} if the function gives up with api.fail.
// The function is in the scope of the built-ins, as one that is [shielded].
const callFormat = `(async () => { with (__seqtest.builtins()) try { __seqtest.followRules(%s); return {value: await %s(%s)}; } catch (error) {
if (error?.name === 'SeqtestError') return {failure: error.message}; throw error; } })()`

// Call returns an expression that calls function with args, under a rule set. What it resolves to is for [Decode].
func Call(by rules.Page, function string, args ...any) (string, error) {
	chosen, err := json.Marshal(by)
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(callFormat, chosen, function, encoded[1:len(encoded)-1]), nil
}

// Decode reads what the function of a [Call] returned into out, unless that is nil.
// If the function gave up with api.fail(message), the error has just that text.
func Decode(data []byte, out any) error {
	var outcome struct {
		Value   json.RawMessage
		Failure *string
	}
	if data != nil {
		if err := json.Unmarshal(data, &outcome); err != nil {
			return err
		}
	}
	switch {
	case outcome.Failure != nil && *outcome.Failure == "stale": // the code that api.held fails with
		return ErrStale
	case outcome.Failure != nil:
		return errors.New(*outcome.Failure)
	case out == nil || outcome.Value == nil:
		return nil
	}
	return json.Unmarshal(outcome.Value, out)
}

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
