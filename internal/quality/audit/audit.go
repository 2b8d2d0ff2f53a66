// Package audit asks whether sequences can fail: it sabotages each in every way
// that applies, and reports the sabotages that the sequence still passes. A timing
// audit asks whether they pass only when things are fast. What an audit cannot
// tell is inconclusive, and never counts in a sequence's favour.
package audit

import (
	"cmp"
	"errors"
	"runtime"
	"sync"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/result"
)

// Options hold for all the sequences of an audit.
type Options struct {
	Timing bool
	// Trial, if set, is the one timing trial to make, as a rerun command gives it.
	Trial string
	// Guarded has the guards count in the first run, so that a sequence that passes its audit passes outside one.
	Guarded bool
	// Rerun returns the command that repeats a sequence's audit, or one timing trial of it. It may be nil.
	Rerun func(seq *result.Sequence, trial string) string

	only    delay         // Trial, parsed
	workers chan struct{} // has a value for each run under way
}

// workerPools holds a channel for each number of workers, which the audits of a process share.
var workerPools sync.Map

// Prepare checks the options, and changes the settings to those of an audit.
func (o *Options) Prepare(c *config.Config) error {
	if c.Isolation == "none" {
		return errors.New("an audit runs each sequence by itself several times, so it cannot use --isolation none")
	}
	if o.Trial != "" {
		var err error
		if o.only, err = parseDelay(o.Trial); err != nil {
			return err
		}
	}
	c.Count = 1
	c.Retries = 0
	// Most of a sabotaged run is spent waiting for a check to give up. A timing trial must leave its limits time to spare.
	perCore := 4
	if o.Timing {
		perCore = 2
	}
	size := cmp.Or(c.Parallel, min(perCore*runtime.GOMAXPROCS(0), 32))
	pool, _ := workerPools.LoadOrStore(size, make(chan struct{}, size))
	o.workers = pool.(chan struct{})
	return nil
}

// A Stage is where a front runs one sequence.
type Stage interface {
	// Run runs the job once. An error ends the audit, as inconclusive.
	Run(name string, job harness.Job, saboteur harness.Saboteur) (*result.Sequence, error)
	// Separate is asked after the plain runs whether runs share neither an app nor a variable.
	Separate() bool
}

// An examination is the audit of one sequence.
type examination struct {
	Options
	job    harness.Job
	stage  Stage
	out    *Sequence
	probed map[*exchange]effect

	mu      sync.Mutex
	forks   int
	stopped error
}

// Examine audits one sequence, and gives the job its outcome. The options must have been prepared.
func Examine(job harness.Job, stage Stage, o Options) (*Sequence, *result.Sequence) {
	e := &examination{Options: o, job: job, stage: stage, probed: map[*exchange]effect{}}
	first := e.record(o.Guarded || o.Timing)
	plain := first.outcome
	e.out = &Sequence{Path: plain.Path, File: plain.File, Case: plain.Case, Sabotages: []Sabotage{}, timing: o.Timing}
	if test := job.Program().Sequence.GoTest; test != nil {
		e.out.inGo = true
		e.out.line = test.Line
	}
	second := first
	if plain.Verdict != result.Pass {
		e.out.giveUp("it does not pass as it is: " + whyNot(plain))
	} else if second = e.record(o.Timing); second.outcome.Verdict == result.Fail {
		e.out.giveUp("it is not repeatable: its second run failed: " + whyNot(second.outcome))
	} else if second.outcome.Verdict != result.Pass {
		e.out.giveUp("its second run ended with no verdict: " + whyNot(second.outcome))
	}
	switch {
	case !o.Timing:
		e.sabotage(first, second)
	case e.out.Inconclusive:
	case o.Trial != "":
		e.varyTiming([]delay{o.only})
	default:
		e.varyTiming(e.chooseDelays(first, second))
	}
	if e.stopped != nil && plain.Verdict == result.Pass {
		e.out.giveUp(e.stopped.Error())
	}
	if plain.Stopped {
		return e.out, job.Stop(plain.Reason)
	}
	if plain.Verdict == result.Skip {
		return e.out, job.Skip(plain.Reason)
	}
	audit := e.out.result(e.rerun(plain, ""))
	return e.out, job.Audited(plain, audit, e.out.finding(audit))
}

func (e *examination) rerun(seq *result.Sequence, trial string) string {
	if e.Rerun == nil {
		return ""
	}
	return e.Rerun(seq, trial)
}

func whyNot(outcome *result.Sequence) string { return cmp.Or(outcome.Error, outcome.Reason) }

// run makes one run when a worker is free. It has no verdict if the audit has been stopped.
func (e *examination) run(name string, hooks tamper.Hooks) *result.Sequence {
	e.workers <- struct{}{}
	defer func() { <-e.workers }()
	e.mu.Lock()
	number, stopped := e.forks, e.stopped
	e.forks++
	e.mu.Unlock()
	job := e.job.Fork(number)
	if stopped != nil {
		return job.Skip(stopped.Error())
	}
	if !hooks.Guarded {
		begin := hooks.Begin
		hooks.Begin = func(run harness.Run) {
			run.Settings.Strict = "off"
			if begin != nil {
				begin(run)
			}
		}
	}
	outcome, err := e.stage.Run(name, job, tamper.New(hooks))
	if err = cmp.Or(job.Interrupted(), err); err == nil {
		return outcome
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stopped = cmp.Or(e.stopped, err)
	if number == 0 {
		return outcome
	}
	return job.Skip(err.Error()) // it may have failed, but not by its checks
}

// together calls each function, and reports whether it called them at once. It does that if runs
// are separate, but with a plain run among them: should that fail, they were not, and all are called again in turn.
func (e *examination) together(trials []func()) (atOnce bool) {
	program := e.job.Program()
	if len(trials) > 1 && cap(e.workers) > 1 && len(program.Locks)+len(program.Profiles) == 0 && e.stage.Separate() {
		var all sync.WaitGroup
		begun := make(chan struct{})
		begin := sync.OnceFunc(func() { close(begun) })
		all.Go(func() {
			defer begin()
			control := e.run("control", tamper.Hooks{Guarded: e.Timing, Begin: func(harness.Run) { begin() }})
			atOnce = control.Verdict == result.Pass
		})
		<-begun // so that every other Setup comes after the control's
		for _, trial := range trials {
			all.Go(trial)
		}
		all.Wait()
		if atOnce || e.stopped != nil {
			return atOnce
		}
		e.out.note("its runs took turns, since a plain run failed beside the others")
	}
	for _, trial := range trials {
		trial()
	}
	return false
}
