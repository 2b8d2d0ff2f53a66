package browser_test

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/storage"
)

// appPage reports whom its first script finds signed in.
const appPage = `<link rel="icon" href="data:,"><script>new Image().src = '/found?user=' + (localStorage.user ?? 'nobody')</script>`

// signOutPage signs out and leaves. Once reloaded, it reports as appPage does.
const signOutPage = `<script>
	if (name) new Image().src = '/found?user=' + (localStorage.user ?? 'nobody');
	else if (!localStorage.user) new Image().src = '/found?user=never+signed+in';
	else { localStorage.clear(); %s }
</script>`

type seedSite struct {
	site
	found    chan string
	requests atomic.Int64 // for the app
}

func newSeedSite(t *testing.T) *seedSite {
	s := &seedSite{site: newSite(t), found: make(chan string, 100)}
	s.HandleFunc("/found", func(_ http.ResponseWriter, r *http.Request) { s.found <- r.FormValue("user") })
	// The query may give any header.
	s.HandleFunc("/app", func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		w.Header().Set("Content-Type", "text/html")
		for name, values := range r.URL.Query() {
			w.Header().Set(name, values[0])
		}
		_, _ = io.WriteString(w, appPage)
	})
	s.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) })
	s.HandleFunc("/bounce", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", r.FormValue("policy"))
		_, _ = fmt.Fprintf(w, `<script>location.replace(%q)</script>`, s.url+"/app")
	})
	s.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	s.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	return s
}

func (s *seedSite) seeded(t *testing.T, pool *browser.Pool) *browser.Page {
	t.Helper()
	page := newTab(t, pool, browser.InstanceOptions{})
	t.Cleanup(page.Instance().Close)
	require.NoError(t, storage.SeedLocal(t.Context(), page, s.url, map[string]string{"user": "ann"}))
	require.True(t, page.Unopened())
	return page
}

// user waits for the next report.
func (s *seedSite) user(t *testing.T) string {
	t.Helper()
	select {
	case user := <-s.found:
		return user
	case <-time.After(30 * time.Second):
		t.Fatal("the app did not load")
		return ""
	}
}

// staysSignedOut checks that nothing writes the seed again.
func (s *seedSite) staysSignedOut(t *testing.T, page *browser.Page) {
	t.Helper()
	require.NoError(t, page.Read(t.Context(), "() => localStorage.clear()", nil))
	open(t, page, s.url+"/app")
	assert.Equal(t, "nobody", s.user(t))
}

func TestASeedCostsNoLoadAndNoTab(t *testing.T) {
	s := newSeedSite(t)
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		for _, path := range []string{"/app", "/redirect?to=/app", "/app?Cross-Origin-Opener-Policy=same-origin"} {
			s.requests.Store(0)
			page := s.seeded(t, pool)
			open(t, page, s.url+path)
			assert.Equal(t, "ann", s.user(t), path)
			assert.EqualValues(t, 1, s.requests.Load(), path)
			assert.Equal(t, "2", browser.Evaluate(t, page, "history.length"), path)
			assert.Empty(t, page.Console(), path)
			s.staysSignedOut(t, page)
			page.Instance().Close()
			assert.Empty(t, page.Instance().NotReused(), path)
		}
	})
}

func TestASeedIsThereHoweverTheAppIsReached(t *testing.T) {
	s := newSeedSite(t)
	goTo := func(url string) func(*testing.T, *browser.Page) {
		return func(t *testing.T, p *browser.Page) { open(t, p, url) }
	}
	after := func(url string, fails bool) func(*testing.T, *browser.Page) {
		return func(t *testing.T, p *browser.Page) {
			err := p.Goto(t.Context(), url, browser.Loaded)
			require.Equal(t, fails, err != nil, err)
			if fails && url != s.url+"/app?Content-Disposition=attachment" { // until its error page is there
				require.Eventually(t, func() bool { return p.ErrorPage() != nil }, time.Minute, time.Millisecond)
			}
			open(t, p, s.url+"/app")
		}
	}
	ways := map[string]func(*testing.T, *browser.Page){
		"from another origin, by a redirect": goTo(s.other + "/redirect?to=" + s.url + "/app"),
		"by way of another origin's script":  goTo(s.url + "/redirect?to=" + s.other + "/bounce"),
		"by way of a sandboxed page":         goTo(s.url + "/bounce?policy=sandbox+allow-scripts"),
		"by way of a data URL":               goTo(fmt.Sprintf("data:text/html,<script>onload = () => setTimeout(() => location = %q)</script>", s.url+"/app")),
		"when the browser asks twice":        goTo(s.url + "/app?Accept-CH=Device-Memory&Critical-CH=Device-Memory"),
		"after a failure":                    after(s.url+"/broken", true),
		"after no content":                   after(s.url+"/empty", false),
		"after a download":                   after(s.url+"/app?Content-Disposition=attachment", true),
		"after plain text":                   after(s.url+"/plain", false),
		"after a route's abort": func(t *testing.T, p *browser.Page) {
			route(t, p, "/plain", network.Ruling{Abort: true})
			after(s.url+"/plain", true)(t, p)
		},
		"as a route's answer": func(t *testing.T, p *browser.Page) {
			route(t, p, "/mocked", answer(200, appPage, asHTML))
			open(t, p, s.url+"/mocked")
		},
		"by way of a route's answer for another origin": func(t *testing.T, p *browser.Page) {
			route(t, p, "/mocked", answer(200, fmt.Sprintf(`<script>location.replace(%q)</script>`, s.url+"/app"), asHTML))
			open(t, p, s.other+"/mocked")
		},
		"with added headers": func(t *testing.T, p *browser.Page) {
			addHeader(t, p, s.url)
			open(t, p, s.url+"/redirect?to=/app")
		},
		"by a script": func(t *testing.T, p *browser.Page) {
			browser.Evaluate(t, p, fmt.Sprintf("location = %q", s.url+"/app"))
		},
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		for name, reach := range ways {
			t.Run(name, func(t *testing.T) {
				page := s.seeded(t, pool)
				reach(t, page)
				assert.Equal(t, "ann", s.user(t))
				s.staysSignedOut(t, page)
			})
		}
		t.Run("in a second tab", func(t *testing.T) {
			first := s.seeded(t, pool)
			second, err := first.Instance().NewPage(t.Context())
			require.NoError(t, err)
			open(t, second, s.url+"/app")
			assert.Equal(t, "ann", s.user(t))
			assert.True(t, first.Unopened())
			s.staysSignedOut(t, second)
			open(t, first, s.url+"/app")
			assert.Equal(t, "nobody", s.user(t))
		})
	})
}

