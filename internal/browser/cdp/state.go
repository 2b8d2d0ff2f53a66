package cdp

import (
	"context"
	"slices"
	"sync"
)

// A State guards fields that events change and callers wait on.
type State struct {
	sync.Mutex               // for reading; a change goes through Update
	changed    chan struct{} // closed at the next update, if anyone waits
}

// Update changes the fields and wakes whoever waits.
func (s *State) Update(change func()) {
	s.Lock()
	defer s.Unlock()
	change()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Wake has whoever waits look again, for a condition that depends on more than the fields.
func (s *State) Wake() { s.Update(func() {}) }

// Until waits for holds, which is called under the lock, or for ctx or the owner's life to end.
func (s *State) Until(ctx, life context.Context, holds func() bool) error {
	for {
		s.Lock()
		if holds() {
			s.Unlock()
			return nil
		}
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		changed := s.changed
		s.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-life.Done():
			return context.Cause(life)
		}
	}
}

// KeepLatest appends to a log of events, of which it keeps at least the latest limit.
func KeepLatest[T any](list []T, item T, limit int) []T {
	if len(list) >= 2*limit {
		list = slices.Delete(list, 0, limit)
	}
	return append(list, item)
}
