package main

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// A timing is how long one runner took in each round.
type timing struct {
	runner string
	rounds []time.Duration
}

func (t timing) median() time.Duration {
	sorted := slices.Sorted(slices.Values(t.rounds))
	n := len(sorted)
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

// String gives the median and the range.
func (t timing) String() string {
	return fmt.Sprintf("%-11s %7.3f s  (%.3f to %.3f)",
		t.runner, t.median().Seconds(), slices.Min(t.rounds).Seconds(), slices.Max(t.rounds).Seconds())
}

// speedup is how many times as fast ours is as theirs.
func speedup(ours, theirs timing) float64 {
	return float64(theirs.median()) / float64(ours.median())
}

// report prints a workload's timings, and says whether the first of ours meets its target.
func report(out io.Writer, w workload, playwright timing, ours []timing) (met bool) {
	fmt.Fprintf(out, "%s\n  %v\n", w.name, playwright)
	for i, t := range ours {
		fmt.Fprintf(out, "  %v  %.2fx", t, speedup(t, playwright))
		if i == 0 && w.target > 0 {
			fmt.Fprintf(out, ", target %gx", w.target)
		}
		fmt.Fprintln(out)
	}
	return speedup(ours[0], playwright) >= w.target
}
