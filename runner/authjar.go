package runner

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"
)

// jarKey is where the request step keeps the jar of "cookies": true.
var jarKey = (*cookiejar.Jar)(nil)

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

func newReplayJar() *replayJar {
	jar, _ := cookiejar.New(nil) // it has no way to fail
	return &replayJar{CookieJar: jar}
}

func (j *replayJar) SetCookies(from *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.given = append(j.given, givenCookies{from.String(), cookies})
	j.CookieJar.SetCookies(from, cookies)
}

// takeJar gives the run's own requests the cookies that those of an auth sequence got.
func (r *run) takeJar(from *replayJar, move func(string) string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, given := range from.given {
		if r.kept[jarKey] == nil {
			r.kept[jarKey] = newReplayJar()
		}
		if u, err := url.Parse(move(given.from)); err == nil {
			r.kept[jarKey].(http.CookieJar).SetCookies(u, given.cookies)
		}
	}
}
