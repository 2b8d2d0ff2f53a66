package reporters

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// checkFingerprints names each shard that ran with other files or filters than the latest one did.
// A shard with no fingerprint, as earlier releases wrote, agrees with any.
func checkFingerprints(parts []part) error {
	latestFirst := slices.Clone(parts)
	slices.SortStableFunc(latestFirst, func(a, b part) int { return b.StartedAt.Compare(a.StartedAt) })
	type taken struct {
		by part
		result.Fingerprint
	}
	latest := map[string]taken{}
	var errs []error
	for _, p := range latestFirst {
		var than *part
		var found []string
		for _, own := range p.Fingerprints {
			other, known := latest[own.Of]
			if !known {
				latest[own.Of] = taken{p, own}
			} else if own.Digest != other.Digest && (than == nil || than.Suite == other.by.Suite) {
				than = &other.by
				for _, difference := range differences(own, other.Fingerprint) {
					if !slices.Contains(found, difference) { // two fingerprints may hold one file
						found = append(found, difference)
					}
				}
			}
		}
		if than != nil {
			errs = append(errs, staleShard(p, *than, found))
		}
	}
	return errors.Join(errs...)
}

func staleShard(p, than part, differences []string) error {
	const most = 10
	listed := ""
	if len(differences) > 0 {
		listed = ": " + wording.List(differences, most)
	}
	return fmt.Errorf("%s (%s) ran with other files or filters than %s (%s)%s; run every shard on the same checkout, with the same filters",
		p.file, describeShard(p.Shard), than.file, describeShard(than.Shard), listed)
}

// differences may find none, since the mark of a part is short.
func differences(own, other result.Fingerprint) (found []string) {
	all := map[string]string{}
	maps.Copy(all, own.Parts)
	maps.Copy(all, other.Parts)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch mine, theirs := own.Parts[name], other.Parts[name]; {
		case mine == theirs:
		case mine == "":
			found = append(found, "it lacked "+oneLine(name))
		case theirs == "":
			found = append(found, "only it had "+oneLine(name))
		default:
			found = append(found, oneLine(name)+" differs")
		}
	}
	return found
}
