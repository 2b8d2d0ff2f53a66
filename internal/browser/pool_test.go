package browser

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
)

func TestATabThatNeverOpensIsGivenUpAndTheBrowserReplaced(t *testing.T) {
	for _, silent := range []string{"Target.createTarget", "Page.enable"} {
		synctest.Test(t, func(t *testing.T) {
			pool := newFakePool(t)
			instance := pool.instance()
			pool.browsers[0].hold(silent)
			began := time.Now()
			_, err := instance.NewPage(t.Context())
			require.EqualError(t, err, "the browser does not answer")
			assert.Equal(t, fault.Infrastructure, fault.KindOf(err))
			assert.Equal(t, time.Minute, time.Since(began))
			assert.Error(t, pool.browsers[0].closed.Err(), "the stuck browser was kept")

			assert.NoError(t, pool.page().Err())
			assert.Len(t, pool.browsers, 2)
		})
	}
}

func TestAContextThatWillNotCloseEndsItsBrowser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		instance := pool.instance()
		pool.browsers[0].hold("Target.disposeBrowserContext")
		began := time.Now()
		instance.Close()
		assert.Equal(t, 10*time.Second, time.Since(began))
		assert.False(t, instance.Alive())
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
