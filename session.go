package seqtest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
)

// A Session drives one browser tab, and the requests that share its cookies. The tab is
// opened by the first step that needs it.
//
// A method that acts, looks or sends is one step, with the waiting, guards and evidence that it has
// in a file under rule set 2. A step that fails ends the test, at the caller's file and
// line. Strings are literal: {{var:x}} is only text. A URL is absolute, or relative to
// the app. A file's name is relative to the working directory.
//
// A Session can stand for t in testify's assert and require. Make steps from one goroutine
// at a time, and not after the body has ended. Error and Errorf may be called from any, such as a handler's.
type Session struct {
	code       *gobody.Code
	env        *Env
	connection string // empty for the sequence's own
}

// Args are the arguments of a sequence file, or the parameters of a step. The values are converted as encoding/json does.
type Args map[string]any

// Env returns what [Options.Setup] made for this run of the test.
func (s *Session) Env() *Env { return s.env }

// Context returns a context that ends when the test's time does, or the step's. [SessionOf] and [EnvOf] take it.
func (s *Session) Context() context.Context {
	return context.WithValue(s.code.Context(), sessionKey{}, s)
}

// Run runs a sequence file in this session's tab, with its startUrl and teardown. args may be nil.
func (s *Session) Run(name string, args Args) {
	if err := s.env.noFiles; err != nil {
		s.code.Fatal(fmt.Errorf("cannot run %q: %w", name, err))
	}
	params := Args{"action": "run", "name": name}
	if len(args) > 0 {
		params["args"] = args
	}
	s.do("replay", params)
}

// Step runs any step, those of [Options.Steps] included, and returns its output. tool and params
// are as in a file, and so is what passes: a request's status, for one, needs "expectStatus".
func (s *Session) Step(tool string, params Args) Value { return Value{s, s.do(tool, params)} }

// Var returns a variable that [Env.Vars], a file or a step has set, or a part of one, such as "user.id",
// "users.-1", "users.*.name" or "users[name=Ada].id".
// The test fails if there is none.
func (s *Session) Var(path string) Value {
	value, err := interp.Scope{Vars: s.code.Driver().Vars()}.Variable(path)
	if err != nil {
		s.code.Fatal(err)
	}
	if variable, isStatus := step.StatusPath(path); isStatus {
		s.code.StatusRead(variable)
	}
	return Value{s, value}
}

// Retry calls f until it passes. When the timeout is up, the test fails with f's last failure.
// It is for what no page shows, such as mail that is sent in the background, and takes
// the place of testify's Eventually. A check of the page waits by itself.
//
// The timeout does not cut a call of f short. Input and requests that write are refused in f. A panic,
// an uncaught exception, a 5xx that is not expected, and a failure on another goroutine are not retried.
func (s *Session) Retry(timeout time.Duration, f func()) {
	s.millis(timeout)
	retry := step.Define("retry", "", "", func(ctx context.Context, h step.Host, _ jsonv.Value) (any, error) {
		return nil, h.Retry(ctx, timeout, s.code.Body("the retried function", f))
	}).SelfTimed().With(step.Check | step.Observes | step.Confined).Called(fmt.Sprint("retry for ", timeout))
	s.code.Do(step.Made{Own: &retry, Params: s.encode(Args{"timeoutMs": timeout.Milliseconds()})})
}

// Cleanup has f called when the body has ended, however that was, while the app and the
// tabs are still there. As with t.Cleanup, the last added is called first, and a failure in f fails the test.
func (s *Session) Cleanup(f func()) { s.code.Defer("the clean-up", f, true) }

// Teardown is Cleanup for work that may fail, such as deleting what the test may not have made. As
// in a file's teardown, a failure in f is reported and does not fail the test. It comes after all clean-ups.
func (s *Session) Teardown(f func()) { s.code.Defer("the teardown", f, false) }

// Secret returns value, and masks it in all that is reported of this run. Passwords that
// are typed, cookies and Authorization headers are masked without it.
func (s *Session) Secret(value string) string {
	s.code.Driver().Secrets().Add(value)
	return value
}

