package browser

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
)

func TestAStuckContextLeavesTheOthersTheirBrowser(t *testing.T) {
	open := func(pool *fakePool, stuck *Instance) {
		_, err := stuck.NewPage(pool.t.Context())
		require.EqualError(pool.t, err, "the browser does not answer")
		assert.Equal(pool.t, fault.Infrastructure, fault.KindOf(err))
	}
	for silent, c := range map[string]struct {
		use   func(*fakePool, *Instance)
		limit time.Duration
	}{
		"Target.createTarget":          {open, time.Minute},
		"Page.enable":                  {open, time.Minute},
		"Target.disposeBrowserContext": {func(_ *fakePool, stuck *Instance) { stuck.Close() }, 10 * time.Second},
		"Target.createBrowserContext": {func(pool *fakePool, _ *Instance) {
			_, err := pool.NewInstance(pool.t.Context(), InstanceOptions{})
			require.ErrorIs(pool.t, err, errStuck)
		}, time.Minute},
	} {
		t.Run(silent, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pool := newFakePool(t)
				other := pool.page()
				stuck := pool.instance()
				first := pool.browsers[0]
				first.hold(silent)
				began := time.Now()
				c.use(pool, stuck)
				assert.Equal(t, c.limit, time.Since(began))
				stuck.Close()

				time.Sleep(time.Hour)
				require.NoError(t, other.Err())
				assert.NotSame(t, other.instance.process, pool.page().instance.process, "a retired browser gets no new instance")

				other.Instance().Close()
				assert.Error(t, first.closed.Err(), "the retired browser outlived its last instance")
				assert.NoError(t, pool.browsers[1].closed.Err())
			})
		})
	}
}

// retireFirst has a context of the first browser refuse to close.
func (p *fakePool) retireFirst() {
	stuck := p.instance()
	p.browsers[0].hold("Target.disposeBrowserContext")
	stuck.Close()
}

func TestAStuckContextThatIsAloneEndsWithItsBrowser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		pool.retireFirst()
		assert.Error(t, pool.browsers[0].closed.Err())
	})
}

func TestABrowserThatAnswersNothingIsEndedUnderItsInstances(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		other := pool.page()
		pool.browsers[0].hold("Browser.getVersion")
		pool.retireFirst()
		began := time.Now()
		<-other.Done()
		assert.Equal(t, time.Minute, time.Since(began))
		assert.ErrorIs(t, other.Err(), cdp.ErrBrowserGone)
		assert.NoError(t, pool.page().Err())
	})
}

func TestARetiredBrowserEndsWithItsPool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		pool.page()
		pool.retireFirst()
		require.NoError(t, pool.browsers[0].closed.Err())
		pool.Close()
		assert.Error(t, pool.browsers[0].closed.Err())
	})
}

func TestARetiredBrowserHandsOnNoContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		early := pool.page().Instance()
		late := pool.page().Instance()
		stuck := pool.instance()
		early.Close()
		require.Len(t, pool.spares, 1)
		pool.browsers[0].hold("Target.disposeBrowserContext")
		stuck.Close()
		late.Close()
		assert.Equal(t, "its browser was retired, since a context there was stuck", late.NotReused())
		assert.Empty(t, pool.spares)
		assert.Error(t, pool.browsers[0].closed.Err())
	})
}

func TestASpareThatIsStuckOrAtWorkIsPassedOver(t *testing.T) {
	slow := Feature{Name: "slow", Setup: func(*cdp.Session) []proto.Request { return []proto.Request{proto.FetchEnable{}} }}
	for limit, spoil := range map[time.Duration]func(*fakeBrowser){
		2 * time.Second: func(b *fakeBrowser) { b.hold("Fetch.enable") },
		0: func(b *fakeBrowser) {
			b.emit("tab1", "Network.requestWillBeSent", `{"requestId":"icon","type":"Other"}`)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			pool := newFakePool(t)
			pool.page().Instance().Close()
			require.Len(t, pool.spares, 1)
			spoil(pool.browsers[0])
			pool.browsers[0].hold("Target.disposeBrowserContext")
			synctest.Wait()
			began := time.Now()
			instance, err := pool.NewInstance(t.Context(), InstanceOptions{Features: []func(*Page) Feature{func(*Page) Feature { return slow }}})
			require.NoError(t, err)
			assert.Equal(t, "context2", instance.ContextID())
			assert.Equal(t, limit, time.Since(began))
			assert.Len(t, pool.browsers[0].sent("Target.disposeBrowserContext"), 1)
		})
	}
}

func TestAWipeWaitsBrieflyForWhatTheBrowserItselfAsked(t *testing.T) {
	const ping = `{"requestId":"ping","type":"Ping"}`
	for answered, why := range map[bool]string{true: "", false: "a request that the browser itself sent was still unanswered"} {
		withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
			b.emit("tab1", "Network.requestWillBeSent", ping)
			closing := start(func() error { page.Instance().Close(); return nil })
			require.Empty(t, b.sent("Storage.clearCookies"))
			if answered {
				b.emit("tab1", "Network.responseReceived", ping)
			}
			require.NoError(t, <-closing)
			assert.Equal(t, why, page.Instance().NotReused())
		})
	}
}

func TestRequestsReachOnlyThePageThatAskedForThem(t *testing.T) {
	withFakePage(t, func(t *testing.T, b *fakeBrowser, page *Page) {
		heard := 0
		page.Listen(func(*cdp.Session, *cdp.Event) { heard++ })
		b.emit("tab1", "Network.loadingFinished", `{}`)
		require.Len(t, b.sent("Network.enable"), 1)
		assert.Zero(t, heard)
		require.NoError(t, page.main.Call(t.Context(), proto.NetworkEnable{}, nil))
		b.emit("tab1", "Network.loadingFinished", `{}`)
		synctest.Wait()
		assert.Equal(t, 1, heard)
	})
}

func TestAContextThatIsSlowToCloseLeavesARealBrowserToTheOthers(t *testing.T) {
	site := newReuseSite(t)
	eachBrowser(t, func(t *testing.T, pool *Pool) {
		pool.config.NoReuse = true
		other := openSite(t, pool, site.url)
		slow := openSite(t, pool, site.url).Instance()
		pool.limits.close = 0 // no browser is that quick
		slow.Close()
		pool.limits.close = time.Minute

		next := openSite(t, pool, site.url)
		assert.NotSame(t, slow.process, next.instance.process)
		require.NoError(t, other.Goto(bounded(t), site.url+"/?again", Loaded))
		other.Instance().Close()
		assert.False(t, slow.Alive())
		assert.Equal(t, "2", evaluate(t, next, "1 + 1"))
	})
}

func TestAWipeThatHangsIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		page := pool.page()
		pool.browsers[0].hold("Storage.clearDataForOrigin")
		began := time.Now()
		page.Instance().Close()
		assert.Equal(t, "context2", pool.instance().ContextID())
		assert.Equal(t, 2*time.Second, time.Since(began))
		assert.Len(t, pool.browsers[0].sent("Target.disposeBrowserContext"), 1)
	})
}
