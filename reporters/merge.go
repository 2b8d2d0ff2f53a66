package reporters

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// A part is one results file of a merge.
type part struct {
	file string
	*result.Suite
}

// Merge joins results files into one suite. They must be all the shards of one
// split, each once and run with the same files, or else all unsharded; no sequence may be in two of them.
// The suite lasts as long as its longest part. Evidence that a later run has replaced is left out.
func Merge(files ...string) (*result.Suite, error) {
	if len(files) == 0 {
		return nil, errors.New("there are no results files to merge")
	}
	parts := make([]part, len(files))
	var errs []error
	for i, file := range files {
		suite, err := ReadResults(file)
		parts[i], errs = part{file, suite}, append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	if err := errors.Join(checkShards(parts), checkFingerprints(parts)); err != nil {
		return nil, err
	}
	for _, p := range parts {
		dropReplacedEvidence(p.Suite)
	}
	return join(parts)
}

func checkShards(parts []part) error {
	first := parts[0]
	fileOf := map[int]string{}
	for _, p := range parts {
		switch a, b := first.Shard, p.Shard; {
		case a == nil && b == nil:
			continue
		case a == nil || b == nil || a.Count != b.Count:
			return fmt.Errorf("%s is %s, but %s is %s", p.file, describeShard(b), first.file, describeShard(a))
		case a.Selection != b.Selection:
			return fmt.Errorf("%s and %s are shards of different splits; give every shard the same sequences, filters and --timings", first.file, p.file)
		}
		if other, ok := fileOf[p.Shard.Index]; ok {
			return fmt.Errorf("%s is given twice, in %s and %s", describeShard(p.Shard), other, p.file)
		}
		fileOf[p.Shard.Index] = p.file
	}
	if first.Shard == nil || len(fileOf) == first.Shard.Count {
		return nil
	}
	var missing []string
	for i := 1; i <= first.Shard.Count && len(missing) < maxListed; i++ {
		if _, ok := fileOf[i]; !ok {
			missing = append(missing, fmt.Sprintf("%d/%d", i, first.Shard.Count))
		}
	}
	if len(missing) == 1 {
		return fmt.Errorf("shard %s is missing", missing[0])
	}
	return fmt.Errorf("shards %s are missing", wording.ListOf(missing, first.Shard.Count-len(fileOf)))
}

func describeShard(s *result.Shard) string {
	if s == nil {
		return "not a shard"
	}
	return fmt.Sprintf("shard %d/%d", s.Index, s.Count)
}

func join(parts []part) (*result.Suite, error) {
	var all result.Suite
	var interruptions []string
	fileOf := map[string]string{}
	for _, p := range parts {
		for i := range p.Sequences {
			path := pathOf(&p.Sequences[i])
			if other, ok := fileOf[path]; ok {
				return nil, fmt.Errorf("sequence %q is given twice, in %s and %s", path, other, p.file)
			}
			fileOf[path] = p.file
		}
		all.Sequences = append(all.Sequences, p.Sequences...)
		all.OpenAPI = coverage.Merge(all.OpenAPI, p.OpenAPI)
		all.DurationMs = max(all.DurationMs, p.DurationMs)
		if all.StartedAt.IsZero() || !p.StartedAt.IsZero() && p.StartedAt.Before(all.StartedAt) {
			all.StartedAt = p.StartedAt
		}
		if p.Interrupted != "" {
			interruptions = append(interruptions, fmt.Sprintf("%s (%s)", p.Interrupted, p.file))
		}
	}
	if len(all.Sequences) == 0 {
		return nil, errors.New("the results files hold no sequences")
	}
	all.Interrupted = strings.Join(interruptions, ", ")
	slices.SortFunc(all.Sequences, func(a, b result.Sequence) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Name, b.Name), strings.Compare(a.Case, b.Case))
	})
	return &all, nil
}
