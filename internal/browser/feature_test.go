package browser

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

func sending(method string) Feature {
	return Feature{Name: method, Setup: func(*cdp.Session) []proto.Request { return []proto.Request{cdp.Command(method, nil)} }}
}

func (b *fakeBrowser) sessionsGiven(method string) (ids []string) {
	for _, c := range b.sent(method) {
		ids = append(ids, c.SessionID)
	}
	return ids
}

func TestAFeatureReachesEachSessionUntilItIsDisabled(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		b.attach("tab1", "early", `"type":"iframe"`)
		synctest.Wait()
		require.NoError(t, page.Enable(t.Context(), sending("Test.on")))
		b.attach("tab1", "worker", `"type":"worker"`)
		synctest.Wait()
		page.Disable("Test.on")
		b.attach("tab1", "late", `"type":"iframe"`)
		assert.Equal(t, []string{"tab1", "early", "worker"}, b.sessionsGiven("Test.on"))
	})
}

func TestAPopupGetsOnlyWhatItsOpenerPassesOn(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		passed := sending("Test.passed")
		passed.Inherit = func(*Page) Feature { return passed }
		require.NoError(t, page.Enable(t.Context(), passed))
		require.NoError(t, page.Enable(t.Context(), sending("Test.kept")))
		b.attach("", "popup", `"type":"page","browserContextId":"context1","openerId":"tab1"`)
		b.attach("", "stranger", `"type":"page","browserContextId":"context1"`)
		assert.Equal(t, []string{"tab1", "popup"}, b.sessionsGiven("Test.passed"))
		assert.Equal(t, []string{"tab1"}, b.sessionsGiven("Test.kept"))
	})
}

func TestATabThatHadAFeatureIsReusedWithANewSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		pool.page().Instance().Close()
		page := pool.page()
		require.Equal(t, "tab1", page.Session().ID, "without a feature the session is kept")
		require.NoError(t, page.Enable(t.Context(), sending("Runtime.evaluate"))) // a harmless call
		page.Instance().Close()
		next := pool.page()
		assert.Equal(t, "context1", next.Instance().ContextID())
		assert.Equal(t, "tab1 again", next.Session().ID)
		assert.False(t, next.Enabled("Runtime.evaluate"))
	})
}

func TestASpareContextInWhichAWorkerStartsIsNotHandedOut(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		page.Instance().Close()
		require.Empty(t, page.Instance().NotReused())
		b.attach("", "late", `"type":"shared_worker","browserContextId":"context1"`)
		synctest.Wait()
		next, err := page.instance.pool.NewInstance(t.Context(), InstanceOptions{})
		require.NoError(t, err)
		assert.Equal(t, "context2", next.ContextID())
	})
}

func TestAPauseEndsWhatNeedsThePageToRun(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		b.hold("Runtime.evaluate")
		read := func() error { return page.Read(t.Context(), "() => 1", nil) }
		reading := start(read)
		page.MarkPaused(page.Session())
		assert.Equal(t, ErrPaused, reading.result(t))
		assert.Equal(t, ErrPaused, read())

		page.MarkResumed(page.Session())
		reading = start(read)
		b.reply("Runtime.evaluate", `{}`)
		assert.NoError(t, reading.result(t))
	})
}

func TestAPageThatDoesNotAnswerEndsAPoll(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		b.hold("Runtime.evaluate")
		sel, err := ParseSelector("button")
		require.NoError(t, err)
		began := time.Now()
		_, err = page.Await(t.Context(), Target{Selector: sel, Timeout: 5 * time.Second}, Wants{})
		assert.ErrorContains(t, err, "the page does not answer")
		assert.Equal(t, 8*time.Second, time.Since(began))
	})
}
