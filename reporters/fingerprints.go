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
		var stale error
		for _, own := range p.Fingerprints {
			other, known := latest[own.Of]
			if !known {
				latest[own.Of] = taken{p, own}
			} else if own.Digest != other.Digest && stale == nil {
				stale = fmt.Errorf("%s (%s) ran with other files or filters than %s (%s)%s; run every shard on the same checkout, with the same filters",
					p.file, describeShard(p.Shard), other.by.file, describeShard(other.by.Shard), differences(own, other.Fingerprint))
			}
		}
		errs = append(errs, stale)
	}
	return errors.Join(errs...)
}

// differences may find none, since the mark of a part is short.
func differences(own, other result.Fingerprint) string {
	const most = 10
	all := map[string]string{}
	maps.Copy(all, own.Parts)
	maps.Copy(all, other.Parts)
	var found []string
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
	if len(found) == 0 {
		return ""
	}
	return ": " + wording.List(found, most)
}
