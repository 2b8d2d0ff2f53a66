package soak

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// A trial is two sequences, the first of which stops at POST /save until a fault has been injected.
type trial struct {
	project
	app      *app
	arrived  chan struct{}
	answer   chan func(*http.Request)
	groups   map[int]bool
	reportTo []string
}

const (
	clickSave = `input click "selector": "#save"`
	// Nothing on a dead page may count as absent, so this is the check most likely to pass falsely.
	noError = `assert "selector": "#error", "condition": "absent", "timeoutMs": 0`
	saved   = `assert "selector": "#out", "condition": "text", "operator": "equals", "right": "saved", "timeoutMs": 300`
)

func newTrial(t *testing.T, steps ...string) *trial {
	tr := &trial{project: newProject(t), app: newApp(t), arrived: make(chan struct{}, 1), answer: make(chan func(*http.Request), 1), groups: map[int]bool{}}
	tr.reportTo = []string{"--parallel", "1", "--junit", "junit.xml"}
	tr.app.HandleFunc("POST /save", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case tr.arrived <- struct{}{}:
		default: // the browser tries a reset request again
		}
		select {
		case answer := <-tr.answer:
			tr.answer <- answer
			answer(r)
		case <-r.Context().Done():
		}
	})
	tr.write(t, "a", `"startUrl": "/", "teardown": `+runtest.Steps(mark("teardown")), append(steps, mark("after"))...)
	tr.write(t, "b", `"startUrl": "/"`, `input type "selector": "#name", "text": "b"`, mark("later"))
	return tr
}

const hold = `request "method": "POST", "url": "/save", "timeoutMs": 300000`

func (tr *trial) awaitArrival(t *testing.T) {
	<-tr.arrived
	require.NotEmpty(t, tr.browsers(tr.groups), "the test cannot see the browser")
}

// kill ends the trial's own browser processes whose command line has this text.
func (tr *trial) kill(t *testing.T, text string) {
	killed := map[int]bool{}
	for _, p := range tr.browsers(tr.groups) {
		if strings.Contains(p.command, text) {
			killed[p.pid] = syscall.Kill(p.pid, syscall.SIGKILL) == nil
		}
	}
	require.NotEmpty(t, killed)
}

// check holds a finished run to what every fault must leave.
func (tr *trial) check(t *testing.T, c *child, exit int, verdicts string, marks ...string) string {
	t.Helper()
	assert.Equal(t, exit, c.exitCode(), &c.output)
	all := c.results(t).Sequences
	require.Len(t, all, 2)
	assert.Equal(t, verdicts, fmt.Sprint(all[0].Verdict, " ", all[1].Verdict), &c.output)
	assert.Equal(t, marks, tr.app.marked(), &c.output)
	var junit struct {
		Tests int `xml:"tests,attr"`
	}
	data, err := os.ReadFile(filepath.Join(tr.dir, "junit.xml"))
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(data, &junit))
	assert.Equal(t, 2, junit.Tests)
	tr.requireNoBrowser(t, tr.groups)
	assert.Empty(t, tr.leftovers(t))
	return all[0].Error
}

// bySignal is the exit code of a process that a signal has ended.
const bySignal = -1

func answerNow(*http.Request) {}

func TestKilledProcess(t *testing.T) {
	runtest.NeedsBrowser(t)
	for name, c := range map[string]struct {
		kill, verdicts, says string
		exit                 int
	}{
		"browser":  {"--remote-debugging-pipe", "error pass", "the browser exited", 3},
		"renderer": {"--type=renderer", "fail pass", "the page crashed", 1},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, hold, noError)
			run := tr.run(t, tr.app, tr.reportTo...)
			tr.awaitArrival(t)
			tr.kill(t, c.kill)
			tr.answer <- answerNow
			assert.Contains(t, tr.check(t, run, c.exit, c.verdicts, "teardown", "later"), c.says)
		})
	}
}

func TestEndlessLoop(t *testing.T) {
	runtest.NeedsBrowser(t)
	tr := newTrial(t, hold, `input click "selector": "#spin"`, noError)
	tr.answer <- answerNow
	run := tr.run(t, tr.app, append(tr.reportTo, "--step-timeout", "8s")...)
	tr.awaitArrival(t)
	failure := tr.check(t, run, 1, "fail pass", "teardown", "later")
	assert.Contains(t, failure, "step timeout of 8s")
	assert.Contains(t, failure, "does not answer")
}

