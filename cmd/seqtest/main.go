// Command seqtest runs, checks and records sequences of browser and HTTP steps.
package main

import (
	"os"
	"runtime"

	"github.com/seqtest/seqtest/internal/cli"
)

// heapFloor spares a short run the quarter of its time that collecting a heap of a few megabytes takes.
const heapFloor = 12 << 20

func main() {
	floor := make([]byte, heapFloor) // the collector counts it; never written to, it takes no memory
	code := cli.Main(os.Args[1:])
	runtime.KeepAlive(floor)
	os.Exit(code)
}
