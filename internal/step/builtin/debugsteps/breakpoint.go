package debugsteps

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/debug"
	"github.com/seqtest/seqtest/internal/step"
)

func breakpointSteps() []step.Def {
	const tool = "breakpoint"
	return []step.Def{
		debugStep(tool, "set", "Stops at a line of a script as it is served.", runSetBreakpoint),
		debugStep(tool, "setLogpoint", "Logs to the console when a line runs, and stops at a limit.", runSetLogpoint),
		debugStep(tool, "validate", "Reads whether a logpoint's expressions evaluate at a line.", runValidateLogpoint).Saving(),
		debugStep(tool, "setDOMBreakpoint", "Stops where a script changes an element; fails with no match.",
			func(ctx context.Context, d debugging, p domBreakpointParams) (any, error) {
				return d.SetDOMBreakpoint(ctx, d.owner(), p.Selector, p.Change)
			}),
		debugStep(tool, "setEventBreakpoint", "Stops in the listeners for an event.",
			func(ctx context.Context, d debugging, p eventBreakpointParams) (any, error) {
				return d.SetEventBreakpoint(ctx, d.owner(), p.EventName, p.TargetName)
			}),
		debugStep(tool, "setXHRBreakpoint", "Stops where a script sends a fetch or XHR.",
			func(ctx context.Context, d debugging, p xhrBreakpointParams) (any, error) {
				return d.SetXHRBreakpoint(ctx, d.owner(), p.URLPattern)
			}),
		debugStep(tool, "remove", "Removes a breakpoint; fails on an unknown id.", func(ctx context.Context, d debugging, p breakpointID) (any, error) {
			return nil, d.Remove(ctx, p.ID)
		}),
		debugStep(tool, "resetCounter", "Counts a logpoint's executions from zero; fails on an unknown id.",
			func(ctx context.Context, d debugging, p breakpointID) (any, error) {
				return nil, d.ResetCounter(ctx, p.ID)
			}),
		debugStep(tool, "list", "Reads the breakpoints and their hits.", func(_ context.Context, d debugging, _ none) (any, error) {
			return struct {
				Breakpoints []debug.Breakpoint `json:"breakpoints"`
			}{d.Breakpoints()}, nil
		}).Saving(),
		debugStep(tool, "waitForScript", "Waits until a script has loaded.", runWaitForScript),
		debugStep(tool, "await", "Waits for a pause, at a line if one is given.", runAwaitPause),
	}
}

type scriptURL struct {
	URL string `json:"url" role:"url" required:"true" doc:"The script's URL, or the end of it."`
}

type scriptLine struct {
	scriptURL
	LineNumber int `json:"lineNumber" required:"true" min:"1" doc:"Counts from 1."`
}

type lineOptions struct {
	ColumnNumber int    `json:"columnNumber" min:"0" doc:"Counts from 1."`
	Condition    string `json:"condition" doc:"A JavaScript expression; only while it is truthy there."`
}

type breakpointParams struct {
	scriptLine
	lineOptions
}

// line finds the script. One that has not loaded yet needs a URL that can be made whole.
func (d debugging) line(name string, number int, o lineOptions) (debug.Line, error) {
	address, err := d.FindScript(name)
	if errors.Is(err, debug.ErrNoScript) && strings.Contains(name, "/") {
		if whole, resolveErr := d.host.ResolveURL(name); strings.HasPrefix(name, "/") && debug.StatusOf(d.page).Runtime == "node" {
			address, err = (&url.URL{Scheme: "file", Path: name}).String(), nil
		} else if resolveErr == nil {
			address, err = whole, nil
		}
	}
	return debug.Line{Place: debug.Place{URL: address, Line: number, Column: o.ColumnNumber}, Condition: o.Condition}, err
}

// mustResolve fails the run at its end if a breakpoint is still waiting for its script.
func (d debugging) mustResolve(b debug.Breakpoint, err error) (any, error) {
	if err != nil || !b.Pending {
		return b, err
	}
	d.host.Note("pending until %s loads", b.At.URL)
	if d.host.Sequence() != nil {
		d.host.AtEnd(func(context.Context) error {
			if slices.ContainsFunc(d.Breakpoints(), func(now debug.Breakpoint) bool { return now.ID == b.ID && now.Pending }) {
				return fmt.Errorf("the breakpoint was never set: no script with code at %s was loaded", b.At)
			}
			return nil
		})
	}
	return b, nil
}

