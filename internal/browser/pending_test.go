package browser_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
)

// A heldSite serves one page, and answers /held/NAME only when it is told to.
type heldSite struct {
	*browser.Page
	t       *testing.T
	url     string
	release map[string]chan struct{}
}

func openHeldSite(t *testing.T, html string) *heldSite {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	site := &heldSite{t: t, release: map[string]chan struct{}{"a": make(chan struct{}), "b": make(chan struct{})}}
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html>"+html) })
	mux.HandleFunc("/held/{name}", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-site.release[r.PathValue("name")]:
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, "0")
		case <-r.Context().Done():
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	pool := browser.NewPool(browser.Config{Path: os.Getenv("SEQTEST_BROWSER")})
	t.Cleanup(pool.Close)
	instance, err := pool.NewInstance(t.Context(), browser.InstanceOptions{})
	require.NoError(t, err)
	site.Page, err = instance.NewPage(t.Context())
	require.NoError(t, err)
	site.url = server.URL
	require.NoError(t, site.Goto(t.Context(), server.URL, browser.Loaded))
	return site
}

// input runs a script as the page's answer to an input.
func (s *heldSite) input(script string) {
	require.NoError(s.t, s.Top().Run(s.t.Context(), "(api) => { api.arm(); api.asInput(); "+script+" }", nil))
}

func (s *heldSite) settle(limit time.Duration) {
	_, err := s.Settle(s.t.Context(), s.Mark(), limit)
	require.NoError(s.t, err)
}

func (s *heldSite) pending() []string {
	pending, err := s.Pending(s.t.Context(), browser.Selector{})
	require.NoError(s.t, err)
	return pending
}

func (s *heldSite) awaitPending(want ...string) {
	require.EventuallyWithT(s.t, func(c *assert.CollectT) { assert.ElementsMatch(c, want, s.pending()) }, 10*time.Second, time.Millisecond)
}

func TestWorkOfAnEarlierRoundIsPendingButNotSettled(t *testing.T) {
	site := openHeldSite(t, `<script>fetch('/held/a').then((r) => r.text()).then(() => fetch('/held/b'))</script>`)
	site.input("")
	site.settle(time.Minute)
	assert.Empty(t, site.Unsettled())
	assert.Equal(t, []string{"GET " + site.url + "/held/a"}, site.pending())

	close(site.release["a"])
	site.awaitPending("GET " + site.url + "/held/b")
	site.settle(time.Minute)
	assert.Empty(t, site.Unsettled())

	close(site.release["b"])
	site.awaitPending()
}

func TestWorkThatOutlastsSettlingIsPendingUntilGivenUp(t *testing.T) {
	site := openHeldSite(t, "")
	site.input(`fetch('/held/a').then(() => { fetch('/held/b'); window.answered = true; })`)
	site.settle(0)
	assert.Equal(t, []string{"GET " + site.url + "/held/a"}, site.pending())

	require.NoError(t, site.GiveUpPending(t.Context(), browser.Selector{}))
	assert.Empty(t, site.pending())
	close(site.release["a"])
	require.NoError(t, site.Read(t.Context(), `async (api) => { while (!window.answered) await api.nextFrame(); }`, nil))
	assert.Empty(t, site.pending(), "nor is what it starts")
}

func TestANavigationIsPending(t *testing.T) {
	site := openHeldSite(t, "")
	site.input(`location.href = '/held/a'`)
	site.awaitPending("a navigation")
	close(site.release["a"])
	site.awaitPending()
}
