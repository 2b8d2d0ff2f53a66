// Package clock controls the date that pages see, and when their timers fire. The
// tabs of an instance share one clock, which their frames and later documents follow.
// The page script keeps real time, so nothing here slows seqtest's own waits.
package clock

import (
	"context"
	_ "embed" // clock.js
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

//go:embed clock.js
var module string

// inDocument is an expression that gives the clock of the document in which it runs.
var inDocument = "(() => {'use strict';\n" + strings.Replace(module, "export ", "", 1) + "return clockOf(__seqtest); })()"

// A setting says that the pages' date was Date when the browser's was Real, both in ms since 1970.
type setting struct {
	Version int   `json:"version"` // a document follows only the latest that it is given
	Date    int64 `json:"date"`
	Real    int64 `json:"real"`
	Paused  bool  `json:"paused"`
}

// at returns the same setting, as of another moment.
func (s setting) at(now int64) setting {
	if !s.Paused {
		s.Date += now - s.Real
	}
	s.Real = now
	return s
}

// script returns a statement that has the clock, which an expression gives, follow the setting.
func (s setting) script(clock string) string {
	encoded, _ := json.Marshal(s) // numbers always can be
	return fmt.Sprintf("%s.follow(%s)", clock, encoded)
}

// A Clock is the time in one instance. It starts as the real time.
type Clock struct {
	instance *browser.Instance
	changing sync.Mutex
	setting  atomic.Pointer[setting]
}

// A member is a page's link to its clock.
type member struct{ clock atomic.Pointer[Clock] }

func memberOf(p *browser.Page) *member {
	return browser.StateOf(p, func(*browser.Page) *member { return &member{} })
}

// Of returns the clock of the page's instance, and installs it if there is none.
func Of(ctx context.Context, p *browser.Page) (*Clock, error) {
	if c := memberOf(p).clock.Load(); c != nil {
		return c, nil
	}
	c := &Clock{instance: p.Instance()}
	c.setting.Store(&setting{Version: 1})
	for _, tab := range c.instance.Pages() {
		if err := tab.Enable(ctx, c.join(tab)); err != nil && (tab == p || ctx.Err() != nil) {
			return nil, err
		}
	}
	return c, nil
}

// join makes this the page's clock, and returns the feature that gives it to each new document.
func (c *Clock) join(p *browser.Page) browser.Feature {
	memberOf(p).clock.Store(c)
	return browser.Feature{Name: "clock", Inherit: c.join, AllTabs: true, Setup: func(s *cdp.Session) []proto.Request {
		if !s.HasDocument() {
			return nil
		}
		source := c.setting.Load().script(inDocument)
		return []proto.Request{proto.PageAddScriptToEvaluateOnNewDocument{Source: source, RunImmediately: true}}
	}}
}

// Set changes the date, which fires no timer. A paused clock stays paused.
func (c *Clock) Set(ctx context.Context, p *browser.Page, date time.Time) error {
	return c.change(ctx, p, 0, 0, func(s *setting) { s.Date = date.UnixMilli() })
}

// Pause stops the date and the timers.
func (c *Clock) Pause(ctx context.Context, p *browser.Page) error {
	return c.change(ctx, p, 0, 0, func(s *setting) { s.Paused = true })
}

// Resume lets them run on from where they stopped.
func (c *Clock) Resume(ctx context.Context, p *browser.Page) error {
	return c.change(ctx, p, 0, 0, func(s *setting) { s.Paused = false })
}

// Advance lets time pass at once. Each document fires the timers that fall due, in
// order, and has up to settleLimit for the work that they start.
func (c *Clock) Advance(ctx context.Context, p *browser.Page, by, settleLimit time.Duration) error {
	return c.change(ctx, p, by, settleLimit, func(s *setting) { s.Date += by.Milliseconds() })
}

// Now returns the pages' date as of the last change.
func (c *Clock) Now() time.Time { return time.UnixMilli(c.setting.Load().Date).UTC() }

// Reset returns to the real time. It does not wait for the browser.
func (c *Clock) Reset() {
	last := c.setting.Load()
	if last.Date == last.Real && !last.Paused {
		return
	}
	next := setting{Version: last.Version + 1}
	c.setting.Store(&next)
	for _, tab := range c.instance.Pages() {
		for _, s := range documentSessions(tab) {
			s.Tell(proto.PageAddScriptToEvaluateOnNewDocument{Source: next.script(installed), RunImmediately: true})
		}
	}
}

// installed is an expression that gives a document's clock, once the feature's script has run.
const installed = "__seqtest.clock?"

func documentSessions(p *browser.Page) (sessions []*cdp.Session) {
	for _, s := range p.Sessions() {
		if s.HasDocument() {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// change edits the setting, and brings every document to it by way of the time that passes.
func (c *Clock) change(ctx context.Context, p *browser.Page, passes, settleLimit time.Duration, edit func(*setting)) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	var now int64 // a remote browser has its own
	if err := p.Read(ctx, "() => Date.now()", &now); err != nil {
		return err
	}
	next := c.setting.Load().at(now)
	next.Version++
	edit(&next)
	c.setting.Store(&next)

	// The documents to come are first, since a timer may start one.
	tabs := c.instance.Pages()
	for _, tab := range tabs {
		for _, s := range documentSessions(tab) {
			err := s.Call(ctx, proto.PageAddScriptToEvaluateOnNewDocument{Source: next.script(installed)}, nil)
			if err != nil && s.Err() == nil {
				return err
			}
		}
	}
	for _, tab := range tabs {
		if err := bring(ctx, tab, next, passes, settleLimit); err != nil && !tab.Closed() {
			return err
		}
	}
	return nil
}

// bring brings a tab's documents to a setting.
func bring(ctx context.Context, tab *browser.Page, to setting, passes, settleLimit time.Duration) error {
	since := tab.Mark()
	frames := []browser.Frame{tab.Top()}
	for _, f := range tab.Frames() {
		if !f.IsTop() {
			frames = append(frames, f)
		}
	}
	script := "(api, ms, to) => " + inDocument + ".follow(to)"
	if passes > 0 {
		script = "(api, ms, to) => (api.arm(), " + inDocument + ".advance(ms, to))"
	}
	var busy []browser.Frame
	for _, f := range frames {
		var fired int
		if err := f.Run(ctx, script, &fired, passes.Milliseconds(), to); err != nil && !gone(f, err) {
			return err
		}
		if fired > 0 && !f.IsTop() {
			busy = append(busy, f)
		}
	}
	if passes == 0 {
		return nil
	}
	for _, f := range busy {
		if err := f.Call(ctx, pagejs.Settle, nil, settleLimit.Milliseconds()); err != nil && !gone(f, err) {
			return err
		}
	}
	_, err := tab.Settle(ctx, since, settleLimit)
	return err
}

// gone reports whether the error says that the document was replaced or removed. Its successor has the new setting.
func gone(f browser.Frame, err error) bool {
	return errors.Is(err, pagejs.ErrStale) || !f.IsTop() && f.Session.Err() != nil
}
