package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const app = "http://app.test"

// play sends messages in order. Each is a word below, for tab1's main frame unless
// it starts with "inner" (an iframe) or "remote" (an iframe in another process).
func (b *fakeBrowser) play(messages ...string) {
	for _, message := range messages {
		session, frame, parent := "tab1", "tab1", ""
		if rest, ok := strings.CutPrefix(message, "inner "); ok {
			frame, parent, message = "inner", "tab1", rest
		} else if rest, ok := strings.CutPrefix(message, "remote "); ok {
			session, frame, message = "remote", "remote", rest
		}
		word, arg, _ := strings.Cut(message, " ")
		about := fmt.Sprintf(`{"frameId":%q,"url":%q,"disposition":"currentTab"}`, frame, app+arg)
		switch word {
		case "reply":
			b.reply("Page.navigate", fmt.Sprintf(`{"loaderId":"1","errorText":%q}`, arg))
		case "attach":
			b.attach("tab1", frame, `"type":"iframe"`)
		case "commit":
			b.emit(session, "Page.frameNavigated", fmt.Sprintf(`{"frame":{"id":%q,"parentId":%q,"url":%q}}`, frame, parent, app+arg))
		case "errorpage":
			b.emit(session, "Page.frameNavigated", fmt.Sprintf(`{"frame":{"id":%q,"url":"chrome-error://chromewebdata/","unreachableUrl":%q}}`, frame, app+arg))
		case "detach":
			b.emit("", "Target.detachedFromTarget", fmt.Sprintf(`{"sessionId":%q}`, session))
		case "exit":
			b.close()
		default:
			method := map[string]string{
				"request": "Page.frameRequestedNavigation", "start": "Page.frameStartedLoading", "stop": "Page.frameStoppedLoading",
				"parsed": "Page.domContentEventFired", "load": "Page.loadEventFired", "within": "Page.navigatedWithinDocument",
				"crash": "Inspector.targetCrashed",
			}[word]
			require.NotEmpty(b.t, method, "unknown message %q", message)
			b.emit(session, method, about)
		}
	}
}

// playOut plays a list of messages, and requires that the task ends at the last one and no sooner.
func (b *fakeBrowser) playOut(k task, list string) error {
	b.t.Helper()
	for message := range strings.SplitSeq(list, ", ") {
		require.False(b.t, k.ended(), "it ended before %q", message)
		b.play(message)
	}
	return k.result(b.t)
}

