// Package sandbox runs a user's JavaScript in goja, with no access to files, the
// network, processes or modules.
//
// goja cannot interrupt a built-in call, such as a regex match, or refuse an
// allocation, and a Go program survives neither running out of memory nor out
// of stack. So each script gets a worker: this same executable, started again,
// which is killed when the script ends or overruns.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
	"github.com/seqtest/seqtest/internal/lang/interp"
)

const (
	maxCalls = 10000
	maxData  = 8 << 20 // of one value that leaves the script, and of all that it puts in ctx
)

// A Script is the body of an async function, and what it can reach.
type Script struct {
	Source string
	Args   jsonv.Value
	Vars   *interp.Store // its ctx
	Call   func(ctx context.Context, tool string, input jsonv.Value) (jsonv.Value, error)
	Log    func(text string)
	// StatusRead, if set, is told of each error response whose status the script reads.
	// It is what Call returned the nth time, from 1, or else it is in a variable.
	StatusRead func(nth int, variable string)
	// Failed, if set, is told of each hard assertion that fails, which then neither throws nor fails the script.
	Failed func(error)
}

// An Outcome is what a script did, whether or not it failed.
type Outcome struct {
	Value                      jsonv.Value // what it returned
	Passed, Failed, SoftFailed int
	Soft                       []error // the first of the soft assertions that failed
}

// Run runs the script until it ends or ctx does. The error of a failed assertion
// is of kind [fault.Assertion]; that of a tool is wrapped.
func Run(ctx context.Context, s Script) (Outcome, error) {
	r := &run{Script: s, written: map[string]int{}}
	err := r.converse(ctx, request{Source: s.Source, Args: jsonv.NewObject(s.Args.Members()...).String(), Vars: namesOf(s.Vars.Snapshot().Members()), KeepGoing: s.Failed != nil})
	if r.broken != nil { // whatever followed it, even a catch
		err = r.broken
	}
	return r.outcome, err
}

// Compile reports why source is not a script. It runs none of it.
func Compile(ctx context.Context, source string) error {
	return (&run{Script: Script{Source: source}}).converse(ctx, request{Source: source, CompileOnly: true})
}

// A run is our side of the talk with one worker.
type run struct {
	Script
	outcome Outcome
	broken  error          // the first hard assertion that failed
	calls   []error        // by number, less one
	made    []int          // the numbers of those that got as far as Call
	written map[string]int // the size of each variable that the script set
}

func (r *run) converse(ctx context.Context, first request) error {
	if len(r.Source) > maxSource {
		return errTooLong
	}
	w, err := startWorker()
	if err != nil {
		return fault.New("cannot start the script's process: %w", err).OfKind(fault.Infrastructure)
	}
	defer w.close()
	defer context.AfterFunc(ctx, w.stop)()
	w.send(first)
	for {
		m, err := w.receive()
		if err != nil && ctx.Err() != nil {
			return fmt.Errorf("the script was stopped: %w", context.Cause(ctx))
		} else if err != nil {
			return err
		}
		r.outcome.Passed, r.outcome.Failed, r.outcome.SoftFailed = m.Passed, m.Failed, m.SoftFailed
		if err := r.store(m); err != nil {
			return r.at(m.Line, err)
		}
		r.noteReads(m)
		switch m.Kind {
		case kindLog:
			r.Log(m.Text)
		case kindAssertion:
			r.noteAssertion(m)
		case kindVariable:
			value, _ := r.Vars.Get(m.Text)
			w.send(request{Output: value.String()})
		case kindCall:
			answer, err := r.call(ctx, m)
			if err != nil {
				return r.at(m.Line, err)
			}
			w.send(answer)
		default:
			return r.end(ctx, m)
		}
	}
}

func (r *run) noteReads(m report) {
	if r.StatusRead == nil {
		return
	}
	for _, number := range m.ReadCalls {
		if i := slices.Index(r.made, number); i >= 0 {
			r.StatusRead(i+1, "")
		}
	}
	for _, name := range m.ReadVars {
		r.StatusRead(0, name)
	}
}

