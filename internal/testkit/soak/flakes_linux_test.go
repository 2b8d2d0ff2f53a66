//go:build soak

package soak

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const runsInEachHalf = 2500

// TestFlakes runs the demo and conformance suites, with no retries, until each
// half has made its sequence runs. In the second half every core is kept busy.
func TestFlakes(t *testing.T) {
	for _, half := range []string{"idle", "busy"} {
		t.Run(half, func(t *testing.T) {
			if half == "busy" {
				keepBusy(t)
			}
			p, runs, wrong := newProject(t), 0, 0
			for runs < runsInEachHalf {
				output, _ := exec.Command("go", "run", "-C", "../../../testdata/conformance", ".", "-bin", binary).CombinedOutput()
				counts := regexp.MustCompile(`(\d+)/(\d+) as expected`).FindStringSubmatch(string(output))
				require.NotNil(t, counts, "%s", output)
				right, _ := strconv.Atoi(counts[1])
				all, _ := strconv.Atoi(counts[2])
				assert.Equal(t, all, right, "%s", output)
				runs, wrong = runs+all, wrong+all-right

				demo := p.start(t, binary, "demo", "--count", "10", "--results", "results.json")
				assert.Zero(t, demo.exitCode(), &demo.output)
				for _, seq := range demo.results(t).Sequences {
					require.NotNil(t, seq.Repeats, fmt.Sprint(seq.Path, " was not repeated"))
					runs, wrong = runs+seq.Repeats.Runs, wrong+seq.Repeats.Failed
				}
			}
			t.Logf("%d sequence runs, %d wrong verdicts", runs, wrong)
		})
	}
}

// keepBusy starts a process per core that spins until the test ends.
func keepBusy(t *testing.T) {
	for range runtime.NumCPU() {
		ctx, cancel := context.WithCancel(t.Context())
		spinner := exec.CommandContext(ctx, "sh", "-c", "while :; do :; done")
		require.NoError(t, spinner.Start())
		t.Cleanup(func() { cancel(); _ = spinner.Wait() })
	}
}
