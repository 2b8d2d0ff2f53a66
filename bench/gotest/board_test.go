// Package gotest_test is what the gotest workload times: a user's test, with the app in its process.
package gotest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/seqtest/seqtest"

	"bench/board"
)

// TestBoard takes the sequences and the app's script from the folder that
// BENCH_SUITE names, and leaves there the number of writes that the app saw.
func TestBoard(t *testing.T) {
	dir := os.Getenv("BENCH_SUITE")
	if dir == "" {
		t.Skip("the benchmark runs this test: see ../README.md")
	}
	script, err := os.ReadFile(filepath.Join(dir, "board.js"))
	if err != nil {
		t.Fatal(err)
	}

	var writes atomic.Int64
	seqtest.Run(t, seqtest.Options{
		Handler: board.Handler(script, &writes),
		Dir:     filepath.Join(dir, "sequences"),
	})

	if err := os.WriteFile(filepath.Join(dir, "writes.txt"), fmt.Append(nil, writes.Load()), 0o644); err != nil {
		t.Fatal(err)
	}
}
