package capture_test

import (
	"bytes"
	"image"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func paintedShot(t *testing.T, page *browser.Page, shot capture.Shot) *image.NRGBA {
	t.Helper()
	shot.Secrecy.Secrets = secret.New()
	shot.Secrecy.Secrets.Add(token)
	picture, err := capture.Screenshot(t.Context(), page, shot)
	require.NoError(t, err)
	painted, err := picture.Paint()
	require.NoError(t, err)
	require.NoError(t, painted.Blank)
	decoded, _, err := image.Decode(bytes.NewReader(painted.Data))
	require.NoError(t, err)
	return capture.PaintOver(decoded, nil)
}

// A person's browser has scrollbars, which a picture of the whole page takes away for a moment.
func TestSecretIsPaintedOverBesideScrollbars(t *testing.T) {
	env := newEnv(t, runner.Options{})
	env.Page("/tall", showing(red+`<p style="text-align: right; height: 2000px"><span style="color: blue">It is</span> SECRET`, token))
	page := runtest.Attach(t, runtest.StartBrowser(t, "about:blank"), "about:blank")
	require.NoError(t, page.Goto(t.Context(), env.URL+"/tall", "load"))
	for _, shot := range []capture.Shot{{}, {FullPage: true}} {
		picture := paintedShot(t, page, shot)
		assert.Empty(t, extent(picture, isRed))
		assert.NotEmpty(t, extent(picture, isBlue))
	}
}

func TestFrameThatHangsIsPaintedOverWhole(t *testing.T) {
	env := newEnv(t, runner.Options{Browser: "chromium"}) // which gives each site a process
	env.Page("/frame", showing(red+`SECRET<script>
		onmessage = () => { const request = new XMLHttpRequest(); request.open('GET', '/never', false); request.send(); };
	</script>`, token))
	hung := make(chan struct{})
	env.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) {
		close(hung)
		<-r.Context().Done()
	})
	env.Mux.HandleFunc("/hung", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-hung:
		case <-r.Context().Done():
		}
	})
	out := env.Run(t, runtest.Case{
		Page: red + `<p style="color: blue">Around it</p><iframe src="$OTHER/frame" style="border: 0"></iframe>`,
		Steps: []string{
			knowToken,
			`inspect evaluateExpression "expression": "frames[0].postMessage('', '*')"`,
			`request "url": "$URL/hung"`,
			shootPNG,
		},
		Options: withToken(token),
	})
	picture := open(t, pictures(out)[0])
	assert.Equal(t, image.Pt(300, 150), extent(picture, isPaint).Size())
	assert.NotEmpty(t, extent(picture, isBlue))
}
