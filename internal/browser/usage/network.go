package usage

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// WatchNetwork has a target announce its requests for the log's sake alone, and so keep none of their bodies.
// No script sees a redirect, a document's headers or what the browser sends by itself.
type WatchNetwork struct {
	MaxTotalBufferSize    int `json:"maxTotalBufferSize"`
	MaxResourceBufferSize int `json:"maxResourceBufferSize"`
	MaxPostDataSize       int `json:"maxPostDataSize"`
}

// Watch is the request to send. A limit of 0 on what is posted would be none.
var Watch = WatchNetwork{MaxPostDataSize: 1}

// ProtoReq names the call.
func (WatchNetwork) ProtoReq() string { return "Network.enable" }

const (
	credentialsInURL = "it had credentials in a URL"
	stillUnanswered  = "a request that the browser itself sent was still unanswered"
)

// A message is one side of an exchange, as the browser announces it.
type message struct {
	URL     string
	Headers map[string]string
}

// An exchange is what the log reads of an event of the network.
type exchange struct {
	RequestID, Type  string
	LoaderID         string // empty for a worker's request
	DocumentURL      string
	URL              string            // of a WebSocket
	Headers          map[string]string // as they came over the wire
	Request          struct{ Method, URL string }
	Response         message
	RedirectResponse message
	Canceled         bool
}

// requests are those of one use whose answers matter.
type requests struct {
	count     int
	documents map[string]bool // by id
	lasting   map[string]bool // those that are unanswered, and may outlive their page
	workers   []string        // the ids of those that have started, which are also those of the requests for their scripts
}

// heardNetwork decodes only the events that can change the verdict, since a page may make hundreds of requests.
func (l *Log) heardNetwork(e *cdp.Event) {
	if !strings.HasPrefix(e.Method, "Network.") || !l.Listens() {
		return
	}
	var x exchange
	switch e.Method {
	case "Network.webSocketCreated", "Network.webTransportCreated":
		e.Decode(&x)
		l.requested(x.URL)
	case "Network.requestWillBeSent":
		e.Decode(&x)
		l.requested(x.Request.URL)
		l.answered(x.Type, x.RedirectResponse)
		l.begin(x)
	case "Network.responseReceived":
		if l.awaitsAnswer() || namesRemembered(e) {
			e.Decode(&x)
			l.answered(x.Type, x.Response)
			l.end(x)
		}
	case "Network.responseReceivedExtraInfo", "Network.responseReceivedEarlyHints":
		if namesRemembered(e) || bytes.ContainsRune(e.Params, '@') {
			e.Decode(&x)
			l.redirected(message{Headers: x.Headers})
			if l.isDocument(x.RequestID) { // an answer after which the browser asks again is announced in no other way
				l.answered("Document", message{Headers: x.Headers})
			}
		}
	case "Network.loadingFinished", "Network.loadingFailed":
		if l.awaitsAnswer() {
			e.Decode(&x)
			l.end(x)
		}
	}
}

// Follow gives tell the URL of each request and socket until stop is called. It must not block.
func (l *Log) Follow(tell func(url string)) (stop func()) {
	l.followers.Store(&tell, true)
	return func() { l.followers.Delete(&tell) }
}

// Listens reports whether requests still matter: to the verdict, or to a follower.
func (l *Log) Listens() bool {
	for range l.followers.Range {
		return true
	}
	return l.Traces().Doubt == ""
}

// requested tells the followers, and notes credentials, which the browser sends from then on without being asked.
func (l *Log) requested(address string) {
	for tell := range l.followers.Range {
		(*tell.(*func(string)))(address)
	}
	_, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/") // the browser's own URLs always have a path
	if strings.Contains(authority, "@") && !strings.HasPrefix(address, "data:") {
		l.Spoil(credentialsInURL)
	}
}

// redirected notes credentials in a redirect's own header. That of a worker's script is announced in no other way.
func (l *Log) redirected(answer message) {
	if to, err := url.Parse(answer.header("Location")); err == nil && to.User != nil {
		l.Spoil(credentialsInURL)
	}
}

