package check_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/quality/check"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestTenTimesTheFilesAllocateAboutTenTimesAsMuch(t *testing.T) {
	for name, step := range map[string]string{"sound": checks, "with a missing helper": calls} {
		cost := func(count int) uint64 {
			env := runtest.New(t, runner.Options{})
			var paths []string
			for i := range count {
				paths = append(paths, fmt.Sprintf("s%d.json", i))
				env.Write(t, paths[i], runtest.File(fmt.Sprint("s", i), "", step))
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			report, err := check.Run(env.Engine, paths, false)
			runtime.ReadMemStats(&after)
			require.NoError(t, err)
			require.Equal(t, count, report.Files)
			return after.TotalAlloc - before.TotalAlloc
		}
		assert.Less(t, cost(1000), 12*cost(100), name)
	}
}
