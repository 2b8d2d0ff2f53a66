package debug

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Logpoint logs a message each time that a line runs.
type Logpoint struct {
	Message   string `json:"-"`     // {expression} is filled in
	Limit     int    `json:"limit"` // of messages in one document; from then on it stops
	CallStack bool   `json:"callStack"`
	Variables bool   `json:"variables"`
	Trial     bool   `json:"trial"` // it only reports what its expressions give
}

// parts returns the message as a JavaScript array for logpoint.js, and its expressions.
func (l Logpoint) parts() (array string, expressions []string) {
	var parts []string
	depth, from := 0, 0
	for i, c := range l.Message {
		switch {
		case c == '{':
			if depth++; depth == 1 {
				parts, from = append(parts, jsonv.NewString(l.Message[from:i]).String()), i
			}
		case c == '}' && depth > 0:
			if depth--; depth == 0 && strings.TrimSpace(l.Message[from+1:i]) != "" {
				expression := l.Message[from+1 : i]
				parts = append(parts, fmt.Sprintf("[%s, () => (%s\n)]", jsonv.NewString(expression), pagejs.Trim(expression)))
				expressions, from = append(expressions, expression), i+1
			}
		}
	}
	return "[" + strings.Join(append(parts, jsonv.NewString(l.Message[from:]).String()), ", ") + "]", expressions
}

func (l Logpoint) action(mark string) string {
	options, _ := json.Marshal(l) // it holds only numbers and booleans
	parts, _ := l.parts()
	return fmt.Sprintf("%s(%q, %s, %s)", pagejs.Operand(pagejs.Logpoint), mark, options, parts)
}

// SetLogpoint is [Debugger.SetBreakpoint] for a logpoint.
func (d *Debugger) SetLogpoint(ctx context.Context, owner *Owner, line Line, log Logpoint) (Breakpoint, error) {
	b := d.onLine(owner, kindLog, "log:", line, log.action)
	b.log = &log
	_, expressions := log.parts()
	return d.install(ctx, b, append(expressions, line.Condition)...)
}

// ResetCounter counts a breakpoint's hits from zero, so that a logpoint logs again.
func (d *Debugger) ResetCounter(ctx context.Context, id string) error {
	b, err := d.find(id)
	switch {
	case err != nil:
	case b.log != nil:
		_, err = d.SetLogpoint(ctx, b.owner, b.line, *b.log)
	default:
		d.state.Update(func() { b.Hits = 0 })
	}
	return err
}

// A Trial says whether a logpoint's expressions evaluate at its line.
type Trial struct {
	Reached     bool              `json:"reached"` // the line ran; otherwise only the syntax is known
	Valid       bool              `json:"valid"`
	Expressions []TriedExpression `json:"expressions"`
}

// A TriedExpression is what one expression gave.
type TriedExpression struct {
	Expression string  `json:"expression"`
	Value      *string `json:"value,omitempty"`
	Error      string  `json:"error,omitempty"`
}

// TryLogpoint waits up to limit for a line to run, unless the page is paused there. It neither logs nor stops.
func (d *Debugger) TryLogpoint(ctx context.Context, place Place, message string, limit time.Duration) (Trial, error) {
	log := Logpoint{Message: message, Limit: 1, Trial: true}
	_, expressions := log.parts()
	trial, readable := Trial{Expressions: []TriedExpression{}}, true
	for _, expression := range expressions {
		tried := TriedExpression{Expression: expression}
		if err := d.checkSyntax(ctx, expression); err != nil {
			thrown, ok := errors.AsType[*pagejs.ScriptError](err)
			if !ok {
				return trial, err
			}
			tried.Error, readable = thrown.Error(), false
		}
		trial.Expressions = append(trial.Expressions, tried)
	}
	if !readable {
		return trial, nil
	}
	report, err := d.reportAt(ctx, d.onLine(nil, kindLog, "trial:", Line{Place: place}, log.action), log, limit)
	if err != nil || report == "" {
		return trial, err
	}
	err = json.Unmarshal([]byte(report), &trial.Expressions)
	trial.Reached, trial.Valid = true, true
	for _, tried := range trial.Expressions {
		trial.Valid = trial.Valid && tried.Error == ""
	}
	return trial, err
}

func (d *Debugger) reportAt(ctx context.Context, b *Breakpoint, log Logpoint, limit time.Duration) (report string, err error) {
	set, err := d.install(ctx, b)
	if err != nil {
		return "", err
	}
	defer d.remove(ctx, b)
	if at := d.stopped(); at != nil && at.isAt(set.At) {
		if _, err := evaluatePaused(ctx, at, log.action(b.mark), false); err != nil {
			return "", err
		}
	}
	waiting, cancel := context.WithTimeoutCause(ctx, limit, browser.ErrNotYet)
	defer cancel()
	err = d.wait(waiting, func() bool { report = b.report; return report != "" || d.current() != nil })
	if errors.Is(err, browser.ErrNotYet) {
		err = nil
	}
	return report, err
}