// Unique returns a word of lower-case letters and digits that is new for each run of the test. It is {{unique}} in its files.
func (s *Session) Unique() string { return s.code.Driver().Unique() }

// Helper marks the calling function as a helper, as t.Helper does: a failure is placed where that was called.
func (s *Session) Helper() { s.code.Helper(1) }

// Error fails the test with its arguments, formatted as by fmt.Sprintln, and lets it go on.
func (s *Session) Error(args ...any) { s.code.Error(gobody.Failure(fmt.Sprintln(args...))) }

// Errorf fails the test with a message, formatted as by fmt.Sprintf, and lets it go on.
func (s *Session) Errorf(format string, args ...any) {
	s.code.Error(gobody.Failure(fmt.Sprintf(format, args...)))
}

// Fatal is Error followed by FailNow.
func (s *Session) Fatal(args ...any) { s.code.Fatal(gobody.Failure(fmt.Sprintln(args...))) }

// Fatalf is Errorf followed by FailNow.
func (s *Session) Fatalf(format string, args ...any) {
	s.code.Fatal(gobody.Failure(fmt.Sprintf(format, args...)))
}

// FailNow fails the test, and ends it by runtime.Goexit.
func (s *Session) FailNow() { s.code.FailNow() }

// Failed reports whether this run of the test has failed so far.
func (s *Session) Failed() bool { return s.code.Failed() }

// Logf writes a message to the test's output, as t.Logf does, with the secrets that are known by then masked.
func (s *Session) Logf(format string, args ...any) {
	text := s.code.Driver().Secrets().Mask(fmt.Sprintf(format, args...))
	_, _ = fmt.Fprintf(s.env.t.Output(), "%s: %s\n", s.code.Site(), strings.TrimSuffix(text, "\n"))
}

// Log is Logf with its arguments formatted as by fmt.Sprintln.
func (s *Session) Log(args ...any) { s.Logf("%s", fmt.Sprintln(args...)) }

func (s *Session) do(tool string, params Args) jsonv.Value {
	return s.code.Do(s.made(tool, params)).Output
}

func (s *Session) made(tool string, params Args) step.Made {
	return step.Made{Connection: s.connection, Tool: tool, Params: s.encode(params)}
}

// filled returns text. An empty one, which would pass for anything, is most likely a variable that was never set.
func (s *Session) filled(what, text string) string {
	if text == "" {
		s.code.Fatal(fmt.Errorf("the %s is empty", what))
	}
	return text
}

// millis refuses what can only be a number that was meant as milliseconds.
func (s *Session) millis(d time.Duration) int64 {
	if d < 0 || d > 0 && d < time.Millisecond {
		s.code.Fatal(fmt.Errorf("a duration must be zero, or a millisecond or more, not %v", d))
	}
	return d.Milliseconds()
}

// encode keeps the bytes of a string, which need not be UTF-8.
func (s *Session) encode(params Args) jsonv.Value {
	object := jsonv.NewObject()
	for _, key := range slices.Sorted(maps.Keys(params)) {
		if text, ok := params[key].(string); ok {
			object = object.With(key, jsonv.NewString(text))
			continue
		}
		value, err := jsonv.Of(params[key])
		if err != nil {
			s.code.Fatal(fmt.Errorf("%q cannot be converted to JSON: %w", key, err))
		}
		object = object.With(key, value)
	}
	return object
}

// set gives a parameter its value, unless that is zero.
func set[T comparable](params Args, key string, value T) {
	if value != *new(T) {
		params[key] = value
	}
}

func texts(list []string) jsonv.Value {
	items := make([]jsonv.Value, len(list))
	for i, text := range list {
		items[i] = jsonv.NewString(text)
	}
	return jsonv.NewArray(items...)
}

// saved returns a variable that a step has just set.
func (s *Session) saved(name string) jsonv.Value {
	value, _ := s.code.Driver().Vars().Get(name)
	return value
}

func (s *Session) newName(prefix string) string { return s.code.Driver().NewName(prefix) }
