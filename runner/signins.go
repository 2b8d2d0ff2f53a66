package runner

import (
	"context"
	"sync"

	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
)

// A signIn is what one run of an auth sequence left. It does not change once it is shared.
type signIn struct {
	outcome   *result.Sequence
	cause     error // of its failure
	excused   []excused
	baseURL   string
	storage   *storage.SignIn
	jar       *storage.ReplayJar
	variables jsonv.Value
	origins   map[string]string // where each variable was set
	secrets   *secret.Masker
	private   bool // it failed for a reason of its first user's, which says nothing about the others
}

// A signIns holds what each auth sequence left, for the runs of one suite.
type signIns struct {
	mu    sync.Mutex
	slots map[string]*signInSlot
}

type signInSlot struct {
	turn    chan struct{} // guards the rest, and is held while the sequence runs
	left    *signIn
	attempt int
}

// get returns the sign-in under key, calling run if there is none.
// One that failed is tried again for the first user that is itself being retried.
func (s *signIns) get(ctx context.Context, key string, attempt int, run func() *signIn) (*signIn, error) {
	slot := s.slot(key)
	select {
	case slot.turn <- struct{}{}:
		defer func() { <-slot.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if slot.left != nil && (slot.left.outcome.Verdict == result.Pass || attempt <= slot.attempt) {
		return slot.left, nil
	}
	in := run()
	if !in.private {
		slot.left, slot.attempt = in, attempt
	}
	return in, nil
}

func (s *signIns) slot(key string) *signInSlot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots == nil {
		s.slots = map[string]*signInSlot{}
	}
	if s.slots[key] == nil {
		s.slots[key] = &signInSlot{turn: make(chan struct{}, 1)}
	}
	return s.slots[key]
}
