package selection

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// Run runs the selection against app, which it starts when the first sequence needs it.
// The options are usually the config's SuiteOptions, with an observer.
func (s *Selection) Run(ctx context.Context, app *App, o runner.SuiteOptions) *result.Suite {
	around, told := o.Around, &firstTelling{in: map[string]string{}}
	o.Around = func(seq *suite.Sequence, run func(runner.Prepare) *result.Sequence) *result.Sequence {
		whole := func(prepare runner.Prepare) *result.Sequence {
			outcome := run(func(o *runner.RunOptions) (done func(), err error) {
				if s.Engine.NeedsBrowser(s.Tree, seq) {
					s.Engine.Browsers().Warm()
				}
				if err := app.Start(ctx); err != nil {
					return nil, err
				}
				if prepare != nil {
					done, err = prepare(o)
				}
				app.watch(o)
				return done, err
			})
			app.blame(ctx, outcome)
			told.shorten(outcome, s.Engine.Browsers().StartError(), "the browser did not start")
			told.shorten(outcome, app.startError(), "the webServer did not start")
			return outcome
		}
		if around == nil {
			return whole(nil)
		}
		return around(seq, whole)
	}
	outcome := s.Engine.RunSuite(ctx, s.Tree, s.Sequences, o)
	outcome.Shard = s.Shard
	return outcome
}

// A firstTelling lets one sequence give the whole of a cause that fails many.
type firstTelling struct {
	mu sync.Mutex
	in map[string]string // the path of that sequence, by the cause's short form
}

func (t *firstTelling) shorten(outcome *result.Sequence, cause error, short string) {
	if cause == nil || outcome.Verdict != result.Error {
		return
	}
	const telling = 40 // bytes, which no clipping reaches
	start, _, _ := strings.Cut(cause.Error(), "\n")
	if !strings.Contains(outcome.Error, start[:min(len(start), telling)]) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	first := t.in[short]
	t.in[short], outcome.Attempts = cmp.Or(first, outcome.Path), nil
	if first != "" {
		outcome.Failure.Message, outcome.Failure.Details = fmt.Sprintf("%s; the failure of %s says why", short, first), nil
		outcome.Error = outcome.Failure.String()
	}
}
