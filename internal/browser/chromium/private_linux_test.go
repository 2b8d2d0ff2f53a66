package chromium_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// outerNetwork names, to a test that was started again, the network namespace that it must not be in.
const outerNetwork = "CHROMIUM_TEST_OUTER_NETWORK"

// sealed reports whether this process is in a network namespace with no route out.
// If not, it has run the test in one, with a display.
func sealed(t *testing.T) bool {
	t.Helper()
	runtest.NeedsBrowser(t)
	own, err := os.Readlink("/proc/self/ns/net")
	require.NoError(t, err)
	if outer := os.Getenv(outerNetwork); outer != "" {
		require.NotEqual(t, outer, own)
		interfaces, err := net.Interfaces()
		require.NoError(t, err)
		for _, i := range interfaces {
			require.Zero(t, i.Flags&net.FlagUp, "%s is up, so the namespace is not new", i.Name)
		}
		seemOnline(t)
		requireNoRouteOut(t)
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), outerNetwork+"="+own, "DISPLAY="+runtest.NewDisplay(t), "WAYLAND_DISPLAY=")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || err == nil && strings.Contains(string(output), "--- SKIP: "+t.Name()+" ") {
		t.Skipf("it may run only in a network namespace, which this machine does not allow: %v\n%s", err, output)
	}
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS: "+t.Name())
	return false
}

// seemOnline brings up loopback, and a bridge that joins nothing. With loopback
// alone Chromium takes the machine to be offline, and puts off asking for accounts.
func seemOnline(t *testing.T) {
	t.Helper()
	const bridge = "dead-end"
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	require.NoError(t, err)
	defer unix.Close(socket)
	control := func(name string, request uint, fill func(*unix.Ifreq) error) {
		ifreq, err := unix.NewIfreq(name)
		require.NoError(t, err)
		require.NoError(t, fill(ifreq))
		err = unix.IoctlIfreq(socket, request, ifreq)
		if errors.Is(err, unix.EPERM) { // as under Ubuntu's AppArmor
			t.Skip("the namespace cannot be set up: ", err)
		}
		require.NoError(t, err, "request %#x on %s", request, name)
	}
	control(bridge, unix.SIOCBRADDBR, func(*unix.Ifreq) error { return nil })
	control(bridge, unix.SIOCSIFADDR, func(i *unix.Ifreq) error { return i.SetInet4Addr([]byte{192, 0, 2, 1}) })
	control(bridge, unix.SIOCSIFNETMASK, func(i *unix.Ifreq) error { return i.SetInet4Addr([]byte{255, 255, 255, 255}) })
	// Too small for IPv6, whose address would come a second or two later, and fail the requests then under way.
	control(bridge, unix.SIOCSIFMTU, func(i *unix.Ifreq) error {
		i.SetUint32(1000)
		return nil
	})
	for _, name := range []string{"lo", bridge} {
		control(name, unix.SIOCSIFFLAGS, func(i *unix.Ifreq) error {
			i.SetUint16(unix.IFF_UP)
			return nil
		})
	}
}

func requireNoRouteOut(t *testing.T) {
	t.Helper()
	routes, err := os.ReadFile("/proc/self/net/route")
	require.NoError(t, err)
	require.NotContains(t, strings.TrimSpace(string(routes)), "\n", "there is a route below the heading")
	routes, err = os.ReadFile("/proc/self/net/ipv6_route")
	if !errors.Is(err, os.ErrNotExist) {
		require.NoError(t, err)
	}
	for route := range strings.Lines(string(routes)) {
		local := strings.HasPrefix(route, "fe80") || strings.HasPrefix(route, "ff00") || strings.HasSuffix(route, " lo\n")
		require.True(t, local, "there is the route %s", route)
	}
}

// An internet is a proxy that itself answers for every host.
type internet struct {
	proxy string

	mu   sync.Mutex
	seen []string // hosts that were connected to, and URLs that were asked for
}

func newInternet(t *testing.T) *internet {
	t.Helper()
	in := &internet{}
	secure := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { in.note(r.Host + r.URL.Path) }))
	t.Cleanup(secure.Close)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		in.note(r.Host + r.URL.Path)
		if r.Method == http.MethodConnect {
			tunnel(w, secure.Listener.Addr().String())
		}
	}))
	t.Cleanup(proxy.Close)
	in.proxy = proxy.URL
	return in
}

func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer client.Close()
		_, _ = io.Copy(client, server)
	}()
	_, _ = io.Copy(server, client)
}

func (in *internet) note(what string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !slices.Contains(in.seen, what) {
		in.seen = append(in.seen, what)
	}
}

// browser returns full Chromium for a user whose environment names the proxy.
// It resolves no name, since a resolver might be reached by a socket file.
func (in *internet) browser(t *testing.T) string {
	t.Helper()
	full, err := chromium.Find("", true)
	require.NoError(t, err)
	return writeProgram(t, filepath.Join(t.TempDir(), "proxied"), fmt.Sprintf(`
unset XDG_CURRENT_DESKTOP DESKTOP_SESSION GNOME_DESKTOP_SESSION_ID KDE_FULL_SESSION auto_proxy no_proxy NO_PROXY
all_proxy=%s exec '%s' "$@" '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'`, in.proxy, full))
}

func TestFullChromiumContactsOnlyWhatPagesAskFor(t *testing.T) {
	if !sealed(t) {
		return
	}
	const form = `<form action=/done><input name=email autocomplete=email><input name=card autocomplete=cc-number>
		<textarea></textarea><input name=password type=password><button>Sign in</button></form>`
	steps := []string{
		`navigate goto "url": "/form"`,
		`input type "selector": "textarea", "text": "a mispelt word "`,
		`input fill "selector": "[name=email]", "text": "ada@example.org"`,
		`input fill "selector": "[name=password]", "text": "correct horse"`,
		`input click "selector": "button"`,
		`inspect evaluateExpression "expression": "Promise.all(['accounts.google.com', 'update.googleapis.com']` +
			`.map((host) => fetch('https://' + host + '/app', {mode: 'no-cors'}))).then(() => true)"`,
		`wait "ms": 1500`, // for what an idle browser does
	}
	for name, c := range map[string]struct {
		headed bool
		first  []string
	}{
		"headless":           {},
		"headed":             {headed: true},
		"headless, profiled": {first: []string{`launchChrome "profile": "ada"`}},
		"headed, profiled":   {headed: true, first: []string{`launchChrome "profile": "ada"`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := newInternet(t)
			settings := config.Default()
			settings.IgnoreHTTPSErrors = true
			env := runtest.New(t, runner.Options{Browser: in.browser(t), Headed: c.headed, Settings: settings})
			env.Page("/form", form)
			env.Page("/done", "<p lang=de>Sie sind jetzt angemeldet.")
			env.Run(t, runtest.Case{Steps: slices.Concat(c.first, steps)})
			env.Engine.Close()
			in.mu.Lock()
			defer in.mu.Unlock()
			assert.ElementsMatch(t, []string{
				"accounts.google.com:443", "accounts.google.com/app", "update.googleapis.com:443", "update.googleapis.com/app",
			}, in.seen)
		})
	}
}