func (r *run) end(ctx context.Context, m report) (err error) {
	switch {
	case m.Kind == kindStopped:
		err = fmt.Errorf("the script was stopped%s: %w", m.Text, context.Cause(ctx))
	case m.Kind == kindFailed && m.Call > 0 && m.Call <= len(r.calls) && r.calls[m.Call-1] != nil:
		err = r.calls[m.Call-1]
	case m.Kind == kindFailed:
		err = errors.New(m.Text)
	case m.Value != "":
		if r.outcome.Value, err = jsonv.ParseData(m.Value); err != nil {
			err = fmt.Errorf("the script's result cannot be kept: %w", err)
		}
	}
	if err != nil {
		return r.at(m.Line, err)
	}
	return nil
}

// store applies the script's changes to ctx.
func (r *run) store(m report) error {
	for _, change := range m.Changes {
		r.written[change.Key] = len(change.Key) + len(change.JSON)
	}
	total := 0
	for _, size := range r.written {
		total += size
	}
	if total > maxData {
		return fmt.Errorf("the script put more than %d MiB in ctx", maxData>>20)
	}
	if len(m.Changes) == 0 {
		return nil
	}
	vars := r.Vars.Snapshot()
	for _, change := range m.Changes {
		if change.JSON == "" {
			vars = vars.Without(change.Key)
			continue
		}
		value, err := jsonv.ParseData(change.JSON)
		if err != nil {
			return fmt.Errorf("ctx.%s cannot be kept: %w", change.Key, err)
		}
		vars = vars.With(change.Key, value)
	}
	r.Vars.Replace(vars)
	return nil
}

// call makes a call for the script. Its error is one that the script may not catch.
func (r *run) call(ctx context.Context, m report) (request, error) {
	if len(r.calls) == maxCalls {
		return request{}, fmt.Errorf("the script was stopped: it made more than %d calls", maxCalls)
	}
	before := r.Vars.Snapshot()
	var output jsonv.Value
	input, err := jsonv.ParseData(m.Value)
	if err == nil {
		r.made = append(r.made, len(r.calls)+1)
		output, err = r.Call(ctx, m.Text, input)
	}
	var answer request
	if err != nil {
		answer.Error = err.Error()
		err = fmt.Errorf("%s: %w", callName(m.Text, input), err)
	} else if !output.IsZero() {
		answer.Output = output.String()
	}
	if ctx.Err() != nil && err != nil {
		return answer, err
	}
	r.calls = append(r.calls, err)
	var saved []jsonv.Member
	for _, v := range r.Vars.Snapshot().Members() {
		if !jsonv.Equal(v.Value, before.Get(v.Key)) {
			saved = append(saved, v)
		}
	}
	answer.Vars = namesOf(saved)
	return answer, nil
}

// namesOf returns the names of some variables as a JSON list.
func namesOf(vars []jsonv.Member) string {
	names := make([]jsonv.Value, len(vars))
	for i, v := range vars {
		names[i] = jsonv.NewString(v.Key)
	}
	return jsonv.NewArray(names...).String()
}

func callName(tool string, input jsonv.Value) string {
	words := []string{tool}
	for _, key := range []string{"action", "method", "selector", "url"} {
		if text := input.Get(key).Str(); text != "" {
			words = append(words, text)
		}
	}
	return strings.Join(words, " ")
}

func (r *run) noteAssertion(m report) {
	err := fault.New("%s", m.Text).OfKind(fault.Assertion).With("got", m.Got).With("want", m.Want)
	got, gotErr := jsonv.ParseData(m.Got)
	want, wantErr := jsonv.ParseData(m.Want)
	if gotErr == nil && wantErr == nil && got.Kind() >= jsonv.Array {
		outcome, _ := compare.Check(got, "equals", want) // any two values can be compared for equality
		err = err.With("why", outcome.Why)
	}
	switch {
	case m.Soft:
		r.outcome.Soft = append(r.outcome.Soft, r.at(m.Line, err))
	case r.Failed != nil:
		r.Failed(r.at(m.Line, err))
	case r.broken == nil:
		r.broken = r.at(m.Line, err)
	}
}

// at adds the script's line to err.
func (r *run) at(line int, err error) error {
	lines := strings.Split(r.Source, "\n")
	if line < 1 || line > len(lines) {
		return err
	}
	return fault.New("line %d: %w", line, err).With("code", strings.TrimSpace(lines[line-1]))
}
