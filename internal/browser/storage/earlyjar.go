package storage

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
)

// EarlyCookies are those that requests have got for a page that is not open yet. The zero value has none.
type EarlyCookies struct {
	mu      sync.Mutex
	answers []received
}

// Jar returns the jar of the page to come. It starts with the cookies of a sign-in, which may be nil.
// It also reads and writes run, the jar of the requests that share cookies only with each other.
func (e *EarlyCookies) Jar(signIn *SignIn, run http.CookieJar) PageJar {
	return earlyJar{e, signIn, run}
}

func (e *EarlyCookies) take() []received {
	e.mu.Lock()
	defer e.mu.Unlock()
	answers := e.answers
	e.answers = nil
	return answers
}

// MoveToPage gives them to the page, now that it is open.
func (e *EarlyCookies) MoveToPage(ctx context.Context, p *browser.Page) error {
	return keepAll(ctx, p, e.take())
}

// MoveToSignIn adds them to a sign-in, for a run that ends without a page.
func (e *EarlyCookies) MoveToSignIn(s *SignIn) { s.answers = append(s.answers, e.take()...) }

func keepAll(ctx context.Context, p *browser.Page, answers []received) error {
	for _, answer := range answers {
		from, err := url.Parse(answer.from)
		if err == nil {
			err = JarOf(p).Keep(ctx, from, answer.cookies)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type earlyJar struct {
	early  *EarlyCookies
	signIn *SignIn
	run    http.CookieJar
}

func (j earlyJar) For(_ context.Context, u *url.URL) ([]*http.Cookie, error) {
	j.early.mu.Lock()
	defer j.early.mu.Unlock()
	page := NewJar()
	replay(slices.Concat(j.signIn.asAnswers(), j.early.answers), page, func(from string) string { return from })
	own := page.Cookies(u)
	others := slices.DeleteFunc(j.run.Cookies(u), func(other *http.Cookie) bool {
		return slices.ContainsFunc(own, func(c *http.Cookie) bool { return c.Name == other.Name })
	})
	return append(own, others...), nil
}

func (j earlyJar) Keep(_ context.Context, u *url.URL, cookies []*http.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	j.early.mu.Lock()
	defer j.early.mu.Unlock()
	j.early.answers = append(j.early.answers, received{u.String(), cookies})
	j.run.SetCookies(u, cookies)
	return nil
}

// asAnswers returns answers that would set the sign-in's cookies.
func (s *SignIn) asAnswers() (answers []received) {
	if s == nil {
		return nil
	}
	for _, saved := range s.cookies {
		c := &http.Cookie{Name: saved.Name, Value: saved.Value, Path: saved.Path, Secure: saved.Secure}
		host, hasSubdomains := strings.CutPrefix(saved.Domain, ".")
		if hasSubdomains {
			c.Domain = host
		}
		if saved.Expires > 0 {
			c.Expires = time.Unix(int64(saved.Expires), 0)
		}
		if strings.HasPrefix(host, "[") {
			host += ":443" // the jar drops an address's brackets only with its port
		}
		answers = append(answers, received{"https://" + host, []*http.Cookie{c}})
	}
	return append(answers, s.answers...)
}
