package selection

import (
	"os"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/selection/fingerprint"
	"github.com/seqtest/seqtest/internal/share"
	"github.com/seqtest/seqtest/result"
)

// Patterns are those of -run and -skip, which leave tests out of a shard after the split.
type Patterns struct{ Run, Skip string }

// Fingerprints says what a shard is run with. It returns nil for any other selection.
func (s *Selection) Fingerprints() []result.Fingerprint {
	switch {
	case s.Shard == nil:
		return nil
	case s.inGo:
		return s.goFingerprints()
	}
	set := fingerprint.Set{}
	set.AddSequences(s.Engine, s.Tree, s.whole)
	set.AddSettings(s.Engine)
	set.AddText("the filter -run", belowTop(s.Patterns.Run))
	set.AddText("the filter -skip", belowTop(s.Patterns.Skip))
	all := []result.Fingerprint{set.Sum("sequences")}
	if s.Engine.Options().Shared != nil {
		all = append(all, s.ofTestFiles())
	}
	return all
}

// ofTestFiles is for any call under go test. They hold its options and its steps in Go, and say which other tests there are.
func (s *Selection) ofTestFiles() result.Fingerprint {
	return s.once("test files", fingerprint.Set.AddTestFiles)
}

// belowTop returns "" for a pattern that only chooses top-level tests, and so no sequences.
func belowTop(pattern string) string {
	if !strings.Contains(pattern, "/") {
		return ""
	}
	return pattern
}

// goFingerprints has those for the package apart from that for the folder of sequences, since
// a shard may not come to every call, and each call has options of its own.
func (s *Selection) goFingerprints() []result.Fingerprint {
	c := s.Config
	ofPackage := s.once("Go tests", func(set fingerprint.Set) {
		set.AddTestData(c.UpdateSnapshots)
		set.AddText("the filter -run", s.Patterns.Run)
		set.AddText("the filter -skip", s.Patterns.Skip)
		for key, values := range map[string][]string{"folders": c.Folders, "tags": c.Tags, "excludeTags": c.ExcludeTags} {
			if c.Source(key) == config.FromVariable {
				set.AddText(`the filter "`+key+`"`, strings.Join(values, ","))
			}
		}
	})
	of := "Go tests with " + fingerprint.NameIn(".", c.Dir)
	if _, err := os.Stat(c.OpenAPI); err == nil { // and not an address, which may hold a secret
		of += " and " + fingerprint.NameIn(".", c.OpenAPI)
	}
	for _, def := range s.Engine.Options().Steps { // they decide how the sequences are read
		of += ", step " + def.Tool
	}
	ofFolder := s.once(of, func(set fingerprint.Set) {
		set.AddSequences(s.Engine, s.Tree, s.Tree.Sequences)
		set.AddSettings(s.Engine)
	})
	return []result.Fingerprint{s.ofTestFiles(), ofPackage, ofFolder}
}

// once takes a fingerprint for all the Go tests of the process.
func (s *Selection) once(of string, fill func(fingerprint.Set)) result.Fingerprint {
	type key struct{ of string }
	type taken struct {
		sync.Once
		result.Fingerprint
	}
	kept := share.Kept[taken](s.Engine.Options().Shared, key{of})
	kept.Do(func() {
		set := fingerprint.Set{}
		fill(set)
		kept.Fingerprint = set.Sum(of)
	})
	return kept.Fingerprint
}
