package browser

import (
	"context"
	"sync"
)

// A state guards fields that events change and callers wait on.
type state struct {
	mu      sync.Mutex
	changed chan struct{} // closed at the next update, if anyone waits
}

// update changes the fields and wakes whoever waits.
func (s *state) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// until waits for holds, which is called under the lock, or for ctx or the owner's life to end.
func (s *state) until(ctx, life context.Context, holds func() bool) error {
	for {
		s.mu.Lock()
		if holds() {
			s.mu.Unlock()
			return nil
		}
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		changed := s.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-life.Done():
			return context.Cause(life)
		}
	}
}
