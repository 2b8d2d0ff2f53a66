// Command seqtest runs, checks and records sequences of browser and HTTP steps.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/seqtest/seqtest/internal/cli"
)

const (
	// heapFloor spares a short run the quarter of its time that collecting a heap of a few megabytes takes.
	heapFloor = 24 << 20
	// heapGrowth, in percent, is half of Go's own: most of a large heap is the suite and its results, which stay.
	heapGrowth = 50
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heapGrowth)
	}
	floor := make([]byte, heapFloor) // the collector counts it; never written to, it takes no memory
	code := cli.Main(os.Args[1:])
	runtime.KeepAlive(floor)
	os.Exit(code)
}
