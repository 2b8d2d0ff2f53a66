// Package tries paces the tries of a retry.
//
// A check that waited to the end would leave no time to try again, and one that never waited
// might always look too early. So it waits longer with each try, and fully in the last:
// a retry must not fail what passes without it.
package tries

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
)

const (
	// The pause between tries starts short, and doubles up to a limit.
	firstPause   = 10 * time.Millisecond
	longestPause = 250 * time.Millisecond

	// leastPatience is how long a check waits by itself in the first try.
	leastPatience = 250 * time.Millisecond
)

// A Series is the tries of one step.
type Series struct {
	began       time.Time
	limit, full time.Duration

	count    int
	pause    time.Duration
	last     bool // the try under way began when the time was up
	patience time.Duration
	hurried  atomic.Bool
	final    atomic.Bool
}

// Start begins the first try. full is how long a check waits outside a retry.
func Start(limit, full time.Duration) *Series {
	s := &Series{began: time.Now(), limit: limit, full: full, pause: firstPause}
	s.begin()
	return s
}

func (s *Series) begin() {
	s.count++
	s.hurried.Store(false)
	s.patience = s.full
	spent := time.Since(s.began)
	s.last = spent >= s.limit
	if !s.last {
		s.patience = min(s.full, max(leastPatience, min(spent, (s.limit-spent)/2)))
	}
}

// Next waits, and begins another try. It reports false if there is none.
func (s *Series) Next(ctx context.Context) bool {
	left := s.limit - time.Since(s.began)
	if s.last || left <= 0 && !s.hurried.Load() || browser.Sleep(ctx, min(s.pause, left)) != nil {
		return false
	}
	s.pause = min(2*s.pause, longestPause)
	s.begin()
	return true
}

// Count returns the number of the try under way, from 1.
func (s *Series) Count() int { return s.count }

// Patience is how long a check waits in the try under way, unless it says.
func (s *Series) Patience() time.Duration { return s.patience }

// Hurried notes that the try might have passed with full patience.
func (s *Series) Hurried() { s.hurried.Store(true) }

// Stop notes a failure that a later try must not hide. Any goroutine may call it, and on nil too.
func (s *Series) Stop() {
	if s != nil {
		s.final.Store(true)
	}
}

// Stopped reports whether Stop has been called.
func (s *Series) Stopped() bool { return s.final.Load() }

// String says how many tries there were, and in what time.
func (s *Series) String() string {
	return fmt.Sprintf("%d in %v", s.count, time.Since(s.began).Round(time.Millisecond))
}
