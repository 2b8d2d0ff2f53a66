package runner_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// runFaked runs a case on a fake clock, with the default time limits. Its step hang never ends by itself.
func runFaked(t *testing.T, header string, o runner.RunOptions, steps ...string) (out *result.Sequence, took time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		hang := step.Define("hang", "", "", func(ctx context.Context, _ step.Host, _ struct{}) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})
		engine, err := runner.New(runner.Options{Steps: []step.Def{hang}, StateDir: t.TempDir()})
		require.NoError(t, err)
		defer engine.Close()
		parse := func(name, header string, steps ...string) *suite.Sequence {
			doc, err := jsonv.Parse(runtest.File(name, header, steps...))
			require.NoError(t, err)
			return suite.Parse(name+".json", doc, engine.Table())
		}
		tree := new(suite.Suite).With(parse("main", header, steps...), parse("slow", "", `wait "ms": 40000`), parse("long", "", `wait "ms": 300000`))
		seq, err := tree.Find("main")
		require.NoError(t, err)
		began := time.Now()
		out = engine.NewSession(false).Run(t.Context(), tree, seq, o)
		took = time.Since(began)
	})
	return out, took
}

// R4
func TestEachLimitEndsAtItsDefault(t *testing.T) {
	out, took := runFaked(t, teardown(`hang`, `hang`, `hang`), runner.RunOptions{}, `hang`)
	assert.Contains(t, out.Error, "the step timeout of 30s ran out")
	assert.Contains(t, out.TeardownErrors[2], "the teardown timeout of 1m0s ran out")
	assert.Equal(t, 90*time.Second, took)
}

func TestWaitsAndFlowAreSparedTheStepTimeout(t *testing.T) {
	out, took := runFaked(t, "", runner.RunOptions{}, `wait "ms": 40000`, `forEach "in": [1], "as": "x", "do": "slow"`)
	assert.Equal(t, result.Pass, out.Verdict, out.Error)
	assert.Equal(t, 80*time.Second, took)
	assert.Equal(t, result.Millis(80000), out.WaitingMs)
}

// N1
func TestNestingNeverExtendsTheTotal(t *testing.T) {
	out, took := runFaked(t, "", runner.RunOptions{TotalTimeout: time.Minute}, `replay run "name": "long", "totalTimeout": 999999`)
	assert.Equal(t, result.Fail, out.Verdict)
	assert.Equal(t, 1, out.FailedStep)
	assert.Contains(t, out.Error, "the total timeout of 1m0s")
	assert.Equal(t, time.Minute, took)
}

// R7
func TestAPauseStopsTheClock(t *testing.T) {
	o := runner.RunOptions{StepTo: 1, Pause: func(context.Context, step.Pause) (step.Resume, error) {
		time.Sleep(time.Hour)
		return step.Resume{}, nil
	}}
	out, took := runFaked(t, "", o, `wait "ms": 200000`, `wait "ms": 200000`)
	assert.Equal(t, 2, out.FailedStep)
	assert.Contains(t, out.Error, "the total timeout of 5m0s")
	assert.Equal(t, time.Hour+5*time.Minute, took)
}
