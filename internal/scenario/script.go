// Package scenario holds what scenario steps do: scripts, and agent steps with
// their cache, their pauses and their staleness. The runner runs them as it
// does any other step.
package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/scenario/recorded"
	"github.com/seqtest/seqtest/internal/scenario/sandbox"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/textfile"
)

// RunScript runs source as h's step, and returns what it returns.
func RunScript(ctx context.Context, h step.Host, source string) (jsonv.Value, error) {
	return runScript(ctx, h, source, h.Call)
}

// ReadScript reads a script from a file of its own, and refuses one that is empty or not JavaScript.
func ReadScript(path string) (string, error) {
	data, err := textfile.ReadBytes(path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, textfile.WithoutPath(err))
	}
	source, err := textfile.Decode(data)
	switch {
	case err != nil:
	case strings.TrimSpace(source) == "":
		err = errors.New("the script is empty")
	default:
		err = sandbox.CheckSyntax(source)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return source, nil
}

// RunScriptFile is [RunScript] for a script in a file of its own.
func RunScriptFile(ctx context.Context, h step.Host, path string) (jsonv.Value, error) {
	source, err := ReadScript(path)
	if err != nil {
		return jsonv.Value{}, err
	}
	output, err := runUnchecked(ctx, h, source, h.Call)
	if err != nil {
		return output, fault.From(err).With("script", path)
	}
	return output, nil
}

type caller func(ctx context.Context, tool string, input jsonv.Value) (jsonv.Value, error)

// runUnchecked runs a script that is in no sequence's file, so that loading has not checked it.
func runUnchecked(ctx context.Context, h step.Host, source string, call caller) (jsonv.Value, error) {
	if sandbox.ScriptOnlyDefines(source) {
		if err := h.Enforce(h.Rules().RefuseIgnored, errors.New("the script only defines a function, which nothing calls")); err != nil {
			return jsonv.Value{}, err
		}
	}
	return runScript(ctx, h, source, call)
}

func runScript(ctx context.Context, h step.Host, source string, call caller) (jsonv.Value, error) {
	var answers []*step.Answer // what each call returned, if that is a response
	outcome, err := sandbox.Run(ctx, sandbox.Script{
		Source: source, Args: h.Args(), Vars: h.Vars(),
		Log: func(text string) { h.Note("console.log: %s", text) },
		Call: func(ctx context.Context, tool string, input jsonv.Value) (jsonv.Value, error) {
			defer func() { answers = append(answers, h.TakeCallAnswer()) }()
			if slices.Contains([]string{"command", "server", "replay"}, tool) || strings.HasPrefix(tool, "scenario-") {
				return jsonv.Value{}, fmt.Errorf("%s cannot be called from a script", tool)
			}
			return call(ctx, tool, input)
		},
		StatusRead: func(nth int, variable string) {
			if nth == 0 {
				h.StatusRead(variable)
			} else if answer := answers[nth-1]; answer != nil {
				answer.Check()
			}
		},
	})
	if h.Place().Teardown { // whose failures are listed, and never counted
		if err == nil && len(outcome.Soft) > 0 {
			err = softError(outcome.Soft, outcome.SoftFailed)
		}
		return outcome.Value, err
	}
	if h.Place().Retried && len(outcome.Soft) > 0 { // they fail the try, and not the run
		err = cmp.Or(err, softError(outcome.Soft, outcome.SoftFailed))
		outcome.Failed += outcome.SoftFailed
		outcome.Soft, outcome.SoftFailed = nil, 0
	}
	if outcome.Passed+outcome.Failed+outcome.SoftFailed > 0 {
		counts := h.State().Scenario.Counts()
		counts.Passed += outcome.Passed
		counts.Failed += outcome.Failed
		counts.SoftFailed += outcome.SoftFailed
	}
	deferSoft(h, outcome.Soft)
	return outcome.Value, err
}

// deferSoft makes the run fail at its end, at the first step with a failed soft assertion.
func deferSoft(h step.Host, failures []error) {
	if len(failures) == 0 {
		return
	}
	state := h.State().Scenario
	for _, err := range failures {
		h.Note("soft assertion failed: %s", recorded.Explain(err))
	}
	state.Soft = append(state.Soft, failures...)
	h.AtEnd(func(context.Context) error {
		state.SoftFailed.Store(true)
		return softError(state.Soft, state.Counts().SoftFailed)
	})
}

func softError(failures []error, count int) error {
	const listed = 10
	err := fault.New("soft assertion failed: %w", failures[0])
	for _, other := range failures[1:min(len(failures), listed)] {
		err = err.With("also", recorded.Explain(other))
	}
	if count > listed {
		err = err.With("also", fmt.Sprintf("%d more", count-listed))
	}
	return fault.Classified(err)
}
