package library

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestMAN6_MAN7_AVersionThatWasNeverUsedCanStandIn(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	l := New(env.Engine.Table(), Roots{Project: env.Dir})
	ctx, cancel := context.WithCancel(t.Context())
	watched := make(chan error)
	go func() { watched <- l.Watch(ctx) }()
	for _, version := range []string{"first", "second"} {
		env.Write(t, "new/folder/x.json", runtest.File("x", `"description": "`+version+`"`, `wait "ms": 1`))
		require.Eventually(t, func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			good := l.root(Project).good["new/folder/x.json"]
			return good != nil && good.Description == version
		}, time.Minute, 5*time.Millisecond)
	}
	env.Write(t, "new/folder/x.json", `{"na`)
	found, err := l.Find("x", "")
	require.NoError(t, err)
	assert.Equal(t, "second", found.Sequence.Description)
	assert.Equal(t, "STALE_COPY", found.Warnings[0].Code)
	cancel()
	require.NoError(t, <-watched)
}

func TestBLD3_ARefusedDraftLeavesTheEarlierOne(t *testing.T) {
	l := New(runtest.New(t, runner.Options{}).Engine.Table(), Roots{})
	put := func(step string) error {
		doc, err := jsonv.Parse(runtest.File("x", "", step))
		require.NoError(t, err)
		_, err = l.Put(doc)
		return err
	}
	require.NoError(t, put(`wait "ms": 1`))
	assert.Equal(t, fault.UnknownTool, fault.CodeOf(put(`wiat "ms": 1`)))
	assert.Equal(t, "wait", l.Memory()[0].Steps[0].Tool)
}
