package debug

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Debugger is a page with its debugger on.
type Debugger struct {
	page      *browser.Page
	listening sync.Once

	state       cdp.State // guards the rest
	enabled     bool
	scripts     []*script // the app's, oldest first
	breakpoints []*Breakpoint
	serial      int
	stops       []*stop // a page's frames and workers stop apart; the first is the one that steps see
	ignoring    bool    // every pause is resumed at once
	asker       *Owner  // it has asked for the next pause
	stepper     *Owner  // it was the last to step, and a step may end long after, past an await
	starter     *Owner  // it let a Node process start
	pausing     bool    // the next pause counts even if none of the app's code is running
}

// debuggerOf returns the page's debugger, which may be off.
func debuggerOf(p *browser.Page) *Debugger {
	return browser.StateOf(p, func(p *browser.Page) *Debugger { return &Debugger{page: p} })
}

// wait waits for holds, which is called under the lock, for as long as the page lives.
func (d *Debugger) wait(ctx context.Context, holds func() bool) error {
	return d.state.Until(ctx, d.page.Session().Context(), holds)
}

const (
	// debugBinding is the function by which a breakpoint's condition talks to us.
	debugBinding = "__seqtestDebug"
	// idleScript gives a page that runs nothing somewhere to stop. It alone of our scripts is not blackboxed.
	idleScript = "debugger\n//# sourceURL=seqtest-idle"
)

// Enable turns the debugger on, for the rest of the page's life.
func Enable(ctx context.Context, p *browser.Page) (*Debugger, error) {
	d := debuggerOf(p)
	d.listening.Do(func() { p.Listen(d.track) })
	if StatusOf(p).Enabled {
		return d, nil
	}
	if err := p.Enable(ctx, browser.Feature{Name: "debugger", Setup: d.setup}); err != nil {
		return nil, fmt.Errorf("cannot turn the debugger on: %w", err)
	}
	d.state.Update(func() { d.enabled = true })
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
	d.state.Lock()
	defer d.state.Unlock()
	for _, b := range d.breakpoints {
		if b.appliesTo(s) && b.Kind != kindDOM {
			reqs = append(reqs, b.set)
		}
	}
	return reqs
}

func (d *Debugger) track(s *cdp.Session, e *cdp.Event) {
	var at struct {
		ScriptID, URL, Name, Payload  string
		StartLine, ExecutionContextID int
		ResolvedBreakpoints           []resolution
	}
	switch e.Method {
	case "Debugger.paused":
		d.onPause(s, e)
	case "Debugger.resumed":
		d.onResume(s)
	case "Debugger.scriptParsed":
		if e.Decode(&at); at.URL != "" && !strings.HasPrefix(at.URL, "seqtest:") && at.URL != "seqtest-idle" {
			d.state.Update(func() {
				d.scripts = append(d.scripts, &script{s, at.ExecutionContextID, at.ScriptID, at.URL, at.StartLine})
			})
		}
		for _, r := range at.ResolvedBreakpoints {
			d.resolve(r)
		}
	case "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared":
		d.state.Update(func() {
			d.scripts = slices.DeleteFunc(d.scripts, func(old *script) bool {
				return old.session.Err() != nil || old.session == s && e.EndsContext(old.context)
			})
			if e.Method == "Runtime.executionContextsCleared" {
				d.breakpoints = slices.DeleteFunc(d.breakpoints, func(b *Breakpoint) bool { return b.session == s })
			}
		})
	case "Debugger.breakpointResolved": // all that an older browser or Node sends
		var r resolution
		e.Decode(&r)
		d.resolve(r)
	case "Runtime.bindingCalled":
		if e.Decode(&at); at.Name == debugBinding {
			mark, report, _ := strings.Cut(at.Payload, " ")
			d.state.Update(func() {
				if b := d.marked(mark); b != nil {
					b.Hits, b.report = b.Hits+1, report
				}
			})
		}
	}
}

// A resolution is where a breakpoint has found code to stop at.
type resolution struct {
	BreakpointID string
	Location     scriptLocation
}

func (d *Debugger) resolve(r resolution) {
	d.state.Update(func() {
		if b := d.marked(r.BreakpointID); b != nil {
			b.resolve(r.Location)
		}
	})
}

// describe keeps the app's frames of a pause, and finds who expects it.
func (d *Debugger) describe(s *cdp.Session, e *pausedEvent) *stop {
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

// A Status says what a page's debugger is doing.
type Status struct {
	Runtime     string `json:"runtime"` // chrome or node
	URL         string `json:"url"`
	Enabled     bool   `json:"enabled"`
	Paused      bool   `json:"paused"`
	Pause       *Pause `json:"pause,omitempty"`
	Breakpoints int    `json:"breakpoints"`
}

// StatusOf does not turn the debugger on.
func StatusOf(p *browser.Page) Status {
	status := Status{Runtime: "chrome", URL: p.URL()}
	if p.Session().Target.Type == cdp.NodeTarget {
		status.Runtime = cdp.NodeTarget
	}
	d := debuggerOf(p)
	d.state.Lock()
	defer d.state.Unlock()
	status.Enabled = d.enabled
	status.Breakpoints = len(d.breakpoints)
	if at := d.current(); at != nil {
		status.Paused, status.Pause = true, &at.Pause
	}
	return status
}
