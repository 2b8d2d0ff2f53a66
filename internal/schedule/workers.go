package schedule

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"time"
)

// By default a suite starts with three workers for two cores, and takes four per
// core once the processor has time to spare. Sequences that wait for their app gain
// from more workers; those that keep it busy would only pay for more contexts.
const (
	workersPerCore = 4
	maxWorkers     = 32
	loadInterval   = 500 * time.Millisecond
	spareShare     = 0.25
)

// newSlots returns a channel with room for one value per worker. With parallel
// zero, some of the room is taken until the processor is seen to idle or stop is called.
func newSlots(parallel int) (slots chan struct{}, stop func()) {
	if parallel > 0 {
		return make(chan struct{}, parallel), func() {}
	}
	slots = make(chan struct{}, min(workersPerCore*runtime.GOMAXPROCS(0), maxWorkers))
	first, known := readLoad()
	if !known {
		return slots, func() {}
	}
	held, stopped := cap(slots)*5/8, make(chan struct{})
	for range held {
		slots <- struct{}{}
	}
	go func() {
		awaitIdle(first, stopped)
		for range held {
			<-slots
		}
	}()
	return slots, func() { close(stopped) }
}

func awaitIdle(last load, stopped <-chan struct{}) {
	ticker := time.NewTicker(loadInterval)
	defer ticker.Stop()
	for {
		select {
		case <-stopped:
			return
		case <-ticker.C:
		}
		now, known := readLoad()
		if !known || now.idle-last.idle >= spareShare*(now.total-last.total) {
			return
		}
		last = now
	}
}

// A load counts the processor's ticks since the machine started.
type load struct{ idle, total float64 }

// readLoad works on Linux only.
func readLoad() (l load, known bool) {
	data, _ := os.ReadFile("/proc/stat")
	line, _, _ := bytes.Cut(data, []byte("\n"))
	for i, field := range bytes.Fields(line) {
		ticks, _ := strconv.ParseFloat(string(field), 64) // the first is the line's name
		if l.total += ticks; i == 4 || i == 5 {           // idle, and waiting for the disk
			l.idle += ticks
		}
	}
	return l, l.total > 0
}
