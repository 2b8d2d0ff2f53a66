package suite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
)

// Shard splits selected into count parts of about equal duration and returns
// part index, which runs from 1 to count, in the order given. A part may be
// empty. Durations are keyed by path, or PATH/CASE; a sequence without one gets the median.
//
// All shards of one split have the same digest, on any machine. Shards whose
// digests differ may overlap or leave sequences out.
func Shard(selected []*Sequence, index, count int, durations map[string]time.Duration) (part []*Sequence, digest string) {
	if count < 1 {
		return nil, ""
	}
	weight := weights(selected, durations)
	longestFirst := slices.SortedFunc(slices.Values(selected), func(a, b *Sequence) int {
		return cmp.Or(cmp.Compare(weight[b], weight[a]), inPathOrder(a, b))
	})
	loads := make([]time.Duration, min(count, len(selected)))
	shard := map[*Sequence]int{}
	for _, seq := range longestFirst {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += weight[seq]
		shard[seq] = lightest + 1
	}
	for _, seq := range selected {
		if shard[seq] == index {
			part = append(part, seq)
		}
	}
	split := fmt.Appendf(nil, "%d\n", count)
	for _, seq := range slices.SortedFunc(slices.Values(selected), inPathOrder) {
		split = fmt.Appendf(split, "%d %q\n", shard[seq], seq.label())
	}
	sum := sha256.Sum256(split)
	return part, fmt.Sprintf("%x", sum[:8])
}

// weights gives every sequence some weight, or those with none would all land in one shard.
func weights(selected []*Sequence, durations map[string]time.Duration) map[*Sequence]time.Duration {
	var known []time.Duration
	for _, seq := range selected {
		if d, ok := durations[seq.id()]; ok {
			known = append(known, d)
		}
	}
	var median time.Duration
	if slices.Sort(known); len(known) > 0 {
		median = known[len(known)/2]
	}
	weight := map[*Sequence]time.Duration{}
	for _, seq := range selected {
		d, ok := durations[seq.id()]
		if !ok {
			d = median
		}
		weight[seq] = max(d, time.Millisecond)
	}
	return weight
}
