package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A trial is a workload that is ready to run: its suite is written and its app is serving.
type trial struct {
	workload
	app     *app
	runners []runner // Playwright, then seqtest's
}

// prepare writes the workload's suite to its folder under root. The caller stops the trial's app.
func prepare(ctx context.Context, o options, root string, w workload) (_ *trial, err error) {
	dir := filepath.Join(root, w.name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	a, err := w.start(ctx, o, dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			a.stop()
		}
	}()

	if err := w.suite.writeSequences(dir); err != nil {
		return nil, err
	}
	if err := w.suite.writeSpecs(o, dir, a.url); err != nil {
		return nil, err
	}
	ours, err := w.seqtest(ctx, o, dir, a)
	if err != nil {
		return nil, err
	}
	runners := append([]runner{playwrightRunner(dir, a)}, ours...)
	return &trial{workload: w, app: a, runners: runners}, nil
}

// measure lets the runners take turns, and returns their timings in the same order.
func (t *trial) measure(ctx context.Context, rounds int) ([]timing, error) {
	timings := make([]timing, len(t.runners))
	for i, r := range t.runners {
		timings[i].runner = r.name
		if !r.warmUp {
			continue
		}
		if _, err := t.runOnce(ctx, r); err != nil {
			return nil, err
		}
	}
	for range rounds {
		for i, r := range t.runners {
			took, err := t.runOnce(ctx, r)
			if err != nil {
				return nil, err
			}
			timings[i].rounds = append(timings[i].rounds, took)
		}
	}
	return timings, nil
}

// runOnce times one whole process and checks, at the app, that it did all the work.
func (t *trial) runOnce(ctx context.Context, r runner) (time.Duration, error) {
	start := time.Now()
	if err := r.command.run(ctx); err != nil {
		return 0, err
	}
	took := time.Since(start)

	got, err := r.takeWrites()
	if err != nil {
		return 0, fmt.Errorf("%s passed, but its writes cannot be counted: %w", r.name, err)
	}
	want := t.suite.tests * t.suite.writes
	if got != want {
		return 0, fmt.Errorf("%s passed, but the app saw %d writes, not %d", r.name, got, want)
	}
	return took, nil
}
