package debug

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
)

const (
	kindLine  = "line"
	kindLog   = "logpoint"
	kindDOM   = "dom"
	kindEvent = "event"
	kindXHR   = "xhr"
)

// A Breakpoint makes a page stop, or log. Its id says what it is on, so that a sequence can name it.
type Breakpoint struct {
	ID        string `json:"breakpointId"`
	Kind      string `json:"kind"`
	At        Place  `json:"at,omitzero"` // where it really is, once its script has loaded
	Pending   bool   `json:"pending,omitempty"`
	Condition string `json:"condition,omitempty"`
	Hits      int    `json:"hits"`

	owner      *Owner
	set, unset proto.Request
	cause      pauseCause   // by which the browser reports it, unless it is on a line
	session    *cdp.Session // the only one that it is in, for one on an element
	line       Line         // as it was asked for
	log        *Logpoint
	mark       string // ends the browser's id of it
	report     string // the last thing that its condition told us
}

// A Line is a place to stop at.
type Line struct {
	Place
	Condition string
}

func (b *Breakpoint) appliesTo(s *cdp.Session) bool {
	return b.mark != "" || s.HasDocument() && cmp.Or(b.session, s) == s
}

func (b *Breakpoint) resolve(at scriptLocation) {
	b.Pending, b.At.Line, b.At.Column = false, at.LineNumber+1, at.ColumnNumber+1
}

func (b *Breakpoint) caused(hit []string, causes []pauseCause) bool {
	if b.mark != "" {
		return slices.ContainsFunc(hit, func(id string) bool { return strings.HasSuffix(id, b.mark) })
	}
	return slices.ContainsFunc(causes, func(c pauseCause) bool {
		return c.Type == b.cause.Type && c.NodeID == b.cause.NodeID && c.EventName == b.cause.EventName && c.BreakpointURL == b.cause.BreakpointURL
	})
}

func (d *Debugger) marked(id string) *Breakpoint {
	if i := slices.IndexFunc(d.breakpoints, func(b *Breakpoint) bool { return b.mark != "" && strings.HasSuffix(id, b.mark) }); i >= 0 {
		return d.breakpoints[i]
	}
	return nil
}

// Breakpoints returns those that are set, oldest first.
func (d *Debugger) Breakpoints() []Breakpoint {
	d.state.Lock()
	defer d.state.Unlock()
	list := []Breakpoint{}
	for _, b := range d.breakpoints {
		list = append(list, *b)
	}
	return list
}

// SetBreakpoint stops at a line. If no script has its URL yet, it is pending until one has.
func (d *Debugger) SetBreakpoint(ctx context.Context, owner *Owner, line Line) (Breakpoint, error) {
	return d.install(ctx, d.onLine(owner, kindLine, "", line, func(string) string { return "true" }), line.Condition)
}

// onLine makes a breakpoint that, where the line's condition holds, evaluates action and stops if that is true.
func (d *Debugger) onLine(owner *Owner, kind, prefix string, line Line, action func(mark string) string) *Breakpoint {
	b := &Breakpoint{Kind: kind, At: line.Place, Pending: true, Condition: line.Condition, owner: owner, line: line}
	place := fmt.Sprintf(":%d", line.Line)
	if line.Column > 0 {
		place += fmt.Sprintf(":%d", line.Column)
	}
	b.ID = prefix + pathOf(line.URL) + place
	d.state.Update(func() {
		d.serial++
		b.mark = fmt.Sprintf("^seqtest-%d$", d.serial)
		if slices.ContainsFunc(d.breakpoints, func(other *Breakpoint) bool {
			return other.ID == b.ID && withoutQuery(other.At.URL) != withoutQuery(line.URL)
		}) {
			b.ID = prefix + line.URL + place
		}
	})
	// The browser makes its id of the pattern, so a branch that matches nothing keeps two on one line apart.
	pattern := "^" + regexp.QuoteMeta(withoutQuery(line.URL)) + "([?#].*)?$|" + b.mark
	b.set = proto.DebuggerSetBreakpointByURL{
		URLRegex: pattern, LineNumber: line.Line - 1, ColumnNumber: new(max(0, line.Column-1)),
		Condition: fmt.Sprintf("(%s\n) && (%s)\n//# sourceURL=seqtest://condition.js", cmp.Or(pagejs.Trim(line.Condition), "true"), action(b.mark)),
	}
	return b
}

