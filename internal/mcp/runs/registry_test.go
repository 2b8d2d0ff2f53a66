package runs

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestBGR6_R8_ResultsExpire(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	const passes = `assert "left": 1, "operator": "exists"`
	env.Write(t, "x.json", runtest.File("x", "", passes, passes))
	tree, seq := env.Load(t, "x")
	g := NewRegistry(&Parity{Engine: env.Engine, Session: env.Engine.NewSession(true), Passwords: func() map[string]string { return nil }, EnvNames: func() []string { return nil }}, func() int { return 0 })
	var seconds atomic.Int64
	g.now = func() time.Time { return time.Unix(seconds.Load(), 0) }

	paused := g.Start(Spec{Tree: tree, Sequence: seq, Options: runner.RunOptions{StepTo: 1}})
	require.Equal(t, Paused, paused.Wait(t.Context()).Status)
	var ids []string
	for range 52 {
		seconds.Add(1)
		run := g.Start(Spec{Tree: tree, Sequence: seq})
		require.Equal(t, Completed, run.Wait(t.Context()).Status)
		ids = append(ids, run.ID)
	}
	_, err := g.Get(ids[1])
	assert.Equal(t, "REPLAY_RUN_NOT_FOUND", fault.CodeOf(err))
	assert.Len(t, g.All(), 51)
	seconds.Add(30 * 60)
	assert.Len(t, g.All(), 2)
	seconds.Add(1)
	assert.Equal(t, []*Run{paused}, g.All(), "a run that has not ended never expires")

	g.Close()
	assert.Equal(t, Cancelled, paused.State().Status)
}
