package storage

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"
)

// NewJar returns an empty jar for requests that seqtest sends itself.
func NewJar() http.CookieJar {
	jar, _ := cookiejar.New(nil) // it has no way to fail
	return jar
}

// received is the cookies that one answer set.
type received struct {
	from    string
	cookies []*http.Cookie
}

// replay sets the cookies again, in order, as if from the URLs that move gives.
func replay(answers []received, jar http.CookieJar, move func(string) string) {
	for _, answer := range answers {
		if u, err := url.Parse(move(answer.from)); err == nil {
			jar.SetCookies(u, answer.cookies)
		}
	}
}

// A ReplayJar is a cookie jar that can be copied, since it remembers what it was given.
type ReplayJar struct {
	http.CookieJar

	mu    sync.Mutex
	given []received
}

// NewReplayJar returns an empty one.
func NewReplayJar() *ReplayJar { return &ReplayJar{CookieJar: NewJar()} }

// SetCookies implements [http.CookieJar].
func (j *ReplayJar) SetCookies(from *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.given = append(j.given, received{from.String(), cookies})
	j.CookieJar.SetCookies(from, cookies)
}

// CopyTo gives another jar the same cookies, for the URLs that move gives.
func (j *ReplayJar) CopyTo(jar http.CookieJar, move func(string) string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	replay(j.given, jar, move)
}
