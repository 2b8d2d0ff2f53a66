package schedule

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/sys/cpu"
)

// A fakeMeter tells the share that it was last given. A negative one is not known.
type fakeMeter struct {
	cores float64
	idle  atomic.Value
}

func (m *fakeMeter) Cores() float64 { return m.cores }

func (m *fakeMeter) Idle() (share float64, known bool) {
	share = m.idle.Load().(float64)
	return share, share >= 0
}

func meterOf(cores, idle float64) *fakeMeter {
	m := &fakeMeter{cores: cores}
	m.idle.Store(idle)
	return m
}

// startCrew returns a crew for which this many tasks wait. They keep their workers until the test ends.
func startCrew(t *testing.T, parallel, tasks int, m *fakeMeter) *crew {
	t.Helper()
	c, stop := newCrew(parallel, func() cpu.Meter { return m })
	t.Cleanup(stop)
	for range tasks {
		go func() {
			c.take()
			defer c.giveBack()
			<-t.Context().Done()
		}()
	}
	return c
}

// after lets the load be read so many times, and returns the limit and the workers at work.
func after(c *crew, readings int) (limit, working int) {
	time.Sleep(time.Duration(readings) * loadInterval)
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.limit, c.working
}

func TestHowManyWorkersACrewHas(t *testing.T) {
	for name, c := range map[string]struct {
		parallel    int
		cores, idle float64
		first, last int
	}{
		"an idle processor":      {0, 4, 1, 4, 16},
		"a busy one":             {0, 4, 0, 4, 4},
		"too little to spare":    {0, 4, 0.1, 4, 4},
		"one core":               {0, 1, 1, 2, 4},
		"a small quota":          {0, 0.1, 1, 2, 2},
		"a quota of 2.5 cores":   {0, 2.5, 1, 3, 10},
		"many cores":             {0, 96, 1, 32, 32},
		"a load that is unknown": {0, 4, -1, 8, 8},
		"a given number":         {3, 4, 1, 3, 3},
		"one":                    {1, 4, 1, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				crew := startCrew(t, c.parallel, 50, meterOf(c.cores, c.idle))
				_, working := after(crew, 20)
				assert.Equal(t, c.first, working, "before any task is under way")
				crew.underway()
				_, working = after(crew, 20)
				assert.Equal(t, c.last, working)
			})
		})
	}
}

func TestTheLimitFollowsTheLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := meterOf(4, 1)
		c := startCrew(t, 0, 50, m)
		synctest.Wait()
		c.underway()
		for i, step := range []struct {
			idle           float64
			readings, want int
		}{{1, 1, 8}, {0.25, 1, 10}, {0.1, 5, 10}, {-1, 5, 10}, {0, 1, 9}, {0, 20, 4}} {
			m.idle.Store(step.idle)
			limit, _ := after(c, step.readings)
			assert.Equal(t, step.want, limit, "step %d", i)
		}
	})
}

func TestWorkersThatNoTaskWantsAreNoReasonForMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCrew(t, 0, 3, meterOf(4, 1))
		c.underway()
		limit, _ := after(c, 20)
		assert.Equal(t, 4, limit)
	})
}

func TestAWorkerAboveTheLimitIsNotTakenAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := meterOf(2, 1)
		c := startCrew(t, 0, 50, m)
		c.underway()
		after(c, 20)
		m.idle.Store(0.0)
		after(c, 20)
		c.giveBack()
		limit, working := after(c, 0)
		assert.Equal(t, []int{2, 7}, []int{limit, working})
	})
}

func TestATaskThatLentItsWorkerGetsOneBackBeforeLaterTasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var started, before int
		tasks := []Task{{Run: func(w *Worker) {
			w.Lend(func() { time.Sleep(time.Millisecond) })
			mu.Lock()
			defer mu.Unlock()
			before = started
		}}}
		for i := range 30 {
			tasks = append(tasks, Task{Run: func(*Worker) {
				mu.Lock()
				started++
				mu.Unlock()
				time.Sleep(time.Second << i) // no two end at once
			}})
		}
		new(Locks).Caller(nil).Run(t.Context(), 2, tasks)
		assert.Equal(t, 3, before, "two had its worker and the other, and one was waiting already")
	})
}

func TestLightTasksHaveTheMostWorkersAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, stop := newCrew(0, func() cpu.Meter { return meterOf(2, 0) })
		defer stop()
		var started atomic.Int64
		start := func(light bool) *Worker {
			w := &Worker{crew: c, light: light}
			c.take()
			w.begin()
			started.Add(1)
			return w
		}
		var light []*Worker
		for range 8 {
			light = append(light, start(true))
		}
		heavy := make(chan *Worker, 3)
		for range 3 {
			go func() { heavy <- start(false) }()
		}
		synctest.Wait()
		assert.EqualValues(t, 8, started.Load(), "four per core are the most")
		for _, w := range light {
			w.end()
		}
		synctest.Wait()
		assert.EqualValues(t, 10, started.Load(), "one per core has a browser")
		(<-heavy).end()
		synctest.Wait()
		assert.EqualValues(t, 11, started.Load())
	})
}
