package capture_test

import (
	"cmp"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

// The pages draw secrets in red, and other text in blue.
const (
	token      = "kq7-wz3m9xt4-hd82"
	otherToken = "Bj5-pf0yg6rn-Ec1v"
	red        = `<meta name=viewport content="width=device-width"><body style="font: 14px monospace; color: red">`

	knowToken = `assert "left": "{{env:TOKEN}}", "operator": "notEquals", "right": ""`
	shootPNG  = `screenshot viewport "type": "png"`
	fail      = `assert "left": 1, "operator": "equals", "right": 2`
)

func showing(html, secret string) string {
	return strings.NewReplacer("SECRET", secret, "HEAD", secret[:len(secret)/2], "TAIL", secret[len(secret)/2:]).Replace(html)
}

func withToken(value string) runner.RunOptions {
	return runner.RunOptions{Getenv: func(name string) string { return map[string]string{"TOKEN": value}[name] }}
}

func newEnv(t *testing.T, options runner.Options) *runtest.Env {
	runtest.NeedsBrowser(t)
	return runtest.New(t, options)
}

func open(t *testing.T, path string) *image.NRGBA {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	decoded, _, err := image.Decode(file)
	require.NoError(t, err)
	return capture.PaintOver(decoded, nil)
}

// pictures returns the paths of a run's images, traces first.
func pictures(out *result.Sequence) (paths []string) {
	for _, s := range out.Steps {
		if s.Picture != "" {
			paths = append(paths, s.Picture)
		}
	}
	for _, a := range out.Artifacts {
		if a.Kind == result.Image || a.Kind == result.Screenshot {
			paths = append(paths, a.Path)
		}
	}
	return paths
}

// extent returns the rectangle around the pixels that fit.
func extent(picture *image.NRGBA, fits func(color.NRGBA) bool) (around image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if fits(picture.NRGBAAt(x, y)) {
				around = around.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return around
}

func isRed(c color.NRGBA) bool   { return int(c.R) > int(max(c.G, c.B))+60 }
func isBlue(c color.NRGBA) bool  { return int(c.B) > int(max(c.R, c.G))+60 }
func isPaint(c color.NRGBA) bool { return c == capture.PaintColor }

func assertNoRed(t *testing.T, path string) {
	t.Helper()
	assert.Empty(t, extent(open(t, path), isRed), "the red in %s", path)
}

func gallery(t *testing.T, env *runtest.Env, secret string) string {
	// A frame in another process may not be drawn yet, so it has no ink but its secret's.
	env.Page("/frame", showing(red+`<span style="color: transparent">framed</span> SECRET`, secret))
	env.Page("/scrolled", showing(red+`<p style="margin: 300px 0">framed SECRET</p><script>scrollTo(0, 290)</script>`, secret))
	env.Page("/outer", `<body style="margin: 5px 20px"><iframe src="$URL/frame" style="border: 0; width: 210px; height: 36px"></iframe>`)
	html, err := os.ReadFile("testdata/gallery.html")
	require.NoError(t, err)
	return showing(string(html), secret)
}

func TestTwoSecretsGiveTheSamePicture(t *testing.T) {
	env := newEnv(t, runner.Options{})
	const (
		scroll  = `inspect evaluateExpression "expression": "scrollTo(0, 130)"`
		clip    = `screenshot viewport "type": "png", "clip": {"x": 31, "y": 17, "width": 280, "height": 200}`
		element = `screenshot element "type": "png", "selector": "#far"`
	)
	for name, c := range map[string]runtest.Case{
		"desktop": {Steps: []string{knowToken, `screenshot viewport`, scroll, clip, `screenshot fullPage "type": "png"`, fail}},
		"phone":   {Steps: []string{knowToken, scroll, shootPNG, clip, element, fail}, Fields: `"emulate": {"device": "iPhone 6/7/8"}`},
	} {
		t.Run(name, func(t *testing.T) {
			c.FailsAt = len(c.Steps)
			var taken [2][]string
			for i, secret := range []string{token, otherToken} {
				c.Page = gallery(t, env, secret)
				c.Options = withToken(secret)
				out := env.Run(t, c)
				assert.Empty(t, out.Warnings)
				taken[i] = pictures(out)
				require.Len(t, taken[i], 4, out.Notes)
			}
			for i, path := range taken[0] {
				first, second := open(t, path), open(t, taken[1][i])
				assert.Empty(t, difference(first, second), "where %s differs", path)
				assert.NotEmpty(t, extent(first, isRed).Union(extent(first, isBlue)), "the other text in %s", path)
			}
		})
	}
}

func difference(a, b *image.NRGBA) (around image.Rectangle) {
	for y := range max(a.Rect.Dy(), b.Rect.Dy()) {
		for x := range max(a.Rect.Dx(), b.Rect.Dx()) {
			if a.NRGBAAt(x, y) != b.NRGBAAt(x, y) {
				around = around.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return around
}

func TestSecretIsPaintedOverWhereverThePageIsDrawn(t *testing.T) {
	env := newEnv(t, runner.Options{})
	const text = `<p style="margin: 200px"><span style="color: blue">Your token is</span> SECRET</p>`
	for name, c := range map[string]runtest.Case{
		"a page wider than its phone": {Page: `<body style="font: 30px monospace; color: red">` + text, Fields: `"emulate": {"device": "iPhone 6/7/8"}`},
		"scrolled sideways":           {Page: red + text + `<p style="width: 1500px; height: 900px"><script>scrollTo(150, 90)</script>`},
		"right to left":               {Page: `<html dir=rtl>` + red + text + `<p style="width: 1500px; height: 900px"><script>scrollTo(-150, 90)</script>`},
		"in columns":                  {Page: `<html style="writing-mode: vertical-rl" dir=rtl>` + red + text + `<p style="width: 1500px; height: 900px">`},
		"laid out by the viewport":    {Page: red + `<div style="height: 150vh"></div>` + text + `<div style="position: fixed; bottom: 0">SECRET</div><script>scrollTo(0, 1e4)</script>`},
		"replaced built-ins":          {Page: red + text + `<script>var devicePixelRatio = 7, Range = null</script>`},
	} {
		t.Run(name, func(t *testing.T) {
			c.Page = showing(c.Page, token)
			c.Steps = []string{knowToken, shootPNG, `screenshot fullPage "type": "png"`, `screenshot element "type": "png", "selector": "p"`}
			c.Options = withToken(token)
			out := env.Run(t, c)
			assert.Empty(t, out.Warnings)
			require.Len(t, pictures(out), 3)
			for _, path := range pictures(out) {
				assertNoRed(t, path)
			}
			for _, path := range pictures(out)[:2] {
				assert.NotEmpty(t, extent(open(t, path), isBlue), "the other text in %s", path)
			}
		})
	}
}

func TestSecretIsPaintedOverOnADenseScreen(t *testing.T) {
	env := newEnv(t, runner.Options{})
	env.Page("/dense", showing(red+`<div style="width: 1500.67px; height: 60000px"></div>
		<p style="margin: 200px"><span style="color: blue">Your token is</span> SECRET</p><script>scrollTo(0, 1e6)</script>`, token))
	out := env.Run(t, runtest.Case{Options: withToken(token), Steps: []string{
		knowToken,
		`launchChrome "reference": "dense", "url": "$URL/dense", "chromeArgs": ["--force-device-scale-factor=1.5"]`,
		shootPNG + `, "connectionReason": "dense"`,
	}})
	assert.Empty(t, out.Warnings)
	require.Len(t, pictures(out), 1)
	assertNoRed(t, pictures(out)[0])
	assert.NotEmpty(t, extent(open(t, pictures(out)[0]), isBlue))
}

func TestOnlyTheSecretIsPaintedOver(t *testing.T) {
	env := newEnv(t, runner.Options{})
	page := showing(red+`<p>Your token is SECRET, so keep it</p>
		<p style="visibility: hidden">SECRET</p><p hidden>SECRET</p><input type=password value=SECRET>
		<select><option>none<option>SECRET</select><div style="height: 0; overflow: hidden"><p>SECRET</div>`, token)
	plain := open(t, pictures(env.Run(t, runtest.Case{Page: page, Steps: []string{shootPNG}}))[0])
	assert.Empty(t, extent(plain, isPaint), "a run with no secrets")

	painted := open(t, pictures(env.Run(t, runtest.Case{Page: page, Steps: []string{knowToken, shootPNG}, Options: withToken(token)}))[0])
	paint := extent(painted, isPaint)
	assert.Equal(t, paint, difference(plain, painted))
	const letter = 8.4
	assert.InDelta(t, letter*float64(len(token)), paint.Dx(), letter)
	assert.Less(t, paint.Dy(), 25)
}

func TestShortSecretIsPaintedOverAsAWord(t *testing.T) {
	env := newEnv(t, runner.Options{})
	page := red + `<p style="color: blue">PIN</p><p><b>48</b>21</p><p style="color: blue">a<span style="color: red">4821</span></p>`
	assertNoRed(t, pictures(env.Run(t, runtest.Case{Page: page, Steps: []string{knowToken, shootPNG}, Options: withToken("4821")}))[0])
}

func TestCookieIsPaintedOver(t *testing.T) {
	env := newEnv(t, runner.Options{})
	page := showing(red+`SECRET<script>document.cookie = 'session=SECRET'</script>`, token)
	assertNoRed(t, pictures(env.Run(t, runtest.Case{Page: page, Steps: []string{shootPNG}}))[0])
}

func TestPasswordIsPaintedOverInEarlierPictures(t *testing.T) {
	env := newEnv(t, runner.Options{Trace: true})
	env.Page("/sign-in", `<input type=password>`)
	out := env.Run(t, runtest.Case{
		Page: showing(red+`<p style="color: blue">Your first password</p><p style="margin-top: 50px">SECRET</p>`, token),
		Steps: []string{
			shootPNG,
			`screenshot viewport`,
			`navigate goto "url": "$URL/sign-in"`,
			`input type "selector": "input", "text": "` + token + `"`,
		},
	})
	require.Len(t, pictures(out), 6)
	for _, path := range pictures(out) {
		assertNoRed(t, path)
	}
	assert.NotEmpty(t, extent(open(t, out.Steps[0].Picture), isBlue))
}

func TestFailurePaintsOverWhatAPasswordFieldHolds(t *testing.T) {
	env := newEnv(t, runner.Options{})
	page := showing(red+`<p>SECRET</p><input type=password value=SECRET style="color: blue">`, token)
	out := env.Run(t, runtest.Case{Page: page, Steps: []string{`assert "selector": "p", "condition": "present"`, fail}, FailsAt: 2})
	require.Len(t, pictures(out), 1)
	assertNoRed(t, pictures(out)[0])
}

func TestMovingSecretGivesNoPicture(t *testing.T) {
	env := newEnv(t, runner.Options{})
	page := showing(red+`<style>@keyframes slide {to {translate: 900px}}</style><p style="animation: slide 3s linear infinite">SECRET`, token)
	out := env.Run(t, runtest.Case{Page: page, Steps: []string{knowToken, shootPNG, fail}, Options: withToken(token), FailsAt: 3})
	require.Len(t, pictures(out), 1)
	assert.Empty(t, extent(open(t, pictures(out)[0]), func(c color.NRGBA) bool { return !isPaint(c) }))
	assert.Contains(t, strings.Join(out.Warnings, "\n"), "is blank: a secret on the page kept moving")
	assert.Contains(t, strings.Join(out.Notes, "\n"), "gave no screenshot: a secret on the page kept moving")
}

func TestBlinkingSecretIsNeverShown(t *testing.T) {
	env := newEnv(t, runner.Options{})
	page := showing(red+`<p id=p></p><script>
		const blink = () => { p.textContent = p.textContent ? '' : 'SECRET'; requestAnimationFrame(blink); };
		blink();
	</script>`, token)
	out := env.Run(t, runtest.Case{Page: page, Steps: []string{knowToken, shootPNG, shootPNG, shootPNG}, Options: withToken(token)})
	require.Len(t, pictures(out), 3)
	for _, path := range pictures(out) {
		assertNoRed(t, path)
	}
}

func TestPageThatMovesAroundAStillSecretIsPictured(t *testing.T) {
	env := newEnv(t, runner.Options{})
	page := showing(red+`<p>SECRET</p><p id=clock style="color: blue"></p><script>setInterval(() => clock.textContent = performance.now(), 1)</script>`, token)
	out := env.Run(t, runtest.Case{Page: page, Steps: []string{knowToken, shootPNG}, Options: withToken(token)})
	assert.Empty(t, out.Warnings)
	assertNoRed(t, pictures(out)[0])
}

func TestPageSeesNothingOfThePainting(t *testing.T) {
	env := newEnv(t, runner.Options{})
	env.Run(t, runtest.Case{
		Page: showing(red+`<p>It is SECRET</p><script>
			var changes = 0;
			addEventListener('load', () => new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true, characterData: true}));
		</script>`, token),
		Steps:   []string{knowToken, shootPNG, `inspect evaluateExpression "expression": "'changes: ' + (changes + getSelection().rangeCount)"`},
		Options: withToken(token),
		Output:  "changes: 0",
	})
}

func TestPDFWarnsOfASecret(t *testing.T) {
	env := newEnv(t, runner.Options{})
	c := runtest.Case{Page: red + token, Steps: []string{knowToken, `screenshot pdf`}, Options: withToken(otherToken)}
	assert.Empty(t, env.Run(t, c).Warnings)
	c.Options = withToken(token)
	assert.Contains(t, cmp.Or(env.Run(t, c).Warnings...), "may show a secret")
}
