//go:build unix

package devserver

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newManager(t *testing.T) *Manager {
	m := NewManager(filepath.Join(t.TempDir(), "logs"))
	t.Cleanup(func() { m.StopAll() })
	return m
}

func mustStart(t *testing.T, m *Manager, spec Spec) Status {
	t.Helper()
	status, err := m.Start(t.Context(), spec)
	require.NoError(t, err)
	return status
}

func TestSRV1_ReadyOnItsPortOrOnAPrintedURL(t *testing.T) {
	m, port := newManager(t), freePort(t)
	given := mustStart(t, m, Spec{ID: "given", Command: "exec >/dev/null; " + app(t, "plain", port), Port: port})
	assert.Equal(t, port, given.Port)
	printed := mustStart(t, m, Spec{ID: "printed", Command: app(t, "plain", 0)})
	for _, status := range []Status{given, printed} {
		assert.True(t, status.Ready, status.ID)
		assert.Positive(t, status.PID)
		assert.True(t, accepts(t.Context(), status.Port))
	}
	assert.Equal(t, []Status{given, printed}, m.List())

	assert.Len(t, m.StopAll(), 2)
	assert.False(t, accepts(t.Context(), given.Port))
	assert.False(t, accepts(t.Context(), printed.Port))
	assert.Empty(t, m.StopAll())
}

func TestSRV1_NotReadyInTimeKeepsRunning(t *testing.T) {
	m, dir := newManager(t), t.TempDir()
	m.readyTimeout = time.Millisecond
	status := mustStart(t, m, Spec{ID: "slow", Dir: dir, Command: "until [ -e go ]; do :; done; " + app(t, "plain", 0)})
	assert.True(t, status.Running)
	assert.False(t, status.Ready)

	require.NoError(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	assert.Eventually(t, func() bool { return m.List()[0].Ready }, time.Minute, readyPoll)
}

func TestSRV1_StartFailures(t *testing.T) {
	m := newManager(t)
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	first := mustStart(t, m, Spec{ID: "web", Command: app(t, "plain", 0)})

	for _, c := range []struct {
		spec       Spec
		code, text string
	}{
		{Spec{Command: "true"}, "SERVER_MISSING_ID", `"id"`},
		{Spec{ID: "a", Command: " "}, "SERVER_MISSING_COMMAND", `"command"`},
		{Spec{ID: "a", Command: "true", Port: 70000}, "INVALID_PARAMETER", "70000"},
		{Spec{ID: "a", Command: "true", Env: map[string]string{"A=B": ""}}, "INVALID_PARAMETER", "A=B"},
		{Spec{ID: "a", Command: "true", Dir: "no-such-folder"}, "SERVER_START_FAILED", "no-such-folder"},
		{Spec{ID: "a", Command: "true", Port: portOf(other.Listener)}, "SERVER_START_FAILED", "already in use"},
		{Spec{ID: "web", Command: "true"}, "SERVER_START_FAILED", "already running"},
		{Spec{ID: "a", Command: "true"}, "SERVER_START_FAILED", "(exit status 0); it printed nothing"},
		{
			Spec{ID: "a", Command: `printf %s "$WHY" >&2; exit 3`, Env: map[string]string{"WHY": "no $database"}},
			"SERVER_START_FAILED", "(exit status 3); its last output:\n  no $database",
		},
	} {
		_, err := m.Start(t.Context(), c.spec)
		requireCode(t, err, c.code, c.text)
	}
	assert.Contains(t, m.List(), first)
	m.StopAll()
	assert.True(t, accepts(t.Context(), portOf(other.Listener)), "SRV-2: a server that it did not start")
}

func TestSRV1_CancelStopsTheServer(t *testing.T) {
	m := newManager(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		assert.Eventually(t, func() bool { return len(m.List()) == 1 }, time.Minute, time.Millisecond)
	}()
	_, err := m.Start(ctx, Spec{ID: "quiet", Command: "tail -f /dev/null"})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "stopped", m.List()[0].Exit)
}

func TestSRV2_RestartAndStopEndTheGroupByForce(t *testing.T) {
	m, port := newManager(t), freePort(t)
	m.stopGrace = 20 * time.Millisecond
	before := mustStart(t, m, Spec{ID: "web", Command: app(t, "stubborn", port), Port: port})

	after, err := m.Restart(t.Context(), "web")
	require.NoError(t, err)
	assert.True(t, after.Ready)
	assert.NotEqual(t, before.PID, after.PID)

	stopped, err := m.Stop("web")
	require.NoError(t, err)
	assert.Equal(t, Status{ID: "web", Command: after.Command, PID: after.PID, Port: port, Exit: "stopped"}, stopped)
	assert.False(t, accepts(t.Context(), port))
}

func TestSRV2_Logs(t *testing.T) {
	m := newManager(t)
	_, err := m.Start(t.Context(), Spec{ID: "../web", Command: "seq 150"})
	require.Error(t, err)
	logs, err := m.Logs("../web")
	require.NoError(t, err)
	require.Len(t, logs.Lines, 100)
	assert.Equal(t, []string{"51", "150"}, []string{logs.Lines[0], logs.Lines[99]})
	assert.Equal(t, m.logDir, filepath.Dir(logs.StdoutPath))
	whole, err := os.ReadFile(logs.StdoutPath)
	require.NoError(t, err)
	assert.Len(t, strings.Fields(string(whole)), 150)

	_, err = m.Start(t.Context(), Spec{ID: "../web", Command: "echo oops >&2"})
	require.Error(t, err)
	whole, err = os.ReadFile(logs.StderrPath)
	require.NoError(t, err)
	assert.Equal(t, "oops\n", string(whole))
}

func TestSRV2_UnknownServer(t *testing.T) {
	m := newManager(t)
	mustStart(t, m, Spec{ID: "web", Command: app(t, "plain", 0)})
	for id, want := range map[string][2]string{
		"":    {"SERVER_MISSING_SERVER_ID", `"serverId"`},
		"wbe": {"SERVER_NOT_FOUND", "the servers are: web"},
	} {
		_, stopErr := m.Stop(id)
		_, restartErr := m.Restart(t.Context(), id)
		_, logsErr := m.Logs(id)
		for _, err := range []error{stopErr, restartErr, logsErr} {
			requireCode(t, err, want[0], want[1])
		}
	}
}
