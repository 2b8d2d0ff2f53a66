package selection

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
	"github.com/seqtest/seqtest/tags"
)

// OfGoTest returns the selection of one test that is written in Go, or says why it is left out.
func OfGoTest(engine *runner.Engine, tree *suite.Suite, test *suite.Sequence) (s *Selection, leftOut string, err error) {
	c := engine.Options().Settings
	s = &Selection{Config: c, Engine: engine, Tree: tree, Sequences: []*suite.Sequence{test}, inGo: true}
	if c.Shard.Count > 0 {
		s.Shard = &result.Shard{Index: c.Shard.Index, Count: c.Shard.Count, Selection: "go-tests"}
	}
	filter := c.Filter()
	if len(filter.Tags) > 0 && c.Source("tags") == config.FromOptions {
		return nil, "", errors.New("Options.Tags selects files; to give a test written in Go its tags, set Sequence.Tags")
	}
	if len(filter.Folders) > 0 && c.Source("folders") == config.FromVariable {
		return s, "SEQTEST_FOLDER is set, and a test written in Go is in no folder", nil
	}
	wanted, err := tags.Normalize(filter.Tags)
	if err != nil {
		return nil, "", fmt.Errorf("tags to select: %w", err)
	}
	unwanted, err := tags.Normalize(filter.ExcludeTags)
	if err != nil {
		return nil, "", fmt.Errorf("tags to exclude: %w", err)
	}
	switch {
	case s.Shard != nil && shardOf(test.Path, s.Shard.Count) != s.Shard.Index:
		return s, fmt.Sprintf("it is in shard %d/%d", shardOf(test.Path, s.Shard.Count), s.Shard.Count), nil
	case len(test.Errors) > 0: // its tags may be what is wrong
	case len(wanted) > 0 && !tags.AnyOf(test.Tags, wanted):
		return s, fmt.Sprintf("it has none of the tags %q", wanted), nil
	case tags.AnyOf(test.Tags, unwanted):
		return s, fmt.Sprintf("it has one of the excluded tags %q", unwanted), nil
	}
	return s, "", nil
}

// shardOf goes by the name alone, since no process knows its tests before they run. It takes
// that of the top-level test: a subtest in another shard than its parent would run in neither.
func shardOf(name string, count int) int {
	sum := sha256.Sum256([]byte(name[:strings.IndexAny(name+"/", "/ ")]))
	return int(binary.BigEndian.Uint32(sum[:])%uint32(count)) + 1 //nolint:gosec // a count of shards is small
}
