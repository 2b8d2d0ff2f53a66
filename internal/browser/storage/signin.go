package storage

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A SignIn is a copy of an instance's cookies, localStorage and IndexedDB.
type SignIn struct {
	Lost []string // what could not be copied

	cookies []savedCookie
	origins []savedOrigin
	answers []received // to requests that no page was open for
}

// A savedCookie is what the browser both reports and takes.
type savedCookie struct {
	Name         string          `json:"name"`
	Value        string          `json:"value"`
	Domain       string          `json:"domain"`
	Path         string          `json:"path"`
	Expires      float64         `json:"expires"` // negative for a session cookie
	HTTPOnly     bool            `json:"httpOnly"`
	Secure       bool            `json:"secure"`
	SameSite     string          `json:"sameSite,omitempty"`
	Priority     string          `json:"priority,omitempty"`
	PartitionKey json.RawMessage `json:"partitionKey,omitempty"`
}

type savedOrigin struct{ origin, data string }

// CookieValues returns the value of every cookie in the page's instance, even if the page has crashed.
func CookieValues(ctx context.Context, p *browser.Page) ([]string, error) {
	cookies, err := savedCookies(ctx, p)
	values := make([]string, len(cookies))
	for i, c := range cookies {
		values[i] = c.Value
	}
	return values, err
}

func savedCookies(ctx context.Context, p *browser.Page) ([]savedCookie, error) {
	var jar struct{ Cookies []savedCookie }
	err := p.Session().Root().Call(ctx, proto.StorageGetCookies{BrowserContextID: proto.BrowserBrowserContextID(p.Instance().ContextID())}, &jar)
	return jar.Cookies, err
}

// SaveSignIn copies the cookies of the page's instance, and the storage of each origin that its tabs have visited.
func SaveSignIn(ctx context.Context, p *browser.Page) (saved *SignIn, err error) {
	if err := p.Instance().WriteSeed(ctx); err != nil {
		return nil, err
	}
	saved = &SignIn{}
	if saved.cookies, err = savedCookies(ctx, p); err != nil {
		return nil, err
	}
	origins := p.Instance().Origins()
	visitor := offlineTab{instance: p.Instance()}
	defer visitor.close(ctx)
	for _, origin := range origins {
		var read *struct {
			Data string
			Lost []string
		}
		if browser.WebOrigin(p.URL()) == origin && !p.Paused() {
			err = p.Read(ctx, pagejs.StateSave, &read, origin)
		}
		if err == nil && read == nil {
			err = visitor.run(ctx, origin, pagejs.StateSave, &read, origin)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the storage of %s: %w", origin, err)
		} else if read == nil {
			return nil, fmt.Errorf("cannot read the storage of %s: the browser takes it for another origin", origin)
		}
		if saved.Lost = append(saved.Lost, read.Lost...); read.Data != "" {
			saved.origins = append(saved.origins, savedOrigin{origin, read.Data})
		}
	}
	return saved, nil
}

// OriginMover returns a function that replaces, in any text, the origin of one URL with that of another.
func OriginMover(from, to string) func(string) string {
	if from, to = browser.WebOrigin(from), browser.WebOrigin(to); from == to || from == "" || to == "" {
		return func(text string) string { return text }
	}
	whole := regexp.MustCompile(regexp.QuoteMeta(from) + `(?:[.:-]?\w)*`)
	return func(text string) string {
		return whole.ReplaceAllStringFunc(text, func(found string) string {
			if found == from {
				return to
			}
			return found
		})
	}
}

// Moved returns the sign-in as it would be had the app at one URL been served at another.
func (s *SignIn) Moved(from, to string) *SignIn {
	moved := &SignIn{Lost: s.Lost, cookies: slices.Clone(s.cookies)}
	move := OriginMover(from, to)
	for _, o := range s.origins {
		moved.origins = append(moved.origins, savedOrigin{move(o.origin), move(o.data)})
	}
	for _, answer := range s.answers {
		moved.answers = append(moved.answers, received{move(answer.from), answer.cookies})
	}
	old, oldErr := url.Parse(from)
	now, nowErr := url.Parse(to)
	for i, c := range moved.cookies {
		if oldErr == nil && nowErr == nil && now.Host != "" && c.Domain == old.Hostname() {
			moved.cookies[i].Domain = now.Hostname()
		}
	}
	return moved
}

// RestoreSignIn writes a sign-in into the page's instance. It sends no request, and leaves the page and its history alone.
func RestoreSignIn(ctx context.Context, p *browser.Page, s *SignIn) error {
	if len(s.cookies) > 0 {
		if err := p.Session().Call(ctx, cdp.Command("Network.setCookies", map[string][]savedCookie{"cookies": s.cookies}), nil); err != nil {
			return err
		}
	}
	if err := keepAll(ctx, p, s.answers); err != nil {
		return err
	}
	return restore(ctx, p, s.origins)
}
