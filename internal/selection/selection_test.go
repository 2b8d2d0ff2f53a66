package selection_test

import (
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

// A loader selects among four sequences by flags.
type loader func(flags map[string][]string, names ...string) (*selection.Selection, error)

func newLoader(t *testing.T) loader {
	t.Chdir(t.TempDir())
	for name, header := range map[string]string{"a": `"tags": ["ui"]`, "b": "", "shop/c": `"tags": ["ui"]`, "shop/d": ""} {
		file := runtest.File(path.Base(name), header, `assert "left": "{{var:x}}", "operator": "exists"`)
		require.NoError(t, atomicfile.Write(filepath.Join("sequences", name+".json"), []byte(file)))
	}
	return func(flags map[string][]string, names ...string) (*selection.Selection, error) {
		c, err := config.Load(config.Inputs{Flags: flags})
		require.NoError(t, err)
		engine, err := runner.New(runner.Options{Settings: c})
		require.NoError(t, err)
		t.Cleanup(engine.Close)
		return selection.Load(engine, names...)
	}
}

func (load loader) names(t *testing.T, flags map[string][]string, names ...string) (all string) {
	t.Helper()
	s, err := load(flags, names...)
	require.NoError(t, err)
	for _, seq := range s.Sequences {
		all += seq.Name
	}
	return all
}

type flags = map[string][]string

func TestFiltersAndNamesSelect(t *testing.T) {
	load := newLoader(t)
	assert.Equal(t, "abcd", load.names(t, nil))
	assert.Equal(t, "c", load.names(t, flags{"tags": {"ui"}, "folder": {"shop"}}))
	assert.Equal(t, "bd", load.names(t, nil, "b", filepath.Join("sequences", "shop", "d.json")))
	_, err := load(flags{"tags": {"none"}})
	assert.True(t, selection.IsNoMatch(err), err)
}

func TestOnlyAFlagsVariableMustBeUsed(t *testing.T) {
	load := newLoader(t)
	require.NoError(t, os.WriteFile("seqtest.json", []byte(`{"vars": {"unused": "1"}}`), 0o600))
	assert.Equal(t, "abcd", load.names(t, flags{"var": {"x=1"}}))
	_, err := load(flags{"var": {"y=1"}})
	require.ErrorContains(t, err, `no selected sequence uses the variable "y"`)
}

func TestShardsSplitTheSelectionAndSaySo(t *testing.T) {
	load := newLoader(t)
	first, second := load.names(t, flags{"shard": {"1/2"}}), load.names(t, flags{"shard": {"2/2"}})
	assert.Len(t, first, 2)
	assert.ElementsMatch(t, []byte("abcd"), []byte(first+second))
	s, err := load(flags{"shard": {"2/2"}, "var": {"x=1"}})
	require.NoError(t, err)
	outcome := s.Run(t.Context(), runner.SuiteOptions{})
	assert.Equal(t, result.ExitPass, outcome.ExitCode())
	assert.Equal(t, []int{2, 2, 2}, []int{outcome.Shard.Index, outcome.Shard.Count, len(outcome.Sequences)})
	_, err = load(flags{"shard": {"1/2"}, "timings": {"missing.json"}})
	require.ErrorContains(t, err, "timings: ")
}

func TestLastFailedKeepsTheStandingOfWhatDidNotRun(t *testing.T) {
	load := newLoader(t)
	run := func(flags flags, names ...string) {
		s, err := load(flags, names...)
		require.NoError(t, err)
		require.NoError(t, s.RememberFailures(s.Run(t.Context(), runner.SuiteOptions{})))
	}
	lastFailed := flags{"last-failed": {"true"}}
	_, err := load(lastFailed)
	require.ErrorContains(t, err, "no selected sequence failed")
	run(nil, "a", "b", "c")
	run(flags{"var": {"x=1"}}, "b", "d")
	assert.Equal(t, "ac", load.names(t, lastFailed))

	require.NoError(t, os.WriteFile(filepath.Join(".seqtest", "last-failed.json"), []byte("{"), 0o600))
	_, err = load(lastFailed)
	require.ErrorContains(t, err, "a run without --last-failed writes it anew")
	run(nil, "d")
	assert.Equal(t, "d", load.names(t, lastFailed))
}
