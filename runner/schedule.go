package runner

import (
	"context"
	"slices"
	"sync"

	"github.com/seqtest/seqtest/suite"
)

// lockAll is the lock of a sequence that runs alone.
const lockAll = "*"

func (s *suiteRun) newJob(ctx context.Context, index int, seq *suite.Sequence) *job {
	j := &job{suite: s, ctx: ctx, index: index, program: s.plans.Program(seq), options: s.options.Run}
	if !j.program.Runs() {
		return j
	}
	j.locks = slices.Clone(j.program.Locks)
	for _, profile := range j.program.Profiles {
		j.locks = append(j.locks, "profile\x00"+profile)
	}
	return j
}

// A queue hands out jobs in order, passing over those whose locks are held.
type queue struct {
	mu      sync.Mutex
	freed   *sync.Cond
	waiting []*job
	held    map[string]bool
	running int
}

func (q *queue) take() (*job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 {
		i := slices.IndexFunc(q.waiting, func(j *job) bool {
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
	return nil, false
}

func (q *queue) finish(j *job) {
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
		q.waiting = append(q.waiting, s.newJob(ctx, i, seq))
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
			s.runOne(j)
		})
	}
	<-slots
	workers.Wait()
}

// holdProfiles keeps other processes from a job's profiles, and lends out its slot while it waits for them.
func (s *suiteRun) holdProfiles(ctx context.Context, j *job, slots chan struct{}) (release func(), err error) {
	var releases []func()
	release = func() {
		for _, each := range releases {
			each()
		}
	}
	if !j.program.Runs() {
		return release, nil
	}
	if len(j.program.Profiles) > 0 && cap(slots) > 1 {
		<-slots
		defer func() { slots <- struct{}{} }()
	}
	for _, name := range j.program.Profiles {
		each, err := s.engine.pool.HoldProfile(ctx, name)
		if err != nil {
			return release, err
		}
		releases = append(releases, each)
	}
	return release, nil
}
