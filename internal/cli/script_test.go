package cli_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/cli"
	"github.com/seqtest/seqtest/internal/sys/proc"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"seqtest":  func() { os.Exit(cli.Main(os.Args[1:])) },
		"serveapp": serveApp,
	})
}

// TestScripts runs testdata/script. Each has an app at $APP (see newApp) and a free port in $PORT.
func TestScripts(t *testing.T) {
	gotestsum, err := exec.Command("go", "tool", "-n", "gotestsum").Output()
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_GOLDEN") != "",
		Setup: func(env *testscript.Env) error {
			app := httptest.NewServer(newApp(env.WorkDir))
			env.Defer(app.Close)
			env.Setenv("APP", app.URL)
			env.Setenv("GOTESTSUM", strings.TrimSpace(string(gotestsum)))
			env.Setenv("HOME", env.Getenv("TMPDIR"))
			for _, name := range []string{"SEQTEST_BROWSER", "SEQTEST_NO_SANDBOX"} {
				env.Setenv(name, os.Getenv(name))
			}
			env.Setenv("TMPDIR", os.TempDir()) // Chromium's socket needs a short path
			env.Setenv("PORT", runtest.FreePort(t))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": cmdExits, "await": cmdAwait, "expand": cmdExpand, "junitcases": cmdJUnitCases,
			"chromium": cmdChromium, "terminate": cmdTerminate,
			"display": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("DISPLAY", runtest.NewDisplay(t)) },
		},
	})
}

// newApp appends the path of each request to the file "requests".
func newApp(dir string) http.Handler {
	var mu sync.Mutex
	seen := map[string]int{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		seen[r.URL.Path]++
		first := seen[r.URL.Path] == 1
		if log, err := os.OpenFile(filepath.Join(dir, "requests"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			_, _ = fmt.Fprintln(log, r.URL.Path)
			_ = log.Close()
		}
		mu.Unlock()
		switch kind, _, _ := strings.Cut(r.URL.Path[1:], "/"); {
		case kind == "broken", kind == "flaky" && first:
			w.WriteHeader(http.StatusInternalServerError)
		case kind == "hang":
			<-r.Context().Done()
		default:
			w.Header().Set("Content-Type", "text/html")
			_, _ = fmt.Fprint(w, `<title>App</title><input id="name"><button onclick="console.error('oops')">Go</button>`)
		}
	})
}

// serveApp is a webServer that dies when it is asked for /die.
func serveApp() {
	fmt.Println("serving")
	fmt.Println(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/die" {
			fmt.Println("out of memory")
			os.Exit(7)
		}
	})))
}

// exits CODE PROGRAM ARGS...
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// await FILE REGEXP waits until the file matches.
func cmdAwait(ts *testscript.TestScript, _ bool, args []string) {
	await(ts, ts.MkAbs(args[0]), args[1])
}

func await(ts *testscript.TestScript, file, pattern string) string {
	re, limit := regexp.MustCompile("(?ms)"+pattern), time.After(time.Minute)
	for tick := time.Tick(10 * time.Millisecond); ; {
		data, _ := os.ReadFile(file)
		if match := re.Find(data); match != nil {
			return string(match)
		}
		select {
		case <-tick:
		case <-limit:
			ts.Fatalf("%s never matched %s:\n%s", file, pattern, data)
		}
	}
}

// expand FILE replaces the variables in it.
func cmdExpand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// junitcases FILE prints each test case with its children, and no times.
func cmdJUnitCases(ts *testscript.TestScript, _ bool, args []string) {
	var report struct {
		Cases []struct {
			Class    string `xml:"classname,attr"`
			Name     string `xml:"name,attr"`
			Children []struct {
				XMLName xml.Name
				Message string `xml:"message,attr"`
			} `xml:",any"`
		} `xml:"testsuite>testcase"`
	}
	ts.Check(xml.Unmarshal([]byte(ts.ReadFile(args[0])), &report))
	for _, c := range report.Cases {
		_, _ = fmt.Fprintln(ts.Stdout(), c.Class, c.Name, c.Children)
	}
}

// chromium starts a browser and puts its debugging address in $REMOTE.
func cmdChromium(ts *testscript.TestScript, _ bool, _ []string) {
	path, err := chromium.Find(os.Getenv("SEQTEST_BROWSER"), false)
	ts.Check(err)
	profile := ts.MkAbs("remote-profile")
	group, err := proc.StartTied(exec.Command(path, "--headless", "--no-sandbox", "--disable-background-networking",
		"--disable-component-update", "--no-first-run", "--remote-debugging-port=0", "--user-data-dir="+profile, "about:blank"))
	ts.Check(err)
	ts.Defer(func() { group.Stop(time.Second) })
	ts.Setenv("REMOTE", "http://127.0.0.1:"+strings.TrimSpace(await(ts, filepath.Join(profile, "DevToolsActivePort"), `\A\d+\n`)))
}

// terminate sends SIGTERM to the one background command.
func cmdTerminate(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.BackgroundCmds()[0].Process.Signal(syscall.SIGTERM))
}