// install replaces any breakpoint of the same id. It first refuses an expression that could never be evaluated.
func (d *Debugger) install(ctx context.Context, b *Breakpoint, expressions ...string) (Breakpoint, error) {
	for _, expression := range expressions {
		if err := d.checkSyntax(ctx, expression); err != nil {
			return Breakpoint{}, err
		}
	}
	if old, err := d.find(b.ID); err == nil {
		d.remove(ctx, old)
	}
	loaded := b.mark != "" && len(matchScripts(d.Scripts(), b.At.URL)) > 0
	d.state.Update(func() { d.breakpoints = append(d.breakpoints, b) })
	err := d.send(ctx, b)
	var set Breakpoint
	if d.state.Update(func() { set = *b }); err == nil && set.Pending && loaded {
		err = fmt.Errorf("there is no code to stop at on or after line %d of %s", set.At.Line, set.At.URL)
	}
	if err != nil {
		d.remove(ctx, b)
	}
	return set, err
}

func (d *Debugger) send(ctx context.Context, b *Breakpoint) error {
	sessions := slices.DeleteFunc(d.page.Sessions(), func(s *cdp.Session) bool { return !b.appliesTo(s) })
	if len(sessions) == 0 {
		return errors.New("such a breakpoint needs a page, and this is a Node process")
	}
	for i, s := range sessions {
		var set struct {
			BreakpointID proto.DebuggerBreakpointID
			Locations    []scriptLocation
		}
		// A frame or worker that has gone, or that was given it as it started, is no fault.
		if err := s.Call(ctx, b.set, &set); err != nil && (i == 0 || ctx.Err() != nil) {
			return err
		}
		d.state.Update(func() {
			if set.BreakpointID != "" {
				b.unset = proto.DebuggerRemoveBreakpoint{BreakpointID: set.BreakpointID}
			}
			if len(set.Locations) > 0 {
				b.resolve(set.Locations[0])
			}
		})
	}
	return nil
}

func (d *Debugger) checkSyntax(ctx context.Context, expression string) error {
	if expression == "" {
		return nil
	}
	_, err := d.page.Session().Evaluate(ctx, proto.RuntimeCompileScript{Expression: "(" + pagejs.Trim(expression) + "\n)"})
	if _, thrown := errors.AsType[*pagejs.ScriptError](err); thrown {
		return fmt.Errorf("%q is not a JavaScript expression: %w", expression, err)
	}
	return err
}

// recordedID is the browser's own id of a breakpoint, which a recorded sequence holds.
var recordedID = regexp.MustCompile(`^\d+:(\d+):\d+:(.+)$`)

func (d *Debugger) find(id string) (*Breakpoint, error) {
	d.state.Lock()
	defer d.state.Unlock()
	recorded := recordedID.FindStringSubmatch(id)
	var ids []string
	for _, b := range d.breakpoints {
		if b.ID == id || recorded != nil && recorded[1] == fmt.Sprint(b.line.Line-1) && pathOf(recorded[2]) == pathOf(b.line.URL) {
			return b, nil
		}
		ids = append(ids, b.ID)
	}
	return nil, fault.New("there is no breakpoint %q", id).With("set", strings.Join(ids, "\n"))
}

// Remove fails if there is no such breakpoint.
func (d *Debugger) Remove(ctx context.Context, id string) error {
	b, err := d.find(id)
	if err != nil {
		return err
	}
	d.remove(ctx, b)
	return context.Cause(ctx)
}

