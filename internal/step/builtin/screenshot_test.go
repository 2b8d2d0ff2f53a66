package builtin_test

import (
	"bytes"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func TestScreenshot_Pictures(t *testing.T) {
	runtest.NeedsBrowser(t)
	t.Chdir(t.TempDir())
	env := runtest.New(t, runner.Options{Dir: "sequences"})
	env.Page("/inner", `<body style="margin:0"><div style="margin-top:500px;width:30px;height:20px;background:#0f0"></div>`)
	const page = `<body style="margin:0"><style>html {scrollbar-width:none}</style><div style="height:1500px;background:#f00"></div>
	<div id=tall style="width:200px;height:1000px;background:#00f"></div><iframe style="display:block;border:0;height:100px" src="$OTHER/inner"></iframe>`
	call := openForReads(t, env, page)
	call(`tab create "reference": "in-front"`)
	red, green, blue := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}, color.RGBA{0, 0, 255, 255}
	const tab = `"connectionReason": "unnamed-connection-default"`
	for _, c := range []struct {
		step, format string
		size         image.Point
		fill         color.Color
	}{
		{`viewport ` + tab, "jpeg", image.Pt(1280, 720), nil},
		{`viewport "saveToDisk": "shots/a.png", ` + tab, "png", image.Pt(1280, 720), red},
		{`fullPage ` + tab, "jpeg", image.Pt(1280, 2600), nil},
		{`fullPage "fullPage": false, ` + tab, "jpeg", image.Pt(1280, 720), nil},
		{`fullPage "type": "png", "clip": {"x": 0, "y": 1500, "width": 50, "height": 60}, ` + tab, "png", image.Pt(50, 60), blue},
		{`element "type": "png", "selector": "#tall", ` + tab, "png", image.Pt(200, 1000), blue},
		{`viewport "type": "png", "clip": {"x": 0, "y": 0, "width": 50, "height": 60}, ` + tab, "png", image.Pt(50, 60), blue},
		{`element "type": "png", "selector": "iframe >> div", ` + tab, "png", image.Pt(30, 20), green},
	} {
		out := call(`screenshot ` + c.step)
		data, err := os.ReadFile(out.Get("path").Str())
		require.NoError(t, err)
		picture, format, err := image.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		assert.Equal(t, c.format, format, c.step)
		assert.Equal(t, "image/"+c.format, out.Get("mimeType").Str(), c.step)
		assert.Equal(t, c.size, picture.Bounds().Size(), c.step)
		if c.fill != nil {
			assert.Equal(t, c.fill, color.RGBAModel.Convert(picture.At(0, 0)), c.step)
			assert.Equal(t, c.fill, color.RGBAModel.Convert(picture.At(c.size.X-1, c.size.Y-1)), c.step)
		}
	}
	assert.FileExists(t, "shots/a.png")

	pdf, err := os.ReadFile(call(`screenshot pdf "paperWidthCm": 25.4, "paperHeightCm": 12.7, "timeout": 1, ` + tab).Get("path").Str())
	require.NoError(t, err)
	assert.True(t, bytes.Contains(pdf, []byte("/MediaBox [0 0 720 360]")))

	fails := func(name, step, says string) runtest.Case {
		return runtest.Case{Name: name, Page: page, Steps: []string{`screenshot ` + step}, FailsAt: 1, Says: []string{says}}
	}
	env.Check(t,
		fails("no match", `element "selector": "#none"`, "no element matches"),
		fails("no selector", `element`, `"selector" is required`),
		fails("clip outside", `viewport "clip": {"x": 5000, "y": 0, "width": 5, "height": 5}`, "outside the page"),
		fails("path outside", `viewport "saveToDisk": "../../a.jpg"`, "only under the working directory"),
		fails("G1 a check that would be ignored", `viewport "maxDiffRatio": 0`, "would ignore"),
		fails("G1 a baseline that would be ignored", `viewport "name": "home"`, "belongs to screenshot compare"),
	)
	params, err := jsonv.Parse(`{"action": "pdf", "engine": "weasyprint"}`)
	require.NoError(t, err)
	_, err = env.Engine.Table().CheckStep("screenshot", params)
	assert.ErrorContains(t, err, `"weasyprint" is refused`, "G3")
}

