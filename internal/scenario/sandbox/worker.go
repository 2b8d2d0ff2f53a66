package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"syscall"
	"time"
)

const (
	maxMemory = 512 << 20
	maxStack  = 64 << 20
	// stuckAfter is how long an interrupted script may take to unwind before it is taken to be inside a built-in.
	stuckAfter = 250 * time.Millisecond

	tooBig  = "the script was stopped: it needs more than 512 MiB of memory"
	tooDeep = "the script was stopped: it recurses too deeply"
)

//nolint:gochecknoinits // a user's test binary has no main of ours to branch in
func init() {
	if len(os.Args) == 2 && os.Args[1] == workerFlag {
		serve()
	}
}

// serve is the whole life of a worker. It does not return.
func serve() {
	// The parent decides, and may still have a teardown to run.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	runtime.GOMAXPROCS(2) // one for the script, one to watch it
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxMemory * 3 / 4)

	var writing sync.Mutex
	answers := make(chan request, 1)
	box := newSandbox(answers, func(m report) {
		line, _ := json.Marshal(m) // strings and numbers only
		writing.Lock()
		defer writing.Unlock()
		fmt.Printf("%s%s\n", mark, line)
	})
	go box.run()
	go watchMemory(box)
	for in := json.NewDecoder(os.Stdin); ; {
		var r request
		if in.Decode(&r) != nil {
			os.Exit(0)
		}
		if r.Stop {
			go stop(box)
		} else {
			answers <- r
		}
	}
}

func stop(box *sandbox) {
	box.vm.Interrupt(report{Kind: kindStopped})
	time.Sleep(stuckAfter)
	box.abandon(report{Kind: kindStopped, Text: " in one long operation, such as a regex match"})
}

// watchMemory ends a script that takes too much. The runtime counts a huge
// allocation as soon as it is reserved, before its pages are touched.
func watchMemory(box *sandbox) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	var since time.Time
	for range time.Tick(2 * time.Millisecond) {
		metrics.Read(samples)
		used := samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64()
		if used > maxMemory && since.IsZero() {
			since = time.Now()
			box.vm.Interrupt(report{Kind: kindFailed, Text: tooBig})
		}
		if used > maxMemory*5/4 || !since.IsZero() && time.Since(since) > stuckAfter {
			box.abandon(report{Kind: kindFailed, Text: tooBig})
		}
	}
}
