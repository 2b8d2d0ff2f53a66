package builtin_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	setClock   = `clock set "time": "2031-05-01T10:00:00Z"`
	pauseClock = `clock pause`
	// dated shows the year in which it was loaded, and has a log.
	dated = `<p id=year></p><p id=log></p><script>year.textContent = new Date().getUTCFullYear(); const say = (text) => log.append(text + ';')</script>`
)

func advanceClock(ms int) string { return fmt.Sprintf(`clock advance "ms": %d`, ms) }

// showsNow does not poll, so it also proves that the step before it had settled.
func showsNow(selector, text string) string {
	return fmt.Sprintf(`assert "selector": %q, "condition": "text", "operator": "equals", "right": %q, "timeoutMs": 0`, selector, text)
}

func holdsNow(expression string) string {
	return fmt.Sprintf(`wait "expression": %q, "timeoutMs": 1`, expression)
}

// CLK-1.
func TestTheClockSetsTheDate(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Page("/dated", dated)
	e.Page("/family", `<iframe id=near src=/dated></iframe><iframe id=far src=$OTHER/dated></iframe><iframe sandbox src=/dated></iframe><a href=/dated target=_blank>Open</a>`)
	e.Check(t,
		runtest.Case{Name: "before the first page, and it runs on", Steps: []string{
			setClock, `navigate goto "url": "/dated"`, showsNow("#year", "2031"), `wait "expression": "Date.now() > Date.UTC(2031, 4, 1, 10, 0, 0, 20)"`,
		}},
		runtest.Case{Name: "everywhere that tells it", Page: dated, Steps: []string{
			pauseClock, setClock, advanceClock(1500), `navigate reload`,
			holdsNow(`new Date().toISOString() === '2031-05-01T10:00:01.500Z' && Date.now() === +new Date() && Date().includes('2031')`),
			holdsNow(`new Intl.DateTimeFormat('en').format().endsWith('2031') && Intl.DateTimeFormat('en').formatToParts().at(-1).value === '2031'`),
			holdsNow(`+new Date(5) === 5 && new Date() instanceof Date && new Date().constructor === Date && +new (class extends Date {})() === Date.now()`),
			holdsNow(`!window.Temporal || Temporal.Now.plainDateISO().year === 2031`),
			holdsNow(`new Event('x').timeStamp === performance.now()`),
		}},
		runtest.Case{Name: "in frames, popups and later tabs", Steps: []string{
			setClock, `navigate goto "url": "/family"`, showsNow("#near >> #year", "2031"), showsNow("#far >> #year", "2031"),
			`input click "selector": "a", "popup": "opened"`, showsNow("#year", "2031") + `, "connectionReason": "opened"`,
			advanceClock(366 * 24 * 3600 * 1000), holdsNow(`new Date().getUTCFullYear() === 2032`) + `, "connectionReason": "opened"`,
			`tab create "reference": "later", "url": "$URL/dated"`, showsNow("#year", "2032") + `, "connectionReason": "later"`,
		}},
		runtest.Case{Name: "no time", Page: dated, Steps: []string{`clock set "time": "2031-05-01"`}, FailsAt: 1, Says: []string{"RFC 3339"}},
	)
}

