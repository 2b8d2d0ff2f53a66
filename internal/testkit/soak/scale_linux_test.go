//go:build soak

package soak

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScaleHTTP(t *testing.T) {
	a := newApp(t)
	var writes atomic.Int64
	a.HandleFunc("POST /echo", func(w http.ResponseWriter, r *http.Request) {
		writes.Add(1)
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	})
	for _, count := range []int{1000, 10000} {
		p := newProject(t)
		for i := range count {
			var steps []string
			for n := i; n < i+3; n++ {
				steps = append(steps, fmt.Sprintf(`request "url": "/echo", "method": "POST", "json": {"n": %d}, "saveAs": "r"`, n),
					fmt.Sprintf(`assert "left": "{{var:r.body.n}}", "operator": "equals", "right": %d`, n))
			}
			p.write(t, fmt.Sprint("s", i), "", steps...)
		}
		writes.Store(0)
		began := time.Now()
		run := p.run(t, a, "--junit", "junit.xml")
		require.Zero(t, run.exitCode(), &run.output)
		took, peak := time.Since(began), run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10
		t.Logf("%d HTTP-only sequences: %v, %d MB at the peak", count, took.Round(time.Millisecond), peak)
		assert.EqualValues(t, 3*count, writes.Load())
		assert.Less(t, int(peak), 300)
	}
}

// megabytes returns a process's proportional set size, which counts shared pages once over all.
func megabytes(pid int) float64 {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, rest, _ := strings.Cut(string(data), "\nPss:")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes) // a process that has gone uses none
	return kilobytes / 1024
}

func TestScaleBrowser(t *testing.T) {
	const count, window = 500, 100
	for name, fields := range map[string]string{"reused contexts": "", "new contexts": `, "emulate": {"viewport": {"width": %d, "height": 600}}`} {
		t.Run(name, func(t *testing.T) {
			a, p := newApp(t), newProject(t)
			var done atomic.Int64
			a.HandleFunc("POST /save", func(http.ResponseWriter, *http.Request) { done.Add(1) })
			for i := range count {
				p.write(t, fmt.Sprint("s", i), `"startUrl": "/"`+strings.Replace(fields, "%d", fmt.Sprint(600+i), 1),
					`input type "selector": "#name", "text": "some text"`, clickSave, strings.Replace(saved, "300", "5000", 1))
			}
			run, groups := p.run(t, a), map[int]bool{}
			exited := make(chan int, 1)
			go func() { exited <- run.exitCode() }()
			var own, browser [count/window + 1]float64 // the peak in each window
			for len(exited) == 0 {
				at, sum := done.Load()/window, 0.0
				for _, each := range p.browsers(groups) {
					sum += megabytes(each.pid)
				}
				own[at], browser[at] = max(own[at], megabytes(run.Process.Pid)), max(browser[at], sum)
				time.Sleep(500 * time.Millisecond)
			}
			require.Zero(t, <-exited, &run.output)
			t.Logf("peak MB in each %d sequences: seqtest %.0f, Chromium %.0f", window, own[:count/window], browser[:count/window])
			assert.Less(t, own[4], 1.25*own[1]+10)
			assert.Less(t, browser[4], 1.25*browser[1])
		})
	}
}

func TestScalePages(t *testing.T) {
	a, p := newApp(t), newProject(t)
	const controls = `<!doctype html><label>Name <input></label><button onclick="out.textContent = 'saved'">Save</button><p id=out></p>`
	for path, content := range map[string]string{
		"/elements": controls + strings.Repeat("<div><span>row</span> <a href=#>link</a> <b>text</b></div>", 25000) + `<button onclick="out.textContent = 'last'">Last</button>`,
		"/logs":     controls + `<script>for (let i = 0; i < 100000; i++) console.log('line', i)</script><button onclick="out.textContent = 'last'">Last</button>`,
	} {
		a.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) })
		p.write(t, path[1:], "", `navigate goto "url": "`+path+`"`, `input type "selector": "label=Name", "text": "Ada"`,
			`input click "selector": "role=button[name=Save]"`, saved, `input click "selector": "text=Last"`,
			`assert "selector": "p:has-text(\"last\")", "condition": "visible"`, `content findInteractive`, `dom snapshot`, `console recent`)
	}
	run := p.run(t, a, "--parallel", "1")
	require.Zero(t, run.exitCode(), &run.output)
	for _, seq := range run.results(t).Sequences {
		var steps []string
		for _, s := range seq.Steps {
			steps = append(steps, fmt.Sprintf("%s %d", s.Summary, s.DurationMs))
		}
		t.Logf("100,000 %s: %d ms (%s)", seq.Name, seq.DurationMs, strings.Join(steps, "; "))
	}
}
