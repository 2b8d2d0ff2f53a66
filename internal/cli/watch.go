package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/cli/watch"
	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// watch runs the selection, and then what each saved file affects, until it is interrupted.
// Its reports and its exit code are for the latest run of every selected sequence.
func (r *runCommand) watch(choose func() (*selection.Selection, error), all *selection.Selection, webServer *app.Command) error {
	ctx, c := r.cmd.Context(), all.Config
	watcher, err := watch.New(c.Dir, c.JUnit, c.Results, c.HTML, c.Artifacts)
	if err != nil {
		return err
	}
	defer watcher.Close()
	if all, err = choose(); err != nil { // again, now that no save can be missed
		return err
	}
	latest, part := &result.Suite{}, *all
	for {
		if len(part.Sequences) > 0 {
			webServer.Retry()
			outcome, reporter, err := r.runSelection(&part, webServer)
			if err != nil {
				return err
			}
			latest = updated(latest, outcome, all.Sequences)
			if err := r.reports(all).Write(latest); err != nil {
				warnf(r.cmd, "%v", err)
			}
			if err := reporter.Finish(outcome); err != nil {
				return err
			}
			if ctx.Err() == nil && !r.output.isJSON() {
				_, _ = fmt.Fprintf(r.cmd.OutOrStdout(), "\nwatching %s; Ctrl-C stops\n", c.Dir)
			}
		}
		saved, err := watcher.Next(ctx, time.Now())
		if ctx.Err() != nil {
			latest = updated(latest, &result.Suite{Interrupted: latest.Interrupted}, all.Sequences)
			return exitCode(latest.ExitCode())
		} else if err != nil {
			return fmt.Errorf("watch %s: %w", c.Dir, err)
		}
		next, err := choose()
		if err != nil {
			warnf(r.cmd, "%s", explain(err))
			part.Sequences = nil
			continue
		}
		part = *next
		part.Keep(func(seq *suite.Sequence) bool { return saved.Affect(seq, next.Tree, all.Tree) })
		all = next
	}
}

// updated returns outcome, with the earlier outcomes of the selected sequences that it lacks.
func updated(earlier, outcome *result.Suite, selected []*suite.Sequence) *result.Suite {
	whole := *outcome
	whole.Sequences = nil
	known := slices.Concat(outcome.Sequences, earlier.Sequences)
	for _, seq := range selected {
		if i := slices.IndexFunc(known, func(s result.Sequence) bool { return s.Path == seq.Path && s.Case == seq.Case.Name }); i >= 0 {
			whole.Sequences = append(whole.Sequences, known[i])
		}
	}
	whole.OpenAPI = coverage.Of(whole.Sequences)
	return &whole
}
