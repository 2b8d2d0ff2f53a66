package soak

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
)

// binary is the command under test.
var binary string

func TestMain(m *testing.M) {
	flag.Parse()
	if os.Getenv(appVariable) != "" || testing.Short() { // neither runs the command; see TestGoTestTimeout
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "soak")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "seqtest")
	code := 1
	if output, err := exec.Command("go", "build", "-o", binary, "../../../cmd/seqtest").CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, output)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// An app is a site that can be restarted on its port.
type app struct {
	*http.ServeMux
	url    string
	socket *os.File

	mu     sync.Mutex
	server *http.Server
	marks  []string
}

func newApp(t *testing.T) *app {
	a := &app{ServeMux: http.NewServeMux()}
	a.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><input id=name><p id=out></p><button id=spin onclick="for (;;);">Spin</button>
<button id=save onclick="fetch('/save', {method: 'POST'}).then((r) => r.text()).then(() => out.textContent = 'saved')">Save</button>`)
	})
	a.HandleFunc("POST /mark/{label}", func(_ http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.marks = append(a.marks, r.PathValue("label"))
	})
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	a.url = "http://" + listener.Addr().String()
	a.socket, err = listener.File()
	require.NoError(t, errors.Join(err, listener.Close()))
	a.restart()
	t.Cleanup(func() { _ = errors.Join(a.server.Close(), a.socket.Close()) })
	return a
}

// restart cuts every connection and starts a new server. The port stays ours meanwhile.
func (a *app) restart() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.server != nil {
		_ = a.server.Close()
	}
	listener, err := net.FileListener(a.socket)
	if err != nil {
		panic(err)
	}
	a.server = &http.Server{Handler: a}
	go func(server *http.Server) { _ = server.Serve(listener) }(a.server)
}

func (a *app) marked() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.marks)
}

func mark(label string) string { return `request "method": "POST", "url": "/mark/` + label + `"` }

// A project is a working directory with its own folder for temporary files.
type project struct{ dir, temp string }

func newProject(t *testing.T) project {
	temp, err := os.MkdirTemp("", "s") // short, as a real one is
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	p := project{t.TempDir(), temp}
	require.NoError(t, os.Mkdir(filepath.Join(p.dir, "sequences"), 0o755))
	return p
}

func (p project) write(t *testing.T, name, fields string, steps ...string) {
	require.NoError(t, os.WriteFile(filepath.Join(p.dir, "sequences", name+".json"), []byte(runtest.File(name, fields, steps...)), 0o644))
}

// A child is a process under test.
type child struct {
	*exec.Cmd
	project
	output bytes.Buffer
}

func (p project) start(t *testing.T, program string, args ...string) *child {
	c := &child{Cmd: exec.CommandContext(t.Context(), program, args...), project: p}
	c.Dir, c.Env, c.Stdout, c.Stderr = p.dir, append(os.Environ(), "TMPDIR="+p.temp, "GITHUB_ACTIONS="), &c.output, &c.output
	c.start(t)
	return c
}

func (c *child) start(t *testing.T) {
	// A signal that this process ignores, as under nohup, would be ignored by the child too, unless it has a handler here.
	inherited := make(chan os.Signal, 1)
	signal.Notify(inherited, syscall.SIGINT, syscall.SIGHUP)
	defer signal.Stop(inherited)
	require.NoError(t, c.Start())
}

func (p project) run(t *testing.T, a *app, args ...string) *child {
	return p.start(t, binary, append([]string{"run", "--base-url", a.url, "--results", "results.json"}, args...)...)
}

func (c *child) exitCode() int {
	_ = c.Wait() // the code tells
	return c.ProcessState.ExitCode()
}

func (c *child) results(t *testing.T) (all result.Suite) {
	data, err := os.ReadFile(filepath.Join(c.dir, "results.json"))
	require.NoError(t, err, &c.output)
	require.NoError(t, json.Unmarshal(data, &all))
	return all
}

// A process is a line of the process table.
type process struct {
	pid, group int
	command    string
}

func processes() (all []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			continue
		}
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); fields[0] != "Z" {
			command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
			group, _ := strconv.Atoi(fields[2])
			all = append(all, process{pid, group, string(command)})
		}
	}
	return all
}

// browsers returns the processes of the project's browsers, and of the groups in known, which it adds to.
func (p project) browsers(known map[int]bool) []process {
	all := processes()
	for _, each := range all {
		if strings.Contains(each.command, p.temp+"/") {
			known[each.group] = true
		}
	}
	return slices.DeleteFunc(all, func(each process) bool { return !known[each.group] })
}

func (p project) requireNoBrowser(t *testing.T, known map[int]bool) {
	t.Helper()
	require.Eventually(t, func() bool { return len(p.browsers(known)) == 0 }, time.Minute, 10*time.Millisecond, "a browser outlived seqtest")
}

func (p project) leftovers(t *testing.T) (names []string) {
	entries, err := os.ReadDir(p.temp)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
