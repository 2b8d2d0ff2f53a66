package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/internal/step"
)

// This file chooses the timing trials of a sequence, and their lengths.

// The most trials of each kind. Of more, the first and the last are kept.
const (
	maxOfRoute = 4
	maxScripts = 6
	maxHolds   = 30
	maxSwaps   = 8
)

const (
	longestHold  = time.Second
	shortestHold = 20 * time.Millisecond
	maxSlowdown  = 4
	// usableShare is how much of the time that a limit has to spare is used up.
	usableShare = 2.0 / 3
	// findLimit is how long most steps look for an element, unless they say otherwise.
	findLimit = 5 * time.Second
)

// A candidate is a request that both plain runs made.
type candidate struct {
	*exchange
	pick   pick
	length time.Duration
}

func (e *examination) chooseDelays(first, second *recording) (delays []delay) {
	all := candidates(second, first)
	usable := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.length < shortestHold })
	if len(usable) < len(all) {
		e.out.note("%d of %d requests were not held back, since the sequence's timeouts leave no time for it", len(all)-len(usable), len(all))
	}
	held := thin(usable)
	if len(held) < len(usable) {
		e.out.note("%d of %d requests were held back: the rest are repeats, more scripts, or past the limit", len(held), len(usable))
	}
	for _, c := range held {
		delays = append(delays, delay{held: c.pick, length: c.length})
	}
	delays = append(delays, swaps(held)...)
	if !slices.ContainsFunc(second.steps, func(s *tamper.Step) bool { return s.UsesBrowser() }) {
		return delays
	}
	if times := min(first.slowdown(), second.slowdown()); times > 1 {
		return append(delays, delay{slowdown: times})
	}
	e.out.note("the processor was not slowed, since the sequence's timeouts leave no time for it")
	return delays
}

func candidates(rec, other *recording) (all []candidate) {
	for i, x := range rec.requests {
		if !canBeHeld(x.Request) || x.answered.Load() == nil && !x.IsWrite() {
			continue
		}
		p := pick{route: routeOf(x, other)}
		p.nth = count(p.route, rec.requests[:i+1])
		if count(p.route, other.requests) >= p.nth {
			all = append(all, candidate{x, p, rec.spareTime(x)})
		}
	}
	return all
}

func count(r route, requests []*exchange) (n int) {
	for _, x := range requests {
		if r.fits(x.Request) {
			n++
		}
	}
	return n
}

// routeOf has * for each segment that holds a secret, or that differs in the likest request of the other run.
func routeOf(x *exchange, other *recording) route {
	own := segments(x.URL)
	best, fewest := own, len(own)+1
	for _, y := range other.requests {
		theirs := segments(y.URL)
		if y.Method != x.Method || y.Kind != x.Kind || len(theirs) != len(own) {
			continue
		}
		shared, differing := slices.Clone(own), 0
		for i := range own {
			if own[i] != theirs[i] {
				shared[i] = "*"
				differing++
			}
		}
		if differing == 0 || differing < fewest && y.File == x.File && y.Line == x.Line {
			best, fewest = shared, differing
		}
	}
	for i, segment := range best {
		if x.Mask(segment) != segment {
			best[i] = "*"
		}
	}
	return route{x.Method, strings.Join(best, "/")}
}

// isAsset holds for a script, and for code that is fetched ahead of its use.
func (c candidate) isAsset() bool {
	return c.Kind == "Script" || slices.Contains([]string{".js", ".mjs", ".css", ".wasm"}, path.Ext(c.pick.path))
}

// thin keeps a few requests of each route, and a few scripts, each at its first load.
func thin(all []candidate) []candidate {
	var scripts, others []candidate
	byRoute := map[route][]candidate{}
	for _, c := range all {
		if !c.isAsset() {
			byRoute[c.pick.route] = append(byRoute[c.pick.route], c)
		} else if c.pick.nth == 1 {
			scripts = append(scripts, c)
		}
	}
	for _, same := range byRoute {
		others = append(others, ends(same, maxOfRoute)...)
	}
	inOrder := func(a, b candidate) int {
		return slices.Index(a.in.requests, a.exchange) - slices.Index(b.in.requests, b.exchange)
	}
	slices.SortFunc(others, inOrder)
	kept := slices.Concat(ends(others, maxHolds), ends(scripts, maxScripts))
	slices.SortFunc(kept, inOrder)
	return kept
}

