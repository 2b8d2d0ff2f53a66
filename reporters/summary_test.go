package reporters

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/result"
)

func TestD7_Summary(t *testing.T) {
	pass := func(tags ...string) result.Sequence { return sequence("a.json", result.Pass, 1, tags...) }
	for want, suite := range map[string]*result.Suite{
		"0 passed, 0 failed": suiteOf(),
		"3 passed (1 contract, 1 ui, 1 untagged), 1 failed (1 ui)":     suiteOf(pass("ui"), pass(), pass("contract"), sequence("b.json", result.Fail, 1, "ui")),
		"2 passed (2 ui, 1 smoke), 0 failed":                           suiteOf(pass("smoke", "ui"), pass("ui")),
		"0 passed, 0 failed, 1 not run":                                suiteOf(result.Sequence{Verdict: result.Skip, Quarantined: true}),
		"0 passed, 0 failed, 1 quarantined (1 untagged)":               suiteOf(result.Sequence{Verdict: result.Pass, Quarantined: true}),
		"0 passed, 0 failed, 1 flaky (1 untagged)":                     suiteOf(result.Sequence{Verdict: result.Pass, Flaky: true}),
		"0 passed, 1 failed (1 untagged); of the failed, 1 flaky":      suiteOf(result.Sequence{Verdict: result.Fail, Flaky: true}),
		"0 passed, 0 failed; shard 2/3; interrupted: the time ran out": {Shard: &result.Shard{Index: 2, Count: 3}, Interrupted: "the time ran out"},
	} {
		assert.Equal(t, want, Summary(suite))
	}
}

func TestRecapBoundsALongList(t *testing.T) {
	suite := many(25, "")
	for i := range suite.Sequences {
		suite.Sequences[i].Verdict, suite.Sequences[i].Reason = result.Skip, "an earlier one failed"
	}
	assert.Regexp(t, `^not run \(an earlier one failed\): f0/s0, .*, f19/s19 and 5 more\n$`, Recap(suite))
}
