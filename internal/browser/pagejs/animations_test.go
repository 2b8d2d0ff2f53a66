package pagejs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const animationStyles = `<style>
	@property --shift { syntax: '<length>'; inherits: true; initial-value: 0px }
	@media screen { @keyframes slide { to { translate: var(--far, 500px) } } }
	@keyframes grow { to { height: 500px } }
	@keyframes fade { to { opacity: .5; background-color: red; box-shadow: 0 0 9px } }
	@keyframes fade-and-shift { to { opacity: .5; --shift: 500px } }
	@keyframes fade-and-grow { 50% { opacity: .5 } to { padding: 500px } }
	div, .before::before { content: ''; display: block; height: 20px }
	[style*=animation-name], .before::before { animation-duration: 100s !important; animation-timing-function: linear !important }
</style>`

// movesInAnimation seeks each running animation of the page, and says whether #t is then somewhere else.
const movesInAnimation = `(() => {
	const roots = [document, ...deepElements(document).map((el) => el.shadowRoot).filter(Boolean)];
	const place = () => JSON.stringify(t.getBoundingClientRect());
	const before = place();
	for (const each of roots.flatMap((root) => root.getAnimations())) if (each.playState === 'running') each.currentTime = 90000;
	return place() !== before;
})()`

func TestInputWaitsForFramesOnlyIfAnAnimationMovesItsTarget(t *testing.T) {
	const button = `<button id=t>Go</button>`
	shadow := func(html string) string {
		return `<section><template shadowrootmode=open>` + animationStyles + html + `</template>`
	}
	moving := []string{
		`<button id=t style="animation-name: slide">Go</button>`,
		`<div style="animation-name: slide">` + button + `</div>`,
		`<div style="animation-name: grow"></div>` + button,
		`<div style="animation-name: fade-and-grow"></div>` + button,
		`<button id=t><div style="animation-name: grow"></div></button>`,
		`<style>.before::before { animation-name: grow }</style><p class=before>` + button,
		`<div style="position: fixed"><div style="animation-name: grow"></div>` + button + `</div>`,
		`<div style="animation-name: fade-and-shift"><button id=t style="margin-left: var(--shift)">Go</button></div>`,
		`<div style="animation-name: fade-and-shift; margin-top: var(--shift)"></div>` + button,
		`<svg><g id=t><rect width=9 height=9 style="animation-name: slide"/></g></svg>`,
		`<div style="animation-name: slide">` + shadow(button),
		shadow(`<div style="animation-name: slide">` + shadow(button)),
		shadow(`<div style="animation-name: slide"><slot></slot></div>`) + button,
		`<div style="position: absolute; animation-name: grow; anchor-name: --a"></div>` +
			`<button id=t style="position: absolute; position-anchor: --a; top: anchor(bottom)">Go</button>`,
		`<div style="position: absolute"><div style="animation-name: grow"></div><p style="anchor-name: --a">A</p></div>` +
			`<button id=t style="position: absolute; top: anchor(--a bottom)">Go</button>`,
	}
	still := []string{
		button,
		`<button id=t style="animation-name: fade">Go</button>`,
		`<div style="animation-name: fade">` + button + `</div>`,
		`<div style="animation-name: slide"></div>` + button,
		`<button id=t><div style="animation-name: slide"></div></button>`,
		`<div style="position: fixed"><div style="animation-name: grow"></div></div>` + button,
		`<div style="animation-name: slide"></div><div style="position: fixed">` + button + `</div>`,
		`<button id=t style="animation-name: slide; animation-play-state: paused">Go</button>`,
	}
	page := openSnippets(t)
	for moves, snippets := range map[bool][]string{true: moving, false: still} {
		for _, html := range snippets {
			page.show(animationStyles + html)
			var got struct{ Waits, Moves bool }
			page.ask("{waits: mayBeMovedByAnimation(t), moves: "+movesInAnimation+"}", &got)
			html = strings.ReplaceAll(html, animationStyles, "")
			assert.Equal(t, moves, got.Moves, "the example is wrong: %s", html)
			assert.Equal(t, moves, got.Waits, html)
		}
	}
}