func TestTheClockFiresTimers(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Mux.HandleFunc("/news", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "news") })
	e.Page("/dated", dated)
	const fetches = dated + `<script>setInterval(async () => say(await (await fetch('/news')).text()), 60000)</script>`
	e.Page("/fetches", fetches)
	button := func(script string) string { return dated + `<button onclick="` + script + `">Go</button>` }
	const click = `input click "selector": "button"`
	e.Check(t,
		runtest.Case{
			Name: "in order, with those that they set",
			Page: button(`const began = Date.now(), at = (name) => say(name + (Date.now() - began));
				setTimeout(at, 300, 'c'); setTimeout(at, 301, 'late'); clearTimeout(setTimeout(at, 50, 'cleared'));
				const every = setInterval(at, 120, 'i'); setTimeout(() => clearInterval(every), 250);
				new Promise((done) => setTimeout(done, 100)).then(() => { at('a'); setTimeout(at, 100, 'b') })`),
			Steps: []string{pauseClock, click, showsNow("#log", ""), advanceClock(300), showsNow("#log", "a100;i120;b200;i240;c300;")},
		},
		runtest.Case{Name: "that were set before it came, and settles", Page: fetches, Steps: []string{advanceClock(150_000), showsNow("#log", "news;news;")}},
		runtest.Case{Name: "in frames", Page: `<iframe id=near src=/fetches></iframe><iframe id=far src=$OTHER/fetches></iframe>`, Steps: []string{
			advanceClock(60_000), showsNow("#near >> #log", "news;"), showsNow("#far >> #log", "news;"),
		}},
		runtest.Case{Name: "that navigate", Page: `<script>setTimeout(() => location = '/dated', 3600000)</script>`, Steps: []string{
			setClock, advanceClock(3_600_000), showsNow("#year", "2031"),
		}},
		runtest.Case{Name: "that set each other without delay", Page: button(`(async () => { for (;;) await new Promise((done) => setTimeout(done)) })()`), Steps: []string{
			pauseClock, click, advanceClock(1000),
		}},
		runtest.Case{Name: "after it resumes", Page: button(`setTimeout(say, 0, 'due'); setTimeout(say, 20, 'once'); let n = 0; const i = setInterval(() => ++n === 2 && (clearInterval(i), say('twice')), 30)`), Steps: []string{
			pauseClock, click, showsNow("#log", "due;"), `clock resume`, `assert "selector": "#log", "condition": "text", "operator": "equals", "right": "due;once;twice;"`,
		}},
		runtest.Case{
			Name: "that throw", Fields: `"rules": 2`, Page: `<script>setTimeout(() => { throw new Error('expired badly') }, 60000)</script>`,
			Steps: []string{advanceClock(60_000), holdsNow("true")}, FailsAt: 1, Says: []string{"expired badly"},
		},
	)
	out := e.Run(t, runtest.Case{Fields: `"rules": 2`, Page: button(`setTimeout(say, 100, 'fired')`), Steps: []string{
		pauseClock, click, `assert "selector": "text=fired", "condition": "absent"`,
	}})
	require.Empty(t, out.Steps[2].Notes, "a paused timer is not pending work")
}

func TestTheClockDoesNotReachTheNextSequence(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Page("/dated", dated+`<script>setTimeout(say, 10, 'fired')</script>`)
	const visit = `navigate goto "url": "$URL/dated"`
	realTime := []string{visit, showsNow("#log", "fired;"), holdsNow(`Math.abs(Date.now() - performance.timeOrigin) < 6e5`)}
	e.Run(t, runtest.Case{Steps: []string{setClock, pauseClock, visit}})
	e.Run(t, runtest.Case{Steps: realTime})

	// Nor in a tab that both borrow.
	e.Helper(t, "stops", "", setClock, pauseClock, visit)
	e.Helper(t, "follows", "", realTime...)
	session := e.Engine.NewSession(true)
	defer session.Close()
	require.NoError(t, session.Call(t.Context(), "launchChrome", jsonv.NewObject().With("reference", jsonv.NewString("shared"))).Err)
	for _, name := range []string{"stops", "follows"} {
		tree, seq := e.Load(t, name)
		out := session.Run(t.Context(), tree, seq, runner.RunOptions{Connection: "shared"})
		require.Equal(t, result.Pass, out.Verdict, out.Error)
	}
}

// CLK-1.
func TestAPausedClockStallsNoStep(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Page("/dated", dated)
	const late = dated + `<input><button style="margin-top: 200vh" onclick="fetch('/dated').then(() => say('fetched'))">Go</button>`
	e.Check(t,
		runtest.Case{Name: "input, settling, checks and navigation", Fields: `"rules": 2`, Page: late, Steps: []string{
			pauseClock, setClock, `input type "selector": "input", "text": "ab", "delay": 5`, `input click "selector": "button"`, showsNow("#log", "fetched;"),
			`wait "ms": 20`, `assert "selector": "dialog", "condition": "absent"`, `screenshot viewport`,
			`navigate goto "url": "$OTHER/dated"`, `navigate back`, holdsNow(`Date.now() === Date.UTC(2031, 4, 1, 10)`),
			`clock resume`, `wait "expression": "Date.now() > Date.UTC(2031, 4, 1, 10)"`,
		}},
		runtest.Case{Name: "a check runs out of time", Page: dated, FailsAt: 2, Says: []string{"waited"}, Steps: []string{
			pauseClock, `assert "selector": "dialog", "condition": "visible", "timeoutMs": 50`,
		}},
	)
}