func addHeader(t *testing.T, page *browser.Page, origin string) {
	t.Helper()
	_, err := network.AddHeaders(t.Context(), page, &network.Headers{Origin: origin, Values: http.Header{"X-User": {"ann"}}})
	require.NoError(t, err)
}

func TestAPageThatSignsOutAtOnceStaysSignedOut(t *testing.T) {
	s := newSeedSite(t)
	leaves := map[string]string{
		"reload":   `name = 'reloaded'; location.reload()`,
		"redirect": `location.replace('/app')`,
		"isolated": `location.replace('/app?Cross-Origin-Opener-Policy=same-origin')`,
	}
	for name, script := range leaves {
		s.serve("/out/"+name, "text/html", fmt.Sprintf(signOutPage, script))
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		for name := range leaves {
			t.Run(name, func(t *testing.T) {
				open(t, s.seeded(t, pool), s.url+"/out/"+name)
				assert.Equal(t, "nobody", s.user(t))
			})
		}
		t.Run("with added headers", func(t *testing.T) {
			page := s.seeded(t, pool)
			addHeader(t, page, s.url)
			open(t, page, s.url+"/out/reload")
			assert.Equal(t, "nobody", s.user(t))
		})
		t.Run("as a route's answer", func(t *testing.T) {
			page := s.seeded(t, pool)
			route(t, page, "/mocked", answer(200, fmt.Sprintf(signOutPage, leaves["reload"]), asHTML))
			open(t, page, s.url+"/mocked")
			assert.Equal(t, "nobody", s.user(t))
		})
	})
}

func TestASeedThatNoPageHasWrittenIsPassedOn(t *testing.T) {
	s := newSeedSite(t)
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		saved, err := storage.SaveSignIn(t.Context(), s.seeded(t, pool))
		require.NoError(t, err)
		page := newTab(t, pool, browser.InstanceOptions{})
		require.NoError(t, storage.SeedLocal(t.Context(), page, s.url, map[string]string{"user": "bob", "theme": "dark"}))
		require.NoError(t, storage.RestoreSignIn(t.Context(), page, saved))
		open(t, page, s.url+"/app")
		assert.Equal(t, "ann", s.user(t), "the later one counts")
		assert.Equal(t, `"dark"`, browser.Evaluate(t, page, "localStorage.theme"))
	})
}

func TestDatabasesAndSeveralOriginsAreRestoredUnseen(t *testing.T) {
	s := newSeedSite(t)
	const databases = `indexedDB.databases().then((all) => all.map((each) => each.name))`
	logged := browser.InstanceOptions{Features: []func(*browser.Page) browser.Feature{network.RequestLog}}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		source := newTab(t, pool, browser.InstanceOptions{})
		var origins []string
		for _, origin := range []string{s.url, s.other} {
			origins = append(origins, origin)
			open(t, source, origin)
			browser.Evaluate(t, source, `localStorage.user = 'ann'; new Promise((done) => { indexedDB.open('kept').onsuccess = () => done(); })`)
			saved, err := storage.SaveSignIn(t.Context(), source)
			require.NoError(t, err)

			page := newTab(t, pool, logged)
			addHeader(t, page, s.url)
			require.NoError(t, storage.RestoreSignIn(t.Context(), page, saved))
			assert.True(t, page.Unopened())
			requests, _ := network.Requests(page)
			assert.Empty(t, requests, "no step made them")
			assert.Equal(t, "1", browser.Evaluate(t, page, "history.length"))
			for _, origin := range origins {
				open(t, page, origin+"/app")
				assert.Equal(t, "ann", s.user(t))
				assert.Equal(t, `["kept"]`, browser.Evaluate(t, page, databases))
			}
			assert.False(t, page.Unopened())
		}
	})
}