func TestCK4_Compare(t *testing.T) {
	runtest.NeedsBrowser(t)
	t.Chdir(t.TempDir())
	checking := runtest.New(t, runner.Options{Dir: "sequences"})
	settings := config.Default()
	settings.UpdateSnapshots = true
	updating := runtest.New(t, runner.Options{Dir: "sequences", Settings: settings})
	run := func(env *runtest.Env, html, params string, after ...string) *result.Sequence {
		env.Page("/shot", `<style>@keyframes spin {to {rotate: 360deg}} @keyframes in {from {opacity: 0}} #card {width: 300px}</style>
		<div id=card><input autofocus><p style="animation: spin 1s infinite">Busy</p><p style="animation: in 100s">Hello</p>`+html+`</div>`)
		env.Write(t, "shop/home.json", runtest.File("home", `"startUrl": "$URL/shot"`, append([]string{`screenshot compare ` + params}, after...)...))
		tree, seq := env.Load(t, "home")
		session := env.Engine.NewSession(false)
		defer session.Close()
		return session.Run(t.Context(), tree, seq, runner.RunOptions{})
	}
	passes := func(out *result.Sequence) {
		t.Helper()
		assert.Equal(t, result.Pass, out.Verdict, out.Error)
	}
	fails := func(out *result.Sequence, says string, pictures ...string) {
		t.Helper()
		assert.Equal(t, result.Fail, out.Verdict)
		assert.Contains(t, out.Error, says)
		var saved []string
		for _, a := range out.Artifacts {
			if a.Kind == result.Image {
				assert.FileExists(t, a.Path)
				saved = append(saved, filepath.Base(a.Path))
			}
		}
		assert.Equal(t, pictures, saved)
	}
	const (
		card     = `"name": "card", "selector": "#card"`
		once     = card + `, "timeoutMs": 0`
		baseline = "sequences/shop/home.json.snapshots/card.png"
		clock    = `<p id=clock>0</p><script>(function tick() { clock.textContent = performance.now(); requestAnimationFrame(tick) })()</script>`
	)
	all := []string{"card-expected.png", "card-actual.png", "card-diff.png"}

	fails(run(checking, `<p>Total 13.50</p>`, card), "there is no baseline", "card-actual.png")
	assert.NoFileExists(t, baseline)
	passes(run(updating, `<p>Total 13.50</p>`, card))
	written, err := os.ReadFile(baseline)
	require.NoError(t, err)

	passes(run(checking, `<p>Total 13.50</p>`, card,
		`wait "timeoutMs": 1000, "expression": "document.getAnimations().some((a) => a.playState === 'running') && !document.adoptedStyleSheets.length"`))
	passes(run(checking, `<p id=late>…</p><script>setTimeout(() => late.textContent = 'Total 13.50', 600)</script>`, card+`, "timeoutMs": 20000`))
	for _, changed := range []string{`<p>Total 18.50</p>`, `<p>Total 13,50</p>`, `<p style="color:#030">Total 13.50</p>`} {
		fails(run(checking, changed, once), "pixels differ", all...)
	}
	passes(run(checking, `<p>Total 18.50</p>`, card+`, "maxDiffRatio": 0.01`))
	fails(run(checking, `<p>Total 13.50</p><p>More</p>`, once+`, "maxDiffRatio": 1`), "300x", all...)
	kept, err := os.ReadFile(baseline)
	require.NoError(t, err)
	assert.Equal(t, written, kept, "a failure leaves the baseline alone")

	fails(run(updating, clock, `"name": "clock", "timeoutMs": 0`), "does not hold still", "clock-actual.png", "clock-diff.png")
	passes(run(updating, clock, `"name": "clock", "mask": "#clock"`))
	passes(run(checking, clock, `"name": "clock", "mask": ["#clock", "#none"]`))

	fails(run(checking, "", `"name": "../card"`), `"name" must be a name`)
	require.NoError(t, os.WriteFile(baseline, []byte("not a picture"), 0o644))
	fails(run(checking, "", card), "cannot read the baseline")
}
