package proc

import (
	"os/exec"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func policyOfAChild(t *testing.T) uint32 {
	t.Helper()
	g, err := Start(exec.Command("sleep", "60"))
	require.NoError(t, err)
	defer g.Kill()
	attr, err := unix.SchedGetAttr(g.Pid(), 0)
	require.NoError(t, err)
	return attr.Policy
}

func TestOnlyWhatIsStartedAsBatchWorkIsScheduledSo(t *testing.T) {
	runtime.LockOSThread() // it ends with the test, whatever its policy then is
	require.NoError(t, unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_NORMAL, Nice: 19}, 0))
	AsBatch(func() { assert.EqualValues(t, unix.SCHED_BATCH, policyOfAChild(t)) })
	assert.EqualValues(t, unix.SCHED_NORMAL, policyOfAChild(t))

	require.NoError(t, unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_IDLE, Nice: 19}, 0))
	AsBatch(func() { assert.EqualValues(t, unix.SCHED_IDLE, policyOfAChild(t)) })
}
