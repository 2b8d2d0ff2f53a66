//go:build unix

package devserver

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
)

// TestMain makes the test binary double as the app that the tests start.
func TestMain(m *testing.M) {
	if mode := os.Getenv("DEVSERVER_APP"); mode != "" {
		fmt.Fprintln(os.Stderr, serveApp(mode))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func serveApp(mode string) error {
	if mode == "stubborn" {
		signal.Ignore(syscall.SIGTERM)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+os.Getenv("PORT"))
	if err != nil {
		return err
	}
	fmt.Printf("Local: \x1b[36mhttp://localhost:\x1b[1m%d\x1b[22m/\x1b[0m\n", portOf(listener))
	var requests atomic.Int64
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/crash" {
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(7)
		}
		if requests.Add(1) <= 3 && mode == "warming" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
}

// app returns a command whose server is a child of the shell. Port 0 is any.
func app(t *testing.T, mode string, port int) string {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	return fmt.Sprintf("DEVSERVER_APP=%s PORT=%d '%s'; exit $?", mode, port, strings.ReplaceAll(self, "'", `'\''`))
}

func portOf(l net.Listener) int { return l.Addr().(*net.TCPAddr).Port }

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return portOf(listener)
}

func requireCode(t *testing.T, err error, code string, texts ...string) {
	t.Helper()
	require.Equal(t, code, fault.CodeOf(err), err)
	for _, text := range texts {
		require.ErrorContains(t, err, text)
	}
}
