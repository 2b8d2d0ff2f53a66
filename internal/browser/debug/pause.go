package debug

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

var errNotPaused = errors.New("the page is not paused in the debugger")

// An Owner stands for one run, which expects the pauses that it has asked for.
type Owner struct{ _ byte } // not empty, so that each has an address of its own

// A stop is one pause of one session.
type stop struct {
	Pause
	session *cdp.Session
	frameID string   // of the innermost frame that is the app's, or else of any
	hit     []string // the browser's ids of the breakpoints
	owners  []*Owner
}

// A Pause says why and where a page has stopped.
type Pause struct {
	Reason      string       `json:"reason"`
	Breakpoints []string     `json:"breakpoints,omitempty"`
	CallStack   []StackFrame `json:"callStack"` // empty if none of the app's code was running
}

// A Place is a position in a script as it is served. Both numbers count from 1.
type Place struct {
	URL    string `json:"url"`
	Line   int    `json:"lineNumber"`
	Column int    `json:"columnNumber,omitempty"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.URL, p.Line) }

// A StackFrame is one call that is under way.
type StackFrame struct {
	ID       string `json:"callFrameId"`
	Function string `json:"function"`
	Place

	scopes []scopeObject
}

func (p Pause) String() string {
	if len(p.CallStack) == 0 {
		return p.Reason
	}
	return fmt.Sprintf("%s at %s in %s", p.Reason, p.CallStack[0].Place, p.CallStack[0].Function)
}

// A pauseCause is the browser's reason for a pause; an ambiguous one holds several.
type pauseCause struct {
	Type, EventName, BreakpointURL string
	NodeID                         proto.DOMNodeID
	Reasons                        []struct{ AuxData json.RawMessage }
}

type scriptLocation struct {
	ScriptID                 string
	LineNumber, ColumnNumber int
}

type pausedEvent struct {
	Reason         string
	Data           pauseCause
	HitBreakpoints []string
	CallFrames     []struct {
		CallFrameID, FunctionName string
		Location                  scriptLocation
		ScopeChain                []scopeObject
	}
}

func (d *Debugger) onPause(s *cdp.Session, e *cdp.Event) {
	var paused pausedEvent
	e.Decode(&paused)
	d.state.Update(func() {
		at := d.describe(s, &paused)
		d.asker = nil
		// Nobody wants to look at our own scripts, so a step that ends in one goes on.
		if d.ignoring || len(at.CallStack) == 0 && !d.pausing {
			s.Tell(proto.DebuggerResume{})
			return
		}
		d.pausing = false
		d.stops = append(d.stops, at)
		d.page.MarkPaused(s) // under our lock, so that whoever finds the page paused finds the stop
	})
}

func (d *Debugger) onResume(s *cdp.Session) {
	d.state.Update(func() {
		d.stops = slices.DeleteFunc(d.stops, func(at *stop) bool { return at.session == s })
		d.page.MarkResumed(s)
	})
}

// current returns nil unless something is stopped. The caller holds the lock.
func (d *Debugger) current() *stop {
	if i := slices.IndexFunc(d.stops, func(at *stop) bool { return at.session.Err() == nil }); i >= 0 {
		return d.stops[i]
	}
	return nil
}

func (d *Debugger) stopped() *stop {
	d.state.Lock()
	defer d.state.Unlock()
	return d.current()
}

// CurrentPause fails unless the page is paused.
func CurrentPause(p *browser.Page) (Pause, error) {
	at := debuggerOf(p).stopped()
	if at == nil {
		return Pause{}, errNotPaused
	}
	return at.Pause, nil
}

// ClaimPause makes the current pause one that owner expects, and reports whether it was news to it.
func ClaimPause(p *browser.Page, owner *Owner) (pause Pause, unexpected bool) {
	d := debuggerOf(p)
	d.state.Lock()
	defer d.state.Unlock()
	at := d.current()
	if at == nil {
		return Pause{}, false
	}
	if unexpected = !slices.Contains(at.owners, owner); unexpected {
		at.owners = append(at.owners, owner)
	}
	return at.Pause, unexpected
}
