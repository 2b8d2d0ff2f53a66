//go:build unix

package devserver

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func urlOf(port int) string { return fmt.Sprintf("http://127.0.0.1:%d/", port) }

func ensureApp(t *testing.T, mode string, port int) *WebServer {
	t.Helper()
	w, err := Ensure(t.Context(), WebServerConfig{Command: app(t, mode, port), URL: urlOf(port), AllowCommands: true})
	require.NoError(t, err)
	t.Cleanup(w.Stop)
	return w
}

func TestSU5_StartsWaitsAndStops(t *testing.T) {
	port := freePort(t)
	w := ensureApp(t, "warming", port)
	assert.False(t, w.Reused())
	status, err := fetchStatus(t.Context(), urlOf(port), false)
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, status)

	w.Stop()
	<-w.Exited()
	assert.NoError(t, w.Err())
	assert.False(t, accepts(t.Context(), port))
}

func TestSU5_ReusesWhatAnswersAndLeavesItRunning(t *testing.T) {
	for _, start := range []func(*httptest.Server){(*httptest.Server).Start, (*httptest.Server).StartTLS} {
		running := httptest.NewUnstartedServer(http.NotFoundHandler())
		running.Config.ErrorLog = log.New(io.Discard, "", 0)
		start(running)
		t.Cleanup(running.Close)
		dir := t.TempDir()

		w, err := Ensure(t.Context(), WebServerConfig{Command: "touch ran", URL: running.URL, Dir: dir, AllowCommands: true})
		require.NoError(t, err)
		w.Stop()
		assert.True(t, w.Reused())
		assert.NoError(t, w.Err())
		assert.NoFileExists(t, filepath.Join(dir, "ran"))
		assert.True(t, accepts(t.Context(), portOf(running.Listener)))
	}
}

func TestSU5_ExitMidRun(t *testing.T) {
	port := freePort(t)
	w := ensureApp(t, "plain", port)
	require.NoError(t, w.Err())
	_, err := fetchStatus(t.Context(), urlOf(port)+"crash", false)
	require.Error(t, err)

	<-w.Exited()
	w.Stop()
	assert.ErrorContains(t, w.Err(), "exit status 7")
	assert.ErrorContains(t, w.Err(), "out of memory")
	assert.Contains(t, w.Output(), "out of memory")
}

func TestSU5_Failures(t *testing.T) {
	url, dir := urlOf(freePort(t)), t.TempDir()
	for _, c := range []struct {
		config     WebServerConfig
		code, text string
	}{
		{WebServerConfig{Command: "true", URL: "localhost:3000"}, "INVALID_PARAMETER", `"url"`},
		{WebServerConfig{URL: url}, "SERVER_MISSING_COMMAND", `"command"`},
		{WebServerConfig{Command: "touch ran", URL: url, Dir: dir}, "SERVER_START_FAILED", "--allow-commands"},
		{WebServerConfig{Command: "echo broken; exit 2", URL: url, AllowCommands: true}, "SERVER_START_FAILED", "(exit status 2); its last output:\n  broken"},
		{WebServerConfig{Command: "tail -f /dev/null", URL: url, AllowCommands: true, Timeout: 50 * time.Millisecond}, "SERVER_START_FAILED", url + " is not ready in time (50ms)"},
	} {
		_, err := Ensure(t.Context(), c.config)
		requireCode(t, err, c.code, c.text)
	}
	assert.NoFileExists(t, filepath.Join(dir, "ran"))
}

// HTP-5
func TestWithAnyCertificateTheStatusIsRead(t *testing.T) {
	starting := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer starting.Close()
	status, err := fetchStatus(t.Context(), starting.URL, true)
	require.NoError(t, err)
	assert.Equal(t, http.StatusServiceUnavailable, status)
}
