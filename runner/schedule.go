package runner

import (
	"context"
	"slices"
	"sync"

	"github.com/seqtest/seqtest/suite"
)

// lockAll is the lock of a sequence that runs alone.
const lockAll = "*"

// A ticket is a job in the queue, with what it may not share.
type ticket struct {
	*job
	locks    []string
	profiles []string
}

func (s *suiteRun) newTicket(ctx context.Context, index int, seq *suite.Sequence) ticket {
	program := s.plans.Program(seq)
	t := ticket{job: &job{suite: s, ctx: ctx, index: index, program: program, options: s.options.Run}}
	if !program.Runs() {
		return t
	}
	t.locks = slices.Clone(program.Locks)
	t.profiles = program.Profiles
	for _, profile := range t.profiles {
		t.locks = append(t.locks, "profile\x00"+profile)
	}
	return t
}

// A queue hands out jobs in order, passing over those whose locks are held.
type queue struct {
	mu      sync.Mutex
	freed   *sync.Cond
	waiting []ticket
	held    map[string]bool
	running int
}

func (q *queue) take() (ticket, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 {
		i := slices.IndexFunc(q.waiting, func(j ticket) bool {
			return !q.held[lockAll] && !slices.ContainsFunc(j.locks, func(lock string) bool {
				return q.held[lock] || lock == lockAll && q.running > 0
			})
		})
		if i < 0 {
			q.freed.Wait()
			continue
		}
		j := q.waiting[i]
		copy(q.waiting[1:], q.waiting[:i])
		q.waiting = q.waiting[1:]
		q.running++
		for _, lock := range j.locks {
			q.held[lock] = true
		}
		return j, true
	}
	return ticket{}, false
}

func (q *queue) finish(j ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running--
	for _, lock := range j.locks {
		delete(q.held, lock)
	}
	q.freed.Signal()
}

// schedule runs every sequence, and returns when the last has ended. Waiting
// for a lock or a profile takes up neither a worker nor a sequence's time.
func (s *suiteRun) schedule(ctx context.Context, selected []*suite.Sequence) {
	q := &queue{held: map[string]bool{}}
	q.freed = sync.NewCond(&q.mu)
	for i, seq := range selected {
		q.waiting = append(q.waiting, s.newTicket(ctx, i, seq))
	}
	slots, stop := newSlots(s.settings.Parallel)
	defer stop()
	var workers sync.WaitGroup
	for {
		slots <- struct{}{}
		j, ok := q.take()
		if !ok {
			break
		}
		workers.Go(func() {
			defer func() { <-slots }()
			defer q.finish(j)
			release, err := s.holdProfiles(ctx, j, slots)
			defer release()
			j.notReady = err
			s.runOne(j.job)
		})
	}
	<-slots
	workers.Wait()
}

// holdProfiles keeps other processes from a job's profiles, and lends out its slot while it waits for them.
func (s *suiteRun) holdProfiles(ctx context.Context, j ticket, slots chan struct{}) (release func(), err error) {
	var releases []func()
	release = func() {
		for _, each := range releases {
			each()
		}
	}
	if len(j.profiles) > 0 && cap(slots) > 1 {
		<-slots
		defer func() { slots <- struct{}{} }()
	}
	for _, name := range j.profiles {
		each, err := s.engine.pool.HoldProfile(ctx, name)
		if err != nil {
			return release, err
		}
		releases = append(releases, each)
	}
	return release, nil
}
