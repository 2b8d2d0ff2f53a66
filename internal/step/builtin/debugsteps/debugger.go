// Package debugsteps holds the built-in steps that drive the debugger.
package debugsteps

import (
	"context"
	"net"
	"slices"
	"strconv"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/debug"
	"github.com/seqtest/seqtest/internal/step"
)

// Defs returns the steps, in the order of the reference.
func Defs() []step.Def {
	stepping := func(action, doc string) step.Def {
		return debugStep("execution", action, doc, func(ctx context.Context, d debugging, _ none) (any, error) {
			return d.moved(d.Step(ctx, d.owner(), action, d.host.Settings().SettleTimeout))
		})
	}
	return slices.Concat(breakpointSteps(), []step.Def{
		debugStep("execution", "pause", "Stops the page.", func(ctx context.Context, d debugging, _ none) (any, error) {
			return d.moved(d.Pause(ctx, d.owner()))
		}),
		debugStep("execution", "resume", "Lets the page run on.", func(ctx context.Context, d debugging, _ none) (any, error) {
			return d.moved(d.Resume(ctx, d.host.Settings().SettleTimeout))
		}),
		stepping("stepOver", "Runs to the next statement; fails unless paused."),
		stepping("stepInto", "Runs into the next call; fails unless paused."),
		stepping("stepOut", "Runs until the function returns; fails unless paused."),
		debugStep("execution", "acknowledge", "Accepts a pause, so that the run goes on with the page stopped; fails unless paused.",
			func(_ context.Context, d debugging, _ none) (any, error) {
				debug.ClaimPause(d.page, d.owner())
				_, err := debug.CurrentPause(d.page)
				return d.moved(err)
			}),
	}, sourceSteps(), []step.Def{
		step.Define("getDebuggerStatus", "", "Reads whether a connection is paused, and where.", runDebuggerStatus).As(step.Debug).Saving(),
		step.Define("connectDebugger", "", "Names a running Chrome's first tab, or a Node process. It is borrowed, and never closed.", runConnect).As(step.Debug),
	})
}

// none is for a step without parameters.
type none struct{}

// debugging is what a debugger step works with.
type debugging struct {
	*debug.Debugger
	host step.Host
	page *browser.Page
}

func debugStep[P any](tool, action, doc string, run func(context.Context, debugging, P) (any, error)) step.Def {
	return step.OnPage(tool, action, doc, func(ctx context.Context, h step.Host, page *browser.Page, p P) (any, error) {
		starting, cancel := h.Bound(ctx)
		defer cancel()
		d, err := debug.Enable(starting, page)
		if err != nil {
			return nil, err
		}
		output, err := run(ctx, debugging{d, h, page}, p)
		if err != nil {
			return nil, err
		}
		return output, nil
	}).As(step.Debug)
}

func (d debugging) owner() *debug.Owner { return &d.host.State().Debugger }

// moved is the output of a step that stops or starts the page.
func (d debugging) moved(err error) (any, error) {
	var now struct {
		Paused bool              `json:"paused"`
		Reason string            `json:"reason,omitempty"`
		At     *debug.StackFrame `json:"at,omitempty"`
	}
	pause, notPaused := debug.CurrentPause(d.page)
	if now.Paused, now.Reason = notPaused == nil, pause.Reason; len(pause.CallStack) > 0 {
		now.At = &pause.CallStack[0]
	}
	return now, err
}

type reference struct {
	Reference string `json:"reference" role:"connection" required:"true" doc:"The connection's name."`
}

func runDebuggerStatus(_ context.Context, h step.Host, p reference) (any, error) {
	page, err := h.PageOf(p.Reference)
	if err != nil {
		return nil, err
	}
	return struct {
		Connected bool `json:"connected"`
		debug.Status
	}{page.Err() == nil, debug.StatusOf(page)}, nil
}

type connectParams struct {
	reference
	Host string `json:"host" default:"localhost" doc:"Where it runs."`
	Port int    `json:"port" default:"9222" min:"1" max:"65535" doc:"Its debugging port; Node's is usually 9229."`
}

func runConnect(ctx context.Context, h step.Host, p connectParams) (any, error) {
	page, err := debug.Attach(ctx, net.JoinHostPort(p.Host, strconv.Itoa(p.Port)), &h.State().Debugger)
	if err != nil {
		return nil, err
	}
	if err := h.Adopt(p.Reference, page); err != nil {
		page.Instance().Close()
		return nil, err
	}
	return debug.StatusOf(page), nil
}
