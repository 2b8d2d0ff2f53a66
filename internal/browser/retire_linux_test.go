package browser

import (
	"syscall"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

func TestARealBrowserThatIsFrozenIsEndedAndReplaced(t *testing.T) {
	site := newReuseSite(t)
	eachBrowser(t, func(t *testing.T, pool *Pool) {
		pool.config.NoReuse = true
		other := openSite(t, pool, site.url)
		closing := openSite(t, pool, site.url).Instance()
		var running proto.SystemInfoGetProcessInfoResult
		require.NoError(t, closing.process.Root.Call(t.Context(), proto.SystemInfoGetProcessInfo{}, &running))
		main := running.ProcessInfo[0]
		require.Equal(t, "browser", main.Type)
		require.NoError(t, syscall.Kill(main.ID, syscall.SIGSTOP))

		pool.limits.close = 0
		pool.limits.answer = 0
		closing.Close()
		_, err := other.Evaluate(bounded(t), "1", "", true)
		require.ErrorIs(t, err, cdp.ErrBrowserGone)
		assert.Equal(t, "2", evaluate(t, openSite(t, pool, site.url), "1 + 1"))
	})
}
