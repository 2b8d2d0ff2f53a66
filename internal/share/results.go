package share

import (
	"context"
	"sync"
)

// Results holds what some work has given, by key. The zero value is ready.
type Results[T any] struct {
	slots sync.Map
}

type slot[T any] struct {
	turn   chan struct{} // guards result
	result *T
}

// Update waits until nobody else is updating a key, and keeps what update makes of its result, which starts as nil.
func (r *Results[T]) Update(ctx context.Context, key string, update func(*T) *T) error {
	found, _ := r.slots.LoadOrStore(key, &slot[T]{turn: make(chan struct{}, 1)})
	s := found.(*slot[T])
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	s.result = update(s.result)
	return nil
}
