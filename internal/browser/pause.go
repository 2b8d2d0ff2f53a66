package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// ErrPaused says that a page cannot run, because the debugger has stopped it.
var ErrPaused = errors.New("the page is paused in the debugger")

var errNotPaused = errors.New("the page is not paused in the debugger")

// An Owner stands for one run, which expects the pauses that it has asked for.
type Owner struct{ _ byte } // not empty, so that each has an address of its own

// pauseState is guarded by its page's lock.
type pauseState struct {
	stops    []*stop         // a page's frames and workers stop apart; the first is the one that steps see
	running  context.Context // ends at the next pause
	end      context.CancelFunc
	ignoring bool      // every pause is resumed at once
	debugger *debugger // nil until a step needs it
}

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

func (p *Page) trackPause(s *cdp.Session, e *cdp.Event) {
	switch e.Method {
	case "Debugger.paused":
		var paused pausedEvent
		e.Decode(&paused)
		p.state.Update(func() {
			d := p.pause.debugger
			if d == nil {
				return
			}
			// Nobody wants to look at our own scripts, so a step that ends in one goes on.
			if at := d.describe(s, &paused); p.pause.ignoring || len(at.CallStack) == 0 && !d.pausing {
				d.asker = nil
				s.Tell(proto.DebuggerResume{})
			} else {
				d.asker, d.pausing = nil, false
				p.pause.add(at)
			}
		})
	case "Debugger.resumed":
		p.state.Update(func() {
			p.pause.stops = slices.DeleteFunc(p.pause.stops, func(at *stop) bool { return at.session == s })
		})
	}
}

func (ps *pauseState) add(at *stop) {
	if ps.end != nil {
		ps.end()
	}
	ps.stops, ps.running, ps.end = append(ps.stops, at), nil, nil
}

// current returns nil unless something is stopped.
func (ps *pauseState) current() *stop {
	if i := slices.IndexFunc(ps.stops, func(at *stop) bool { return at.session.Err() == nil }); i >= 0 {
		return ps.stops[i]
	}
	return nil
}

func (p *Page) stopped() *stop {
	p.state.Lock()
	defer p.state.Unlock()
	return p.pause.current()
}

// Paused reports whether the debugger has stopped the page.
func (p *Page) Paused() bool { return p.stopped() != nil }

// CurrentPause fails unless the page is paused.
func (p *Page) CurrentPause() (Pause, error) {
	at := p.stopped()
	if at == nil {
		return Pause{}, errNotPaused
	}
	return at.Pause, nil
}

// ClaimPause makes the current pause one that owner expects, and reports whether it was news to it.
func (p *Page) ClaimPause(owner *Owner) (pause Pause, unexpected bool) {
	p.state.Lock()
	defer p.state.Unlock()
	at := p.pause.current()
	if at == nil {
		return Pause{}, false
	}
	if unexpected = !slices.Contains(at.owners, owner); unexpected {
		at.owners = append(at.owners, owner)
	}
	return at.Pause, unexpected
}

// whileRunning returns a context that ends with [ErrPaused] if the page is or becomes paused.
func (p *Page) whileRunning(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.state.Lock()
	defer p.state.Unlock()
	if p.pause.current() != nil {
		cancel(ErrPaused)
		return ctx, func() {}
	}
	if p.pause.running == nil {
		p.pause.running, p.pause.end = context.WithCancel(context.Background())
	}
	stop := context.AfterFunc(p.pause.running, func() { cancel(ErrPaused) })
	return ctx, func() { stop(); cancel(nil) }
}

// unlessPaused is for input: if its handler hits a breakpoint, it has still been sent.
func unlessPaused(err error) error {
	if errors.Is(err, ErrPaused) {
		return nil
	}
	return err
}
