package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/suite"
)

// Mapping checks and returns the mapping of recorded references to live ones, normalised.
func (p *Program) Mapping(given map[string]string) (map[string]string, error) {
	mapping := map[string]string{}
	if len(given) == 0 {
		return mapping, nil
	}
	used := slices.Clone(p.Connections)
	if recorded := suite.NormalizeReference(p.Sequence.RecordedConnection); recorded != "" && !slices.Contains(used, recorded) {
		used = append(used, recorded)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		from, to := suite.NormalizeReference(key), suite.NormalizeReference(given[key])
		if !slices.Contains(used, from) {
			return nil, fmt.Errorf("connections maps %q, which the sequence does not use; %s", key, wording.Choices("it uses", used))
		}
		if to == "" {
			return nil, fmt.Errorf("connections maps %q to no name", key)
		}
		mapping[from] = to
	}
	for _, s := range p.Reached {
		for _, c := range s.Sequence.Connections {
			if to := mapping[c.Reference]; c.Profile != "" && to != "" && to != c.Reference {
				return nil, fmt.Errorf("connections may not rebind %q: its profile %q is an identity", c.Reference, c.Profile)
			}
		}
	}
	taken := map[string]string{}
	for _, from := range used {
		to := from
		if mapping[from] != "" {
			to = mapping[from]
		}
		if other := taken[to]; other != "" {
			return nil, fmt.Errorf("connections would put %q and %q on the one browser %q, where they could not test each other", other, from, to)
		}
		taken[to] = from
	}
	return mapping, nil
}
