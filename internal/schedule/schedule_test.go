package schedule_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/schedule"
)

func one(ctx context.Context, c *schedule.Caller, work func(), locks ...string) {
	c.Run(ctx, 1, []schedule.Task{{Locks: locks, Run: func(*schedule.Worker) { work() }}})
}

func second() { time.Sleep(time.Second) }

func TestCallersTakeTurns(t *testing.T) {
	for name, c := range map[string]struct {
		locks [][]string
		takes time.Duration
	}{
		"no locks":        {[][]string{nil, nil}, time.Second},
		"different locks": {[][]string{{"a"}, {"b"}}, time.Second},
		"a shared lock":   {[][]string{{"a", "b"}, {"b", "a"}, {"b"}}, 3 * time.Second},
		"alone":           {[][]string{{"*"}, nil}, 2 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var locks schedule.Locks
				var all sync.WaitGroup
				began := time.Now()
				for _, names := range c.locks {
					all.Go(func() { one(t.Context(), locks.Caller(nil), second, names...) })
				}
				all.Wait()
				assert.Equal(t, c.takes, time.Since(began))
			})
		})
	}
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var locks schedule.Locks
		one(t.Context(), locks.Caller(nil), func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var ended error
			one(ctx, locks.Caller(nil), func() { ended = ctx.Err() }, "db")
			assert.Error(t, ended)
		}, "db")
	})
}

func TestInnerCallWaitsForOthersButNotForItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var locks schedule.Locks
		began := time.Now()
		go one(t.Context(), locks.Caller(nil), second, "mail")
		synctest.Wait()
		outer := locks.Caller(nil)
		one(t.Context(), outer, func() { one(t.Context(), locks.Caller(outer), second, "db", "mail") }, "db")
		assert.Equal(t, 2*time.Second, time.Since(began))
	})
}

func TestInnerCallsThatWantEachOthersLocksBothRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var locks schedule.Locks
		var all sync.WaitGroup
		began := time.Now()
		for held, wanted := range map[string]string{"a": "b", "b": "a"} {
			outer := locks.Caller(nil)
			all.Go(func() {
				one(t.Context(), outer, func() {
					second()
					one(t.Context(), locks.Caller(outer), second, wanted)
				}, held)
			})
		}
		all.Wait()
		assert.Equal(t, 3*time.Second, time.Since(began))
	})
}
