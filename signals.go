package seqtest

import (
	"context"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/seqtest/seqtest/internal/sys/interrupt"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// signals lets the calls under way run their teardown and write their reports before a signal ends the process.
var signals = interrupt.NewGuard(announceSignal, process.EndLent)

func announceSignal(sig os.Signal) {
	_, _ = fmt.Fprintln(os.Stderr, "seqtest:", interrupt.Notice(sig))
}

// holdSignals puts off signals until the call's end.
func (s *suiteTest) holdSignals() {
	s.signalled, s.releaseSignals = signals.Hold()
}

// untilSignal returns a context that a signal ends too.
func (s *suiteTest) untilSignal(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	passOn := func() { cancel(context.Cause(s.signalled)) }
	stop := context.AfterFunc(s.signalled, passOn)
	if s.signalled.Err() != nil {
		passOn() // at once, so that no sequence starts
	}
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// showInterrupted prints what go test holds back until the test ends, since a signal will end the process first.
func (s *suiteTest) showInterrupted(outcome *result.Suite) {
	if s.signalled.Err() == nil || testing.Verbose() {
		return
	}
	text := ""
	for i := range outcome.Sequences {
		if seq := &outcome.Sequences[i]; seq.Verdict != result.Skip {
			text += s.body.Render(seq)
		}
	}
	_, _ = io.WriteString(os.Stdout, text+s.t.Name()+": "+reporters.Summary(outcome)+"\n")
}

// letSignalsPass ends the hold. An interrupted Go test ends first, since its clean-ups and its report are still to come.
func (s *suiteTest) letSignalsPass() {
	if s.signalled == nil {
		return
	}
	if cause := context.Cause(s.signalled); cause != nil {
		s.engine.Options().Shared.AwaitInner() // or the tests would go on, and end the process under their teardown
		if s.goTest != nil {
			callsOf(s.t).atEnd(s.releaseSignals)
			s.t.Fatalf("seqtest: %v", cause)
		}
	}
	s.releaseSignals()
}
