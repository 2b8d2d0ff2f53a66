package recorder_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/author/recorder"
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func TestREC4_Gestures(t *testing.T) {
	runtest.NeedsBrowser(t)
	s := ownStudio(t) // only there can a test choose a file as a person does
	s.Write(t, "a.txt", "a")
	s.Page("/pad", `<body style="margin: 0"><canvas width="200" height="80"></canvas>`)
	k := s.begin(t, `<style>body > * { display: block; margin: 0 }</style><p style="height: 20px"></p>
		<iframe src="/pad" style="border: 0; margin-left: 30px; height: 100px"></iframe>
		<p id="card" draggable="true">Card</p><p id="bin" ondragover="return false" ondrop="log.append('dropped ')">Bin</p>
		<input id="file" type="file" onchange="log.append(files[0].name + ' ')">
		<button id="pick" onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { log.append('picked') }}).click()">Pick</button>
		<p id="log"></p><p style="height: 3000px"></p>`, recorder.Options{})
	drag := func(from, to browser.DragEnd) { k.Do(func() error { return s.theirs.Drag(t.Context(), from, to, 3) }) }
	at := func(x float64) browser.DragEnd { return browser.DragEnd{Point: &browser.Point{X: x, Y: 30}} }
	drag(at(40), at(45))
	drag(at(60), at(66))
	drag(browser.DragEnd{Target: k.Target("#card")}, browser.DragEnd{Target: k.Target("#bin")})
	for _, selector := range []string{"#file", "#pick"} {
		k.Do(func() error {
			_, err := s.theirs.Upload(t.Context(), k.Target(selector), []string{filepath.Join(s.Dir, "a.txt")})
			return err
		})
	}
	k.Assert("#log", "text")
	k.Do(func() error { return s.theirs.Scroll(t.Context(), &browser.Point{X: 400, Y: 300}, 0, 120) })
	recording := k.done()
	assert.Equal(t, []string{
		"click x=40 y=30", `drag from={"x":60,"y":30} to={"x":66,"y":30}`, "drag #card toSelector=#bin",
		`upload #file files=["a.txt"]`, `upload #pick files=["a.txt"]`, "#log text operator=equals right=dropped a.txt picked", "scroll x=400 y=300 deltaY=120",
	}, steps(recording))
	assert.Equal(t, []string{"put a.txt beside the sequence's file, where its upload step looks"}, recording.Warnings)
	replaysGreen(t, s.Env, recording)
}
