package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/debug"
	"github.com/seqtest/seqtest/internal/step"
)

// pauseOnBreakpoint pauses the run if one of its pages has stopped where this run set no breakpoint.
func (h *host) pauseOnBreakpoint(ctx context.Context) error {
	r := h.run
	for _, u := range r.used() {
		if !u.Page.Paused() || h.frame.inTeardown() {
			continue
		}
		pause, unexpected := debug.ClaimPause(u.Page, &r.state.Debugger)
		if !unexpected {
			continue
		}
		message := fmt.Sprintf("the connection %q stopped: %s", r.session.tabs.NameOf(u.Connection), pause)
		if h.frame != r.top {
			return fmt.Errorf("a nested sequence cannot pause, but %s", message)
		}
		if _, err := h.Pause(ctx, step.Pause{Reason: step.PauseBreakpoint, Message: message}); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) used() []*use {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.uses)
}

func (f *frame) inTeardown() bool { return f != nil && (f.tearingDown || f.parent.inTeardown()) }

// runPastPauses keeps a page running for a step of teardown, unless that is one of the debugger's.
func (h *host) runPastPauses(ctx context.Context, page *browser.Page) (err error) {
	if h.restorePauses == nil && h.frame.inTeardown() && h.def.Class != step.Debug {
		ctx, cancel := h.Bound(ctx)
		defer cancel()
		h.restorePauses, err = debug.IgnorePauses(ctx, page)
	}
	return err
}

// pausedAt says where the step's page has stopped, if it has.
func (h *host) pausedAt() string {
	if pause, err := debug.CurrentPause(h.page); err == nil {
		return pause.String()
	}
	return ""
}

// clearSharedTab keeps one sequence's breakpoints from stopping the next in the same tab.
func (r *run) clearSharedTab() {
	c := r.session.tabs.Find(r.session.tabs.Spared)
	if c == nil || !debug.StatusOf(c.Page).Enabled {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	debug.Clear(ctx, c.Page)
}