func TestFaultyServer(t *testing.T) {
	runtest.NeedsBrowser(t)
	for name, c := range map[string]struct {
		answer func(*trial, *http.Request)
		says   string
	}{
		"stalls":   {func(_ *trial, r *http.Request) { <-r.Context().Done() }, "pending: POST"},
		"resets":   {func(*trial, *http.Request) { panic(http.ErrAbortHandler) }, "Failed to fetch"},
		"restarts": {func(tr *trial, _ *http.Request) { tr.app.restart(); panic(http.ErrAbortHandler) }, "Failed to fetch"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, clickSave, saved)
			run := tr.run(t, tr.app, tr.reportTo...)
			tr.awaitArrival(t)
			tr.answer <- func(r *http.Request) { c.answer(tr, r) }
			assert.Contains(t, tr.check(t, run, 1, "fail pass", "teardown", "later"), c.says)
		})
	}
}

func TestUnwritableReport(t *testing.T) {
	runtest.NeedsBrowser(t)
	tr := newTrial(t, hold, noError)
	run := tr.run(t, tr.app, "--parallel", "1", "--junit", "reports/junit.xml")
	tr.awaitArrival(t)
	require.NoError(t, os.RemoveAll(filepath.Join(tr.dir, "reports")))
	require.NoError(t, os.WriteFile(filepath.Join(tr.dir, "reports"), nil, 0o644))
	tr.answer <- answerNow
	assert.NotZero(t, run.exitCode())
	assert.Contains(t, run.output.String(), "reports/junit.xml")
	assert.Len(t, run.results(t).Sequences, 2, "the other report is still written")
	assert.Equal(t, []string{"after", "teardown", "later"}, tr.app.marked())
	tr.requireNoBrowser(t, tr.groups)
}

func TestSignal(t *testing.T) {
	runtest.NeedsBrowser(t)
	for signal, exit := range map[syscall.Signal]int{syscall.SIGINT: 1, syscall.SIGTERM: 1, syscall.SIGHUP: bySignal} {
		t.Run(signal.String(), func(t *testing.T) {
			tr := newTrial(t, hold, noError)
			run := tr.run(t, tr.app, tr.reportTo...)
			tr.awaitArrival(t)
			require.NoError(t, run.Process.Signal(signal))
			tr.check(t, run, exit, "fail skip", "teardown")
		})
	}
}

// TestKill9 covers T5: the only teardown that the app sees is the second run's.
func TestKill9(t *testing.T) {
	runtest.NeedsBrowser(t)
	tr := newTrial(t, hold, noError)
	run := tr.run(t, tr.app, tr.reportTo...)
	tr.awaitArrival(t)
	require.NoError(t, run.Process.Kill())
	assert.Equal(t, bySignal, run.exitCode())
	tr.requireNoBrowser(t, tr.groups)
	require.Eventually(t, func() bool { return len(tr.leftovers(t)) == 0 }, time.Minute, 10*time.Millisecond)
	stale := filepath.Join(tr.temp, "seqtest-browser-stale", "data") // as a power cut leaves, for the next run to remove
	require.NoError(t, os.MkdirAll(stale, 0o700))

	tr.answer <- answerNow
	tr.check(t, tr.run(t, tr.app, tr.reportTo...), 0, "pass pass", "after", "teardown", "later")
}

const appVariable = "SOAK_APP"

// TestGoTestSignal runs itself as the user's test.
func TestGoTestSignal(t *testing.T) {
	runtest.NeedsBrowser(t)
	if url := os.Getenv(appVariable); url != "" {
		seqtest.Run(t, seqtest.Options{BaseURL: url, Parallel: 1, JUnit: "junit.xml", Results: "results.json"})
		return
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			tr := newTrial(t, hold, noError)
			run := tr.launch(t, tr.app, userTest(t, "TestGoTestSignal"))
			tr.awaitArrival(t)
			run.signalGroup(t, signal)
			assert.Contains(t, tr.check(t, run, bySignal, "fail skip", "teardown"), "interrupted by")
			run.assertDiedOf(t, signal)
		})
	}
}

// TestGoTestTimeout runs itself as the user's test.
func TestGoTestTimeout(t *testing.T) {
	runtest.NeedsBrowser(t)
	if url := os.Getenv(appVariable); url != "" {
		seqtest.Run(t, seqtest.Options{BaseURL: url, Parallel: 1, JUnit: "junit.xml", Results: "results.json"})
		return
	}
	tr := newTrial(t, hold, noError)
	t.Setenv(appVariable, tr.app.url)
	self, err := os.Executable()
	require.NoError(t, err)
	run := tr.start(t, self, "-test.run=^TestGoTestTimeout$", "-test.timeout=15s")
	tr.awaitArrival(t)
	assert.Contains(t, tr.check(t, run, 1, "fail skip", "teardown"), "-timeout")
	assert.NotContains(t, run.output.String(), "panic:")
}
