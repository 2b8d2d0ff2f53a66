package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Debugger is a page with its debugger on.
type Debugger struct {
	page  *Page
	state *debugger
}

// debugger is guarded by its page's lock.
type debugger struct {
	enabled     bool
	scripts     []*script // the app's, oldest first
	breakpoints []*Breakpoint
	serial      int
	asker       *Owner // it has asked for the next pause
	stepper     *Owner // it was the last to step, and a step may end long after, past an await
	starter     *Owner // it let a Node process start
	pausing     bool   // the next pause counts even if none of the app's code is running
}

const (
	// debugBinding is the function by which a breakpoint's condition talks to us.
	debugBinding = "__seqtestDebug"
	// idleScript gives a page that runs nothing somewhere to stop. It alone of our scripts is not blackboxed.
	idleScript = "debugger\n//# sourceURL=seqtest-idle"
)

// Debugger turns the debugger on, for the rest of the page's life.
func (p *Page) Debugger(ctx context.Context) (*Debugger, error) {
	state, created := featureOf[debugger](p)
	d := &Debugger{p, state}
	if created {
		p.state.Update(func() { p.pause.debugger = state })
		p.listen(d.track)
	}
	if p.DebuggerStatus().Enabled {
		return d, nil
	}
	if err := p.everySession(ctx, "debugger", d.setup); err != nil {
		return nil, fmt.Errorf("cannot turn the debugger on: %w", err)
	}
	p.state.Update(func() { state.enabled = true })
	return d, nil
}

func (d *Debugger) setup(s *cdp.Session) []proto.Request {
	reqs := []proto.Request{
		proto.DebuggerEnable{}, proto.RuntimeAddBinding{Name: debugBinding},
		cdp.Command("Debugger.setBlackboxPatterns", struct {
			Patterns      []string `json:"patterns"`
			SkipAnonymous bool     `json:"skipAnonymous"`
		}{[]string{"^seqtest://"}, true}),
	}
	d.page.state.Lock()
	defer d.page.state.Unlock()
	for _, b := range d.state.breakpoints {
		if b.appliesTo(s) && b.Kind != kindDOM {
			reqs = append(reqs, b.set)
		}
	}
	return reqs
}

func (d *Debugger) track(s *cdp.Session, e *cdp.Event) {
	var at struct {
		ScriptID, URL, BreakpointID, Name, Payload string
		StartLine, ExecutionContextID              int
		Location                                   scriptLocation
	}
	state := d.state
	switch e.Method {
	case "Debugger.scriptParsed":
		if e.Decode(&at); at.URL != "" && !strings.HasPrefix(at.URL, "seqtest:") && at.URL != "seqtest-idle" {
			d.page.state.Update(func() {
				state.scripts = append(state.scripts, &script{s, at.ExecutionContextID, at.ScriptID, at.URL, at.StartLine})
			})
		}
	case "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared":
		e.Decode(&at)
		d.page.state.Update(func() {
			state.scripts = slices.DeleteFunc(state.scripts, func(old *script) bool {
				return old.session.Err() != nil || old.session == s && (at.ExecutionContextID == 0 || old.context == at.ExecutionContextID)
			})
			state.breakpoints = slices.DeleteFunc(state.breakpoints, func(b *Breakpoint) bool { return b.session == s && at.ExecutionContextID == 0 })
		})
	case "Debugger.breakpointResolved":
		e.Decode(&at)
		d.page.state.Update(func() {
			if b := state.marked(at.BreakpointID); b != nil {
				b.resolve(at.Location)
			}
		})
	case "Runtime.bindingCalled":
		if e.Decode(&at); at.Name == debugBinding {
			mark, report, _ := strings.Cut(at.Payload, " ")
			d.page.state.Update(func() {
				if b := state.marked(mark); b != nil {
					b.Hits, b.report = b.Hits+1, report
				}
			})
		}
	}
}

// describe keeps the app's frames of a pause, and finds who expects it.
func (d *debugger) describe(s *cdp.Session, e *pausedEvent) *stop {
	at := &stop{session: s, hit: e.HitBreakpoints, Pause: Pause{CallStack: []StackFrame{}}}
	for _, f := range e.CallFrames {
		at.frameID = cmp.Or(at.frameID, f.CallFrameID)
		if i := slices.IndexFunc(d.scripts, func(known *script) bool { return known.session == s && known.id == f.Location.ScriptID }); i >= 0 {
			place := Place{d.scripts[i].url, f.Location.LineNumber + 1, f.Location.ColumnNumber + 1}
			at.CallStack = append(at.CallStack, StackFrame{f.CallFrameID, cmp.Or(f.FunctionName, "(anonymous)"), place, f.ScopeChain})
			at.frameID = at.CallStack[0].ID
		}
	}
	causes := []pauseCause{e.Data}
	for _, reason := range e.Data.Reasons {
		var cause pauseCause
		_ = json.Unmarshal(reason.AuxData, &cause) // not every reason has any
		causes = append(causes, cause)
	}
	for _, b := range d.breakpoints {
		if !b.caused(e.HitBreakpoints, causes) {
			continue
		}
		at.Reason, at.Breakpoints, at.owners = "breakpoint", append(at.Breakpoints, b.ID), append(at.owners, b.owner)
		if b.Kind == kindLog {
			at.Reason = "logpoint limit"
		} else {
			b.Hits++
		}
	}
	switch {
	case d.pausing:
		at.Reason, at.owners = cmp.Or(at.Reason, "pause"), append(at.owners, d.asker)
	case at.Reason != "":
	case d.asker != nil || e.Reason == "step":
		at.Reason, at.owners = "step", []*Owner{cmp.Or(d.asker, d.stepper)}
	case e.Reason == "Break on start":
		at.Reason, at.owners = "start", []*Owner{d.starter}
	case e.Reason == "other":
		at.Reason = "debugger statement"
	default:
		at.Reason = e.Reason
	}
	return at
}

// A DebuggerStatus says what a page's debugger is doing.
type DebuggerStatus struct {
	Runtime     string `json:"runtime"` // chrome or node
	URL         string `json:"url"`
	Enabled     bool   `json:"enabled"`
	Paused      bool   `json:"paused"`
	Pause       *Pause `json:"pause,omitempty"`
	Breakpoints int    `json:"breakpoints"`
}

// DebuggerStatus does not turn the debugger on.
func (p *Page) DebuggerStatus() DebuggerStatus {
	p.state.Lock()
	defer p.state.Unlock()
	status := DebuggerStatus{Runtime: "chrome", URL: p.nav.url}
	if p.main.Target.Type == nodeTarget {
		status.Runtime = nodeTarget
	}
	if d := p.pause.debugger; d != nil {
		status.Enabled, status.Breakpoints = d.enabled, len(d.breakpoints)
	}
	if at := p.pause.current(); at != nil {
		status.Paused, status.Pause = true, &at.Pause
	}
	return status
}
