package seqtest

import (
	"fmt"
	"slices"
	"sync"
	"testing"
)

// testCalls is what is known of the calls of Test that one test has made.
type testCalls struct {
	mu     sync.Mutex
	made   []Sequence
	failed bool // one of them has, which explains why the test has
	last   []func()
}

// callsByTest holds the *testCalls of each running test.
var callsByTest sync.Map

func callsOf(t *testing.T) *testCalls {
	calls, known := callsByTest.LoadOrStore(t, &testCalls{})
	if !known {
		t.Cleanup(func() {
			callsByTest.Delete(t)
			calls.(*testCalls).end()
		})
	}
	return calls.(*testCalls)
}

// add returns the name by which reports know a call. It refuses one that a skip of an earlier call could hide.
func (c *testCalls) add(t *testing.T, seq Sequence) string {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, earlier := range c.made {
		if earlier.Quarantine != "" || !slices.Equal(earlier.Tags, seq.Tags) {
			t.Fatal("seqtest: an earlier call of Test is quarantined or has other tags, so a skip of it would hide this one; " +
				"put each in a subtest, with t.Run")
		}
	}
	c.made = append(c.made, seq)
	if len(c.made) == 1 {
		return t.Name()
	}
	return fmt.Sprintf("%s (%d)", t.Name(), len(c.made))
}

// any reports whether the test has made a call.
func (c *testCalls) any() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.made) > 0
}

// note takes in whether a call has failed, and reports whether any has.
func (c *testCalls) note(failed bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failed = c.failed || failed
	return c.failed
}

// atEnd has f called after the clean-ups of all the calls.
func (c *testCalls) atEnd(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last = append(c.last, f)
}

func (c *testCalls) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.last {
		f()
	}
}