func runSetBreakpoint(ctx context.Context, d debugging, p breakpointParams) (any, error) {
	line, err := d.line(p.URL, p.LineNumber, p.lineOptions)
	if err != nil {
		return nil, err
	}
	return d.mustResolve(d.SetBreakpoint(ctx, d.owner(), line))
}

type logMessage struct {
	LogMessage string `json:"logMessage" required:"true" doc:"The text; each {expression} is filled in."`
}

type logpointParams struct {
	breakpointParams
	logMessage
	IncludeCallStack bool `json:"includeCallStack" doc:"Log the call stack too."`
	IncludeVariables bool `json:"includeVariables" doc:"Log each expression beside its value too."`
	MaxExecutions    int  `json:"maxExecutions" default:"20" min:"1" doc:"Stop the page at this many messages."`
}

func runSetLogpoint(ctx context.Context, d debugging, p logpointParams) (any, error) {
	line, err := d.line(p.URL, p.LineNumber, p.lineOptions)
	if err != nil {
		return nil, err
	}
	log := debug.Logpoint{Message: p.LogMessage, Limit: p.MaxExecutions, CallStack: p.IncludeCallStack, Variables: p.IncludeVariables}
	return d.mustResolve(d.SetLogpoint(ctx, d.owner(), line, log))
}

type validateLogpointParams struct {
	scriptLine
	logMessage
	Timeout step.Millis `json:"timeout" default:"2000" min:"0" doc:"How long to wait for the line to run."`
}

func runValidateLogpoint(ctx context.Context, d debugging, p validateLogpointParams) (any, error) {
	address, err := d.FindScript(p.URL)
	if err != nil {
		return nil, err
	}
	return d.TryLogpoint(ctx, debug.Place{URL: address, Line: p.LineNumber}, p.LogMessage, p.Timeout.Duration())
}

type domBreakpointParams struct {
	Selector browser.Selector `json:"selector" required:"true" doc:"The element."`
	Change   string           `json:"domBreakpointType" required:"true" enum:"subtree-modified,attribute-modified,node-removed" doc:"The change to stop at."`
}

type eventBreakpointParams struct {
	EventName  string `json:"eventName" required:"true" doc:"Such as click."`
	TargetName string `json:"targetName" doc:"Only listeners on this kind of target, such as button or XMLHttpRequest."`
}

type xhrBreakpointParams struct {
	URLPattern string `json:"urlPattern" required:"true" doc:"A part of the request's URL."`
}

type breakpointID struct {
	ID string `json:"breakpointId" required:"true" doc:"As the step that set it gave it, such as /app.js:12 or event:click."`
}

type waitForScriptParams struct {
	scriptURL
	Timeout step.Millis `json:"timeout" default:"10000" min:"0" doc:"When to give up."`
}

func runWaitForScript(ctx context.Context, d debugging, p waitForScriptParams) (any, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout.Duration(), fmt.Errorf("the timeout of %v ran out", p.Timeout.Duration()))
	defer cancel()
	address, err := d.AwaitScript(ctx, p.URL)
	return scriptURL{address}, err
}

type awaitPauseParams struct {
	URL        string `json:"url" role:"url" doc:"The script in which the pause must be."`
	LineNumber int    `json:"lineNumber" min:"1" doc:"With url, a line that has a breakpoint while the step waits."`
	lineOptions
	Timeout step.Millis `json:"timeout" default:"300000" min:"1" doc:"When to give up; the step timeout applies too."`
}

func (p awaitPauseParams) Validate() error {
	switch {
	case p.LineNumber > 0 && p.URL == "":
		return errors.New(`"lineNumber" needs "url"`)
	case p.LineNumber == 0 && p.lineOptions != lineOptions{}:
		return errors.New(`"columnNumber" and "condition" need "lineNumber"`)
	}
	return nil
}

func runAwaitPause(ctx context.Context, d debugging, p awaitPauseParams) (_ any, err error) {
	var line debug.Line
	if p.URL != "" {
		if line, err = d.line(p.URL, p.LineNumber, p.lineOptions); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout.Duration(), fmt.Errorf("the page did not pause within %v", p.Timeout.Duration()))
	defer cancel()
	return d.AwaitPause(ctx, d.owner(), line)
}
