package runtest

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/sys/proc"
)

// Patience is how long a test waits for something that is sure to happen.
const Patience = time.Minute

// StartBrowser starts a headless browser that is not seqtest's, with one tab, and returns its debugging address.
func StartBrowser(t testing.TB, url string) string {
	t.Helper()
	NeedsBrowser(t)
	path, err := chromium.Find(os.Getenv("SEQTEST_BROWSER"), false)
	require.NoError(t, err)
	dir, err := os.MkdirTemp("", "outside-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // a dying browser may still be writing there
	group, err := proc.StartTied(exec.Command(path, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-popup-blocking", "--window-size=900,700",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
		"--remote-debugging-port=0", "--user-data-dir="+dir, url))
	require.NoError(t, err)
	t.Cleanup(group.Kill)
	var lines []string
	require.Eventually(t, func() bool {
		data, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		lines = strings.Fields(string(data))
		return len(lines) == 2
	}, Patience, 10*time.Millisecond, "the browser did not open its port")
	return "http://127.0.0.1:" + lines[0]
}

// Attach waits for a tab whose URL contains part, and holds it until the test ends.
func Attach(t testing.TB, address, part string) *browser.Page {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	for {
		page, err := browser.Attach(ctx, address, browser.InstanceOptions{}, func(tabs []browser.Tab) (browser.Tab, error) {
			for _, tab := range tabs {
				if strings.Contains(tab.URL, part) {
					return tab, nil
				}
			}
			return browser.Tab{}, fmt.Errorf("no tab is at %s: %v", part, tabs)
		})
		if err == nil {
			t.Cleanup(page.Instance().Close)
			return page
		}
		require.NoError(t, browser.Sleep(ctx, 20*time.Millisecond), err)
	}
}

// StartDisplay starts an X server, and sets DISPLAY to it for the rest of the test.
func StartDisplay(t testing.TB) {
	t.Helper()
	t.Setenv("DISPLAY", NewDisplay(t))
	t.Setenv("WAYLAND_DISPLAY", "")
}

// NewDisplay starts an X server that ends with the test, and returns its name.
func NewDisplay(t testing.TB) string {
	t.Helper()
	NeedsBrowser(t)
	numbers, itsEnd, err := os.Pipe()
	require.NoError(t, err)
	defer numbers.Close()
	cmd := exec.Command("Xvfb", "-displayfd", "3", "-screen", "0", "1440x1000x24", "-nolisten", "tcp")
	cmd.ExtraFiles = []*os.File{itsEnd}
	group, err := proc.StartTied(cmd)
	require.NoError(t, itsEnd.Close())
	require.NoError(t, err, "this test needs Xvfb")
	t.Cleanup(func() { group.Stop(Patience) }) // gently, so that it removes its socket
	number, err := bufio.NewReader(numbers).ReadString('\n')
	require.NoError(t, err, "Xvfb did not start")
	return ":" + strings.TrimSpace(number)
}

// FreePort returns a loopback port that nothing listens on. It lies below those that
// systems hand out by themselves, so that no other test's server takes it meanwhile.
func FreePort(t testing.TB) string {
	t.Helper()
	for range 100 {
		port := strconv.Itoa(10000 + rand.IntN(10000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			require.NoError(t, listener.Close())
			return port
		}
	}
	require.FailNow(t, "there is no free port")
	return ""
}