// remove takes effect even if ctx has ended, since a breakpoint that is not listed must not stop the page.
func (d *Debugger) remove(ctx context.Context, b *Breakpoint) {
	var unset proto.Request
	d.state.Update(func() {
		unset, d.breakpoints = b.unset, slices.DeleteFunc(d.breakpoints, func(other *Breakpoint) bool { return other == b })
	})
	for _, s := range d.page.Sessions() {
		if unset != nil && b.appliesTo(s) {
			_ = s.Start(unset).Wait(ctx, nil) // it is refused only where the breakpoint is gone already
		}
	}
}

// SetEventBreakpoint stops in the app's listeners for an event; target, if not empty, names the kind of object that they are on.
func (d *Debugger) SetEventBreakpoint(ctx context.Context, owner *Owner, name, target string) (Breakpoint, error) {
	name = strings.TrimPrefix(name, "listener:")
	return d.install(ctx, &Breakpoint{
		ID: strings.TrimSuffix("event:"+name+":"+target, ":"), Kind: kindEvent, owner: owner, cause: pauseCause{EventName: "listener:" + name},
		set:   proto.DOMDebuggerSetEventListenerBreakpoint{EventName: name, TargetName: target},
		unset: proto.DOMDebuggerRemoveEventListenerBreakpoint{EventName: name, TargetName: target},
	})
}

// SetXHRBreakpoint stops where the app sends a fetch or XHR whose URL contains part.
func (d *Debugger) SetXHRBreakpoint(ctx context.Context, owner *Owner, part string) (Breakpoint, error) {
	part = cmp.Or(part, "/") // which every request's URL holds
	return d.install(ctx, &Breakpoint{
		ID: "xhr:" + part, Kind: kindXHR, owner: owner, cause: pauseCause{BreakpointURL: part},
		set: proto.DOMDebuggerSetXHRBreakpoint{URL: part}, unset: proto.DOMDebuggerRemoveXHRBreakpoint{URL: part},
	})
}

// SetDOMBreakpoint stops where the app changes the first match in that way. It ends with its document.
func (d *Debugger) SetDOMBreakpoint(ctx context.Context, owner *Owner, sel browser.Selector, change string) (Breakpoint, error) {
	el, err := d.page.Await(ctx, browser.Target{Selector: sel, Force: true}, browser.Wants{})
	if err != nil {
		return Breakpoint{}, err
	}
	o, err := el.Object(ctx)
	if err != nil {
		return Breakpoint{}, err
	}
	s := el.Document().Session
	defer s.Release(o)
	var node struct{ NodeID proto.DOMNodeID }
	request := proto.DOMRequestNode{ObjectID: proto.RuntimeRemoteObjectID(o.ObjectID)}
	// Asking for the document again would void the ids of the earlier breakpoints' nodes.
	if s.Call(ctx, request, &node) != nil || node.NodeID == 0 {
		if err := cmp.Or(s.Call(ctx, proto.DOMGetDocument{}, nil), s.Call(ctx, request, &node)); err != nil {
			return Breakpoint{}, err
		}
	}
	kind := proto.DOMDebuggerDOMBreakpointType(change)
	return d.install(ctx, &Breakpoint{
		ID: "dom:" + change + ":" + sel.Text, Kind: kindDOM, owner: owner, cause: pauseCause{Type: change, NodeID: node.NodeID}, session: s,
		set: proto.DOMDebuggerSetDOMBreakpoint{NodeID: node.NodeID, Type: kind}, unset: proto.DOMDebuggerRemoveDOMBreakpoint{NodeID: node.NodeID, Type: kind},
	})
}

// Clear removes a page's breakpoints, and lets it run on. A page that does not answer is left for its next user to report.
func Clear(ctx context.Context, page *browser.Page) {
	if d, err := Enable(ctx, page); err == nil {
		for _, b := range d.Breakpoints() {
			_ = d.Remove(ctx, b.ID)
		}
	}
	restore, _ := IgnorePauses(ctx, page)
	restore()
}
