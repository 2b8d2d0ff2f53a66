//go:build unix

package proc

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// startReady starts cmd and waits for its first line. Every member inherits
// the returned pipe, so it reaches its end only when all of them are gone.
func startReady(t *testing.T, cmd *exec.Cmd) (*Group, io.Reader) {
	t.Helper()
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { r.Close() })
	require.NoError(t, r.SetReadDeadline(time.Now().Add(time.Minute)))
	cmd.Stdout = w
	g, err := Start(cmd)
	require.NoError(t, err)
	t.Cleanup(g.Kill)
	require.NoError(t, w.Close())
	out := bufio.NewReader(r)
	line, err := out.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "ready\n", line)
	return g, out
}

func rest(t *testing.T, out io.Reader) string {
	t.Helper()
	data, err := io.ReadAll(out)
	require.NoError(t, err, "a member still holds the pipe")
	return string(data)
}

func TestErrIsTheExitStatus(t *testing.T) {
	g, err := StartTied(Shell("exit 3"))
	require.NoError(t, err)
	<-g.Done()
	require.EqualError(t, g.Err(), "exit status 3")
	require.True(t, g.Empty())
}

func TestMissingProgram(t *testing.T) {
	_, err := StartTied(exec.Command("/no/such/program"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestKillEndsGrandchildren(t *testing.T) {
	g, out := startReady(t, Shell("sleep 600 & echo ready; wait"))
	require.NoError(t, g.Err())
	require.False(t, g.Empty())
	g.Kill()
	require.True(t, g.Empty())
	require.Error(t, g.Err())
	require.Empty(t, rest(t, out))
}

func TestStopAsksFirst(t *testing.T) {
	g, out := startReady(t, Shell(`trap 'echo bye; exit 0' TERM; echo ready; while :; do :; done`))
	g.Stop(time.Minute)
	require.NoError(t, g.Err())
	require.Equal(t, "bye\n", rest(t, out))
}

func TestStopKillsAMemberThatOutlivesTheLeader(t *testing.T) {
	g, out := startReady(t, Shell(`(trap '' TERM; echo ready; exec sleep 600) & wait`))
	g.Stop(20 * time.Millisecond)
	require.True(t, g.Empty())
	require.Empty(t, rest(t, out))
}

func TestGrandchildHoldingOutputDoesNotBlockDone(t *testing.T) {
	var out bytes.Buffer
	cmd := Shell("sleep 600 & echo said")
	cmd.Stdout = &out
	g, err := Start(cmd)
	require.NoError(t, err)
	defer g.Kill()
	<-g.Done()
	require.NoError(t, g.Err())
	require.Equal(t, "said\n", out.String())
	require.False(t, g.Empty())
}

func TestTiedGroupDiesWithItsParent(t *testing.T) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		child := Shell("sleep 600 & wait")
		child.Stdout = os.Stdout
		g, err := StartTied(child)
		require.NoError(t, err)
		_, err = os.Stdout.WriteString("ready\n")
		require.NoError(t, err)
		<-g.Done()
		return
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "PROC_TEST_PARENT=1")
	g, out := startReady(t, parent)
	g.Kill()
	require.Empty(t, rest(t, out))
}
