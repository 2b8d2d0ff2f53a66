package reporters

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/result"
)

func TestSU4_Merge(t *testing.T) {
	t.Chdir(t.TempDir())
	shard := func(index, count int, selection string) *result.Shard {
		return &result.Shard{Index: index, Count: count, Selection: selection}
	}
	a, b, c := sequence("a.json", result.Pass, 1), sequence("b.json", result.Fail, 1), sequence("c.json", result.Pass, 1)
	for file, suite := range map[string]*result.Suite{
		"1":       {Sequences: []result.Sequence{a, c}, Shard: shard(1, 3, "x"), DurationMs: 40, StartedAt: noon().Add(time.Minute)},
		"2":       {Sequences: []result.Sequence{b}, Shard: shard(2, 3, "x"), DurationMs: 70, StartedAt: noon(), Interrupted: "signal"},
		"3":       {Shard: shard(3, 3, "x")},
		"foreign": {Shard: shard(3, 3, "y")},
		"huge":    {Shard: shard(1, 1e9, "x")},
		"empty":   {Shard: shard(1, 1, "x")},
		"whole":   suiteOf(a),
		"other":   suiteOf(b),
	} {
		require.NoError(t, Files{Results: file}.Write(suite))
	}

	merged, err := Merge("3", "2", "1")
	require.NoError(t, err)
	want := &result.Suite{Sequences: []result.Sequence{a, b, c}, DurationMs: 70, StartedAt: noon(), Interrupted: "signal (2)"}
	assert.Equal(t, render(t, WriteResults, want), render(t, WriteResults, merged))

	merged, err = Merge("whole", "other")
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, Replay(NewText(&out, TextOptions{}), merged))
	assert.Contains(t, out.String(), "1 passed (1 untagged), 1 failed (1 untagged)\nFAIL\n")

	for files, want := range map[string]string{
		"":            "there are no results files",
		"1 3":         "shard 2/3 is missing",
		"2":           "shards 1/3, 3/3 are missing",
		"huge":        "and 999999979 more are missing",
		"1 2 3 2":     "shard 2/3 is given twice, in 2 and 2",
		"1 2 foreign": "1 and foreign are shards of different splits",
		"1 empty":     "empty is shard 1/1, but 1 is shard 1/3",
		"1 2 3 whole": "whole is not a shard, but 1 is shard 1/3",
		"whole whole": `sequence "a.json" is given twice`,
		"empty":       "hold no sequences",
		"1 gone":      "results file gone: ",
	} {
		_, err := Merge(strings.Fields(files)...)
		assert.ErrorContains(t, err, want, files)
	}
}