func TestGotoEndsWithTheMessageThatDecidesIt(t *testing.T) {
	for name, c := range map[string]struct {
		messages, path, err string
		parsedOnly          bool
	}{
		"the load follows the reply":   {messages: "start, reply, commit /a, parsed, load", path: "/a"},
		"the load precedes the reply":  {messages: "start, commit /a, parsed, load, stop, reply", path: "/a"},
		"the reply precedes the start": {messages: "reply, start, commit /a, load", path: "/a"},
		"parsing is enough if asked":   {messages: "start, reply, commit /a, parsed", path: "/a", parsedOnly: true},
		"the old document loads late":  {messages: "start, reply, parsed, load, commit /a, load", path: "/a"},
		"the page calls stop()":        {messages: "start, reply, commit /a, stop", path: "/a"},
		"the server redirects":         {messages: "start, reply, commit /b, load", path: "/b"},
		"the page moves on as it loads": {
			messages: "start, reply, commit /a, request /b, stop, start, commit /b, load", path: "/b"},
		"the page changes its URL as it loads": {messages: "start, reply, commit /a, within /b, load", path: "/b"},
		"an iframe loads first": {
			messages: "start, reply, commit /a, inner start, inner commit /i, inner within /j, inner stop, load", path: "/a"},
		"an iframe in another process loads first": {
			messages: "start, reply, commit /a, remote attach, remote commit /i, remote parsed, remote load, parsed", path: "/a", parsedOnly: true},
		"an iframe crashes": {messages: "start, reply, commit /a, remote attach, remote crash, remote detach, load", path: "/a"},
		"an error status has no content": {
			messages: "start, reply net::ERR_HTTP_RESPONSE_CODE_FAILURE, errorpage /a, load", path: "/a"},

		"nothing listens":          {messages: "start, reply net::ERR_CONNECTION_REFUSED", err: "cannot load " + app + "/a: net::ERR_CONNECTION_REFUSED"},
		"another navigation wins":  {messages: "start, request /b, reply net::ERR_ABORTED", err: "cannot load " + app + "/a: net::ERR_ABORTED"},
		"the page moves on, fails": {messages: "start, reply, commit /a, request /b, start, errorpage /b, load", err: "the browser shows its error page for " + app + "/b"},
		"a crash before the reply": {messages: "start, crash", err: "the page crashed"},
		"a crash before the load":  {messages: "start, reply, commit /a, crash", err: "the page crashed"},
		"the tab closes":           {messages: "start, reply, commit /a, detach", err: "the page was closed"},
		"the browser exits":        {messages: "start, reply, exit", err: "the browser exited or its connection was lost"},
	} {
		t.Run(name, func(t *testing.T) {
			withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
				b.hold("Page.navigate")
				err := b.playOut(start(func() error {
					if c.parsedOnly {
						return page.Goto(t.Context(), app+"/a", "domcontentloaded")
					}
					return page.Goto(t.Context(), app+"/a", "load")
				}), c.messages)
				if c.err != "" {
					require.EqualError(t, err, c.err)
					return
				}
				require.NoError(t, err)
				assert.Equal(t, app+c.path, page.URL())
			})
		})
	}
}

func TestGotoWithinTheDocumentWaitsForNoLoad(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		b.hold("Page.navigate")
		b.hold("Runtime.evaluate")
		before := page.Mark()
		going := start(func() error { return page.Goto(t.Context(), app+"/#end", "load") })
		b.reply("Page.navigate", `{}`)
		require.False(t, going.ended(), "the page has yet to announce its URL")
		b.play("within /#end")
		b.reply("Runtime.evaluate", `{}`)
		require.NoError(t, going.result(t))
		assert.Equal(t, app+"/#end", page.URL())
		assert.True(t, page.Moved(before))
	})
}

func TestALoadThatNeverEndsStopsWithItsContext(t *testing.T) {
	for messages, busyWith := range map[string]string{
		"start":                   "the server has not answered the page's navigation",
		"start, reply, commit /a": "the page has not finished loading",
	} {
		withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
			b.hold("Page.navigate")
			late := errors.New("late")
			ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, late)
			defer cancel()
			began := time.Now()
			going := start(func() error { return page.Goto(ctx, app+"/a", "load") })
			b.play(strings.Split(messages, ", ")...)
			assert.Equal(t, late, <-going)
			assert.Equal(t, time.Minute, time.Since(began))
			assert.Contains(t, page.BusyWith(t.Context()), busyWith)
		})
	}
}

func TestSettleWaitsForANavigationThatInputStarted(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		before := page.Mark()
		b.play("inner start", "request /b") // the iframe took no input, so it may go on loading
		var changed bool
		settling := start(func() (err error) {
			changed, err = page.Settle(t.Context(), before, time.Minute)
			return err
		})
		require.NoError(t, b.playOut(settling, "start, commit /b, load, stop"))
		assert.True(t, changed)
		assert.Empty(t, page.Unsettled())
	})
}

func TestSettleSaysWhatOutlastedItsLimit(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		before, began := page.Mark(), time.Now()
		b.play("request /b", "start")
		_, err := page.Settle(t.Context(), before, 5*time.Second)
		require.NoError(t, err)
		assert.Equal(t, 5250*time.Millisecond, time.Since(began))
		assert.Equal(t, []string{"a navigation"}, page.Unsettled())
	})
}
