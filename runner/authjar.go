package runner

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"
)

// A replayJar is a cookie jar that can be copied, since it remembers what it was given.
type replayJar struct {
	http.CookieJar

	mu    sync.Mutex
	given []givenCookies
}

type givenCookies struct {
	from    string
	cookies []*http.Cookie
}

func newJar() http.CookieJar {
	jar, _ := cookiejar.New(nil) // it has no way to fail
	return jar
}

func newReplayJar() *replayJar { return &replayJar{CookieJar: newJar()} }

func (j *replayJar) SetCookies(from *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.given = append(j.given, givenCookies{from.String(), cookies})
	j.CookieJar.SetCookies(from, cookies)
}

// takeJar gives the run's own requests the cookies that those of an auth sequence got.
func (r *run) takeJar(from *replayJar, move func(string) string) {
	for _, given := range from.given {
		if u, err := url.Parse(move(given.from)); err == nil {
			r.state.Jar.SetCookies(u, given.cookies)
		}
	}
}
