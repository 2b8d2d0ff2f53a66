package storage

import (
	"context"
	"encoding/json"
	"errors"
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
	visitor := offlineTab{instance: p.Instance()}
	defer visitor.close(ctx)
	for _, o := range s.origins {
		if err := visitor.run(ctx, o.origin, pagejs.StateRestore, nil, o.data); err != nil {
			return fmt.Errorf("cannot write the storage of %s: %w", o.origin, err)
		}
	}
	return nil
}

// An offlineTab reaches an origin's storage through an empty document that no server is asked for.
type offlineTab struct {
	instance *browser.Instance
	page     *browser.Page // opened when first needed
}

func (t *offlineTab) open(ctx context.Context) (err error) {
	if t.instance.Borrowed() {
		return errors.New("it would take a new tab in a browser that seqtest did not start")
	}
	if t.page, err = t.instance.NewPage(ctx); err != nil {
		return err
	}
	answerOffline(t.page)
	return t.page.Session().CallAll(ctx, proto.NetworkEnable{}, proto.NetworkSetBypassServiceWorker{Bypass: true}, proto.FetchEnable{})
}

// answerOffline answers each request that the page holds with an empty document.
func answerOffline(p *browser.Page) (stop func()) {
	return p.Listen(func(s *cdp.Session, e *cdp.Event) {
		if e.Method != "Fetch.requestPaused" {
			return
		}
		var paused struct{ RequestID proto.FetchRequestID }
		e.Decode(&paused)
		s.Tell(proto.FetchFulfillRequest{
			RequestID: paused.RequestID, ResponseCode: 200, Body: []byte(`<link rel="icon" href="data:,">`),
			ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
		})
	})
}

func (t *offlineTab) run(ctx context.Context, origin, script string, out any, args ...any) error {
	if t.page == nil {
		if err := t.open(ctx); err != nil {
			return err
		}
	}
	if err := t.page.Goto(ctx, origin+"/", browser.Parsed); err != nil {
		return err
	}
	return t.page.Read(ctx, script, out, args...)
}

func (t *offlineTab) close(ctx context.Context) {
	if t.page != nil {
		_ = t.page.Close(ctx) // it goes with its instance at the latest
	}
}