// remembered are the headers whose effect wiping does not undo, and whether any answer of the app can have it or only a document.
// What Strict-Transport-Security, Alt-Svc, a permanent redirect or a preflight leaves goes with the HTTP cache.
var remembered = []rememberedHeader{
	{"Accept-CH", false},
	{"Origin-Agent-Cluster", false},
	{"Reporting-Endpoints", true},
	{"Report-To", true},
	{"NEL", true},
	{"Set-Login", true},
	{"Use-As-Dictionary", true},
	{"Secure-Session-Registration", true},
}

type rememberedHeader struct {
	name      string
	anyAnswer bool
}

// namesRemembered is false for an event that cannot have such a header.
func namesRemembered(e *cdp.Event) bool {
	text := bytes.ToLower(e.Params)
	return slices.ContainsFunc(remembered, func(header rememberedHeader) bool {
		return bytes.Contains(text, []byte(strings.ToLower(header.name)+`"`))
	})
}

// answered notes the headers that the browser remembers. What another site's script or picture
// asks it to remember bears on that site alone.
func (l *Log) answered(kind string, answer message) {
	for _, header := range remembered {
		value := answer.header(header.name)
		if value == "" || header.name == "Origin-Agent-Cluster" && value == "?1" { // which is the default
			continue
		}
		if kind == "Document" || header.anyAnswer && l.isOwn(answer.URL) {
			l.Spoil("a server answered with " + header.name + ", which the browser remembers")
		}
	}
}

func (m message) header(name string) string {
	for key, value := range m.Headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (l *Log) isOwn(address string) bool {
	parsed, err := url.Parse(address)
	return err != nil || parsed.Scheme+"://"+parsed.Host == l.Traces().Origin
}

func (l *Log) isDocument(id string) bool {
	l.state.Lock()
	defer l.state.Unlock()
	return l.requests.documents[id]
}

func (l *Log) begin(x exchange) {
	l.state.Lock()
	defer l.state.Unlock()
	r := &l.requests
	if r.count == 0 {
		r.documents = map[string]bool{}
		r.lasting = map[string]bool{}
	}
	r.count++
	switch x.Type {
	case "Document":
		r.documents[x.RequestID] = true
	case "Script":
		// The browser fetches a worker's own, and goes on with that when the page has gone.
		if x.LoaderID == "" && x.DocumentURL == x.Request.URL && !slices.Contains(r.workers, x.RequestID) {
			r.lasting[x.RequestID] = true
		}
	case "Stylesheet", "Image", "Media", "Font", "TextTrack", "XHR", "Fetch", "EventSource", "Preflight":
		// These end with their page. The page script reports a fetch that does not.
	case "Other":
		// So does an icon or a link's prefetch, but not a report. And an icon that is asked for late falls to the wipe's blank page.
		if x.Request.Method != http.MethodGet || strings.HasPrefix(x.DocumentURL, "about:") {
			r.lasting[x.RequestID] = true
		}
	default:
		r.lasting[x.RequestID] = true
	}
}

// workerStarted stands for the answer to the request for its script, which may never be announced.
func (l *Log) workerStarted(id string) {
	l.update(func(t *Traces) {
		t.Workers++
		l.requests.workers = append(l.requests.workers, id)
		delete(l.requests.lasting, id)
	})
}

func (l *Log) awaitsAnswer() bool {
	l.state.Lock()
	defer l.state.Unlock()
	return len(l.requests.lasting) > 0
}

// end notes an answer or a failure. A report or a ping is announced as canceled when its
// document goes, yet the browser goes on with it, and says no more of it.
func (l *Log) end(x exchange) {
	goesOn := x.Canceled && x.Type != "Manifest" && x.Type != "Prefetch"
	l.update(func(t *Traces) {
		if goesOn && l.requests.lasting[x.RequestID] {
			t.Doubt = cmp.Or(t.Doubt, stillUnanswered)
		}
		delete(l.requests.lasting, x.RequestID)
	})
}

// Requested reports whether any request has been made.
func (l *Log) Requested() bool {
	l.state.Lock()
	defer l.state.Unlock()
	return l.requests.count > 0
}

// AwaitAnswers waits for the answers to requests that may outlive their page, such as a report or
// a ping. One that is still to come after that long is a doubt: it could set a cookie after the wipe.
func (l *Log) AwaitAnswers(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if l.state.Until(ctx, ctx, func() bool { return len(l.requests.lasting) == 0 || l.traces.Doubt != "" }) != nil {
		l.Spoil(stillUnanswered)
	}
}
