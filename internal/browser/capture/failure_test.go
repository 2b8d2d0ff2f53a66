package capture_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestFailureIsPicturedOnAnyKindOfPage(t *testing.T) {
	env := newEnv(t, runner.Options{})
	serve := func(path, body string, header http.Header) string {
		env.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			for name, values := range header {
				w.Header()[name] = values
			}
			_, _ = io.WriteString(w, showing(body, token))
		})
		return `navigate goto "url": "$URL` + path + `"`
	}
	typed := func(kind string) http.Header { return http.Header{"Content-Type": {kind}} }
	for name, steps := range map[string][]string{
		"JSON":            {serve("/json", `{"key": "SECRET"}`, typed("application/json"))},
		"XML":             {serve("/xml", `<key>SECRET</key>`, typed("text/xml"))},
		"SVG":             {serve("/svg", `<svg xmlns="http://www.w3.org/2000/svg"><text y="20" fill="red">SECRET</text></svg>`, typed("image/svg+xml"))},
		"reused SVG text": {serve("/use", red+`<svg><defs><text id=t y=20 fill=red>SECRET</text></defs><use href="#t" y=40 /></svg>`, typed("text/html"))},
		"no scripts":      {serve("/sandboxed", red+`SECRET`, http.Header{"Content-Type": {"text/html"}, "Content-Security-Policy": {"sandbox"}})},
		"paused":          {serve("/paused", red+`<i style="color: blue">It is</i> SECRET`, typed("text/html")), shootPNG, `execution pause`},
		"a modal dialog":  {serve("/dialog", red+`<div style="height: 0; overflow: hidden"><dialog id=d style="color: red; border: 0">SECRET</dialog></div><script>d.showModal()</script>`, typed("text/html"))},
		"rarer elements": {serve("/rarer", red+`<div style="display: contents">SECRET</div><details open><summary style="display: block">SECRET</summary>SECRET</details>
			<ruby><rt>SECRET</ruby> <math><mtext>SECRET</mtext></math> <object>SECRET</object><fieldset style="overflow: hidden"><legend>SECRET</legend></fieldset>`, typed("text/html"))},
		"gutters": {serve("/gutters", red+`<style>html {scrollbar-gutter: stable both-edges} ::-webkit-scrollbar {width: 30px}</style>SECRET<p style="height: 3000px">`, typed("text/html"))},
	} {
		t.Run(name, func(t *testing.T) {
			steps = append(append([]string{knowToken}, steps...), fail)
			out := env.Run(t, runtest.Case{Steps: steps, Options: withToken(token), FailsAt: len(steps)})
			require.Empty(t, out.Notes)
			taken := pictures(out)
			require.NotEmpty(t, taken)
			assertNoRed(t, taken[len(taken)-1])
			assert.False(t, extent(open(t, taken[len(taken)-1]), isPaint).Empty(), "nothing is painted")
		})
	}
}

func TestFailureOfAnAnimatedPageWithCookiesIsPictured(t *testing.T) {
	env := newEnv(t, runner.Options{})
	out := env.Run(t, runtest.Case{
		Page: showing(`<style>@keyframes slide {to {translate: 900px}} p, iframe {animation: slide 3s linear infinite}</style>
			<p>Your order was placed</p><p>Administrator</p><iframe src="$OTHER/none"></iframe><iframe></iframe>
			<iframe loading=lazy src="/none" style="margin-top: 9000px"></iframe><script>
			document.cookie = 'session=SECRET';
			document.cookie = 'flash=Your%20order%20was%20placed';
			document.cookie = 'role=administrator';
		</script>`, token),
		Steps:   []string{`assert "selector": "p", "condition": "present"`, fail},
		FailsAt: 2,
	})
	require.Len(t, pictures(out), 1, out.Notes)
	assert.Empty(t, extent(open(t, pictures(out)[0]), isPaint))
}

func TestFailureToLoadIsPictured(t *testing.T) {
	env := newEnv(t, runner.Options{})
	env.Mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	out := env.Run(t, runtest.Case{Steps: []string{knowToken, `navigate goto "url": "$URL/broken"`}, Options: withToken(token), FailsAt: 2})
	assert.Len(t, pictures(out), 1, out.Notes)
}
