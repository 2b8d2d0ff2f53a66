package mcp_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/mcptest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const userTest = `package app

import (
	"testing"

	"github.com/seqtest/seqtest"
)

func TestApp(t *testing.T) { seqtest.Run(t, seqtest.Options{Tags: []string{"ui"}}) }
`

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// A served is the binary, serving in a project of its own.
type served struct {
	*mcptest.Client
	*runtest.Env
	cmd    *exec.Cmd
	stderr *bytes.Buffer
	temp   string // its TMPDIR, which holds a folder for each browser
}

func serveBinary(t *testing.T, binary string, flags ...string) served {
	t.Helper()
	s := served{Env: newSite(t, runner.Options{}), cmd: exec.Command(binary, append([]string{"mcp"}, flags...)...), stderr: &bytes.Buffer{}}
	var err error
	s.temp, err = os.MkdirTemp("", "mcp") // Chromium's socket needs a short path
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(s.temp) })
	s.cmd.Dir, s.cmd.Stderr = filepath.Dir(s.Dir), s.stderr
	s.cmd.Env = append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=", "HOME="+t.TempDir(), "TMPDIR="+s.temp)
	in, err := s.cmd.StdinPipe()
	require.NoError(t, err)
	out, err := s.cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, s.cmd.Start())
	t.Cleanup(func() { _ = s.cmd.Process.Kill() })
	s.Client = mcptest.Dial(t, &sdk.IOTransport{Reader: out, Writer: in}, s.Expand)
	return s
}

// browsers counts the processes whose profile is in the server's temporary folder.
func (s served) browsers() (n int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte("--user-data-dir="+s.temp)) {
			n++
		}
	}
	return n
}

func TestMCP1_TheBinary(t *testing.T) {
	runtest.NeedsBrowser(t)
	repository, err := filepath.Abs("../..")
	require.NoError(t, err)
	binary := filepath.Join(t.TempDir(), "seqtest.exe")
	goCommand(t, repository, "build", "-o", binary, "./cmd/seqtest")

	t.Run("what it saves passes under go test", func(t *testing.T) {
		s := serveBinary(t, binary, "--headless", "--history-log")
		s.OK(`launchChrome "reference": "app"`)
		s.OK(`navigate goto "url": "$URL/form", "connectionReason": "app"`)
		s.OK(`request "url": "$URL/order", "saveAs": "order"`)
		s.OK(`input type "selector": "#name", "text": "ord-7731", "connectionReason": "app"`)
		s.OK(`input click "selector": "#go", "connectionReason": "app"`)
		s.OK(`assert "selector": "#name", "condition": "value", "operator": "equals", "right": "ord-7731", "connectionReason": "app"`)
		s.OK(`replay create "name": "Find an order", "indices": [0, 1, 2, 3, 4, 5]`)
		s.OK(`replay declare "name": "Find an order", "tags": ["UI"]`)
		assert.Equal(t, filepath.Join("sequences", "find-an-order.json"), s.OK(`replay export "name": "Find an order"`).At("path"))
		require.NoError(t, s.Close())
		require.NoError(t, s.cmd.Wait(), s.stderr)
		assert.Empty(t, s.stderr.String())
		assert.FileExists(t, filepath.Join(s.cmd.Dir, ".seqtest", "history.log"))

		module := strings.Replace(fileText(t, repository, "go.mod"), "module github.com/seqtest/seqtest", "module app", 1) +
			fmt.Sprintf("\nrequire github.com/seqtest/seqtest v0.0.0\nreplace github.com/seqtest/seqtest => %q\n", repository)
		for name, content := range map[string]string{"go.mod": module, "go.sum": fileText(t, repository, "go.sum"), "app_test.go": userTest} {
			require.NoError(t, os.WriteFile(filepath.Join(s.cmd.Dir, name), []byte(content), 0o644))
		}
		assert.Contains(t, goCommand(t, s.cmd.Dir, "test", "-v", "-vet=off", "."), "--- PASS: TestApp/find-an-order")
		assert.Equal(t, []string{"go", "go"}, s.Marks())
	})

	if runtime.GOOS != "linux" { // the rest needs signals, /proc and a machine with no display
		return
	}
	for name, end := range map[string]func(served) error{
		"the end of input": func(s served) error { return s.Close() },
		"a signal":         func(s served) error { return s.cmd.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name+" ends runs, browsers and servers", func(t *testing.T) {
			s := serveBinary(t, binary, "--allow-commands")
			assert.Contains(t, s.InitializeResult().Instructions, "no display")
			assert.Contains(t, s.OK(`launchChrome "reference": "app"`).Said, "headless")
			port := s.OK("%s", devServerStep()).At("port")
			arrived := make(chan struct{})
			s.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) {
				close(arrived)
				<-r.Context().Done()
			})
			s.Write(t, "x.json", runtest.File("x", `"startUrl": "$URL/form", `+teardownOf(`input click "selector": "#go"`), passes, `request "url": "$URL/hang"`))
			s.OK(`replay run "name": "x"`)
			<-arrived
			s.OK(`replay run "name": "x", "stepTo": 1, "wait": true`)
			assert.Positive(t, s.browsers())

			require.NoError(t, end(s))
			require.NoError(t, s.cmd.Wait(), s.stderr)
			assert.Contains(t, s.stderr.String(), "no display")
			assert.Equal(t, []string{"go", "go"}, s.Marks(), "teardown runs")
			assert.False(t, listening(port))
			assert.Zero(t, s.browsers())
		})
	}
}
