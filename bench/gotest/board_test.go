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

func TestHandler(t *testing.T) { run(t, seqtest.Options{}) }

// Any Setup is given the app's address, so each sequence has a new port.
func TestSetup(t *testing.T) { run(t, seqtest.Options{Setup: setup}) }

func TestReusePorts(t *testing.T) { run(t, seqtest.Options{Setup: setup, ReusePorts: true}) }

func setup(_ *testing.T, env *seqtest.Env) { env.Vars["path"] = env.Path }

// run takes the sequences and the app's script from the folder that
// BENCH_SUITE names, and leaves there the number of writes that the app saw.
func run(t *testing.T, o seqtest.Options) {
	t.Helper()
	dir := os.Getenv("BENCH_SUITE")
	if dir == "" {
		t.Skip("the benchmark runs this test: see ../README.md")
	}
	script, err := os.ReadFile(filepath.Join(dir, "board.js"))
	if err != nil {
		t.Fatal(err)
	}

	var writes atomic.Int64
	o.Handler = board.Handler(script, &writes)
	o.Dir = filepath.Join(dir, "sequences")
	seqtest.Run(t, o)

	if err := os.WriteFile(filepath.Join(dir, "writes.txt"), fmt.Append(nil, writes.Load()), 0o644); err != nil {
		t.Fatal(err)
	}
}