func ends[T any](all []T, most int) []T {
	if len(all) <= most {
		return all
	}
	return slices.Concat(all[:most/2], all[len(all)-most/2:])
}

// swaps turns round the answers to requests that were under way together, those of one route first.
func swaps(all []candidate) (delays []delay) {
	for _, a := range all {
		for _, b := range all {
			answered := a.answeredAt()
			if b.asked.Before(answered) && answered.Before(b.answeredAt()) && a.Kind != "Document" {
				delays = append(delays, delay{held: a.pick, length: a.length, until: b.pick})
			}
		}
	}
	rank := func(d delay) int {
		if d.held.route == d.until.route {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(delays, func(a, b delay) int { return cmp.Compare(rank(a), rank(b)) })
	return delays[:min(len(delays), maxSwaps)]
}

// A limit is a timeout, and how much of it a plain run used.
type limit struct{ length, used time.Duration }

// limits returns those of the steps that were under way at some time between two.
// One that ran out, as settling may, is left out: the sequence does without it.
func (r *recording) limits(from, to time.Time) []limit {
	settings := r.run.Settings
	all := []limit{{settings.TotalTimeout, r.ended.Sub(r.outcome.StartedAt)}}
	add := func(used time.Duration, s *tamper.Step, params ...string) {
		for _, name := range params {
			all = append(all, limit{time.Duration(s.Params.Get(name).Num()) * time.Millisecond, used})
		}
	}
	for i, s := range r.steps {
		ended := r.ended
		if i+1 < len(r.steps) {
			ended = r.steps[i+1].Began
		}
		used := ended.Sub(s.Began)
		add(0, s, "stepTimeout", "totalTimeout") // of the steps that it runs
		if last := r.endOf(i); !last.Before(from) && !s.Began.After(to) && !s.Is(step.Sleeps) {
			add(last.Sub(s.Began), s, "timeoutMs", "timeout")
		}
		if ended.Before(from) || s.Began.After(to) || s.Is(step.Sleeps) {
			continue
		}
		add(used, s, "settleTimeout")
		all = append(all, limit{settings.StepTimeout, used}, limit{findLimit, used})
		if !s.Is(step.Observes) {
			all = append(all, limit{settings.SettleTimeout, used})
		}
	}
	if len(r.steps) == 0 || from.Before(r.steps[0].Began) { // the first page
		all = append(all, limit{min(settings.SettleTimeout, settings.StepTimeout), 0})
	}
	return slices.DeleteFunc(all, func(l limit) bool { return l.length <= l.used })
}

// endOf returns when a step ended, with the steps that it ran, as a retry does.
func (r *recording) endOf(i int) time.Time {
	for _, next := range r.steps[i+1:] {
		if next.Depth <= r.steps[i].Depth {
			return next.Began
		}
	}
	return r.ended
}

// spareTime returns how long a request can be held back with no limit running out for it.
func (r *recording) spareTime(x *exchange) time.Duration {
	spare := longestHold
	for _, l := range r.limits(x.By.Began, x.answeredAt().Add(longestHold)) {
		spare = min(spare, time.Duration(float64(l.length-l.used)*usableShare))
	}
	return spare.Truncate(10 * time.Millisecond)
}

// slowdown returns how many times as long every step can take with no limit running out.
func (r *recording) slowdown() int {
	times := maxSlowdown
	for _, l := range r.limits(time.Time{}, r.ended) {
		times = min(times, int(float64(l.length)/float64(max(l.used, time.Millisecond))*usableShare))
	}
	return times
}
