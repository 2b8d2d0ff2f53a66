package journal

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/sys/webclient"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

const (
	maxBody = 4 << 10 // as it was sent, and again once unpacked
	maxURL  = 2 << 10
	// lookBack is how many entries are searched for another sighting of a request.
	lookBack = 300
)

// A witness is one of those that may tell of the same request.
type witness uint8

const (
	byServer  witness = 1 << iota
	byScript          // the page script, of a fetch or an XHR
	byLog             // the browser, of a load that failed
	byFrame           // the browser, of a document that it shows
	byStep            // the step that sent it from a page
	byBrowser = byScript | byLog | byFrame | byStep
)

// A request is all that its witnesses have told of one. The journal's lock guards it.
type request struct {
	seenBy      witness
	method, url string // the method may be unknown
	status      int    // 0 until it has one
	failure     string // why it has no whole answer
	unwanted    bool   // whoever sent it gave it up, or it is the browser's own idea
	staged      bool   // a route answered
	took        time.Duration

	body     []byte // the start of an error's
	cut      bool
	encoding string
	stack    []frame // of the panic that led to the answer
}

func cleanURL(url string) string {
	url, _, _ = strings.Cut(url, "#")
	if scheme, rest, ok := strings.Cut(url, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		url = scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
	}
	return wording.Clip(url, maxURL)
}

func (r *request) keepBody(data []byte) {
	room := maxBody - len(r.body)
	r.cut = r.cut || len(data) > room
	r.body = append(r.body, data[:min(len(data), room)]...)
}

// sight adds a request, or adds to what another witness has told of it.
func (j *Journal) sight(seen *request) {
	seen.url = cleanURL(seen.url)
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range slices.Backward(j.entries[max(0, len(j.entries)-lookBack):]) {
		if e.request != nil && e.request.mayBe(seen) {
			e.request.merge(seen)
			return
		}
	}
	j.add(&entry{request: seen})
}

func (r *request) mayBe(seen *request) bool {
	switch {
	case r.seenBy&seen.seenBy != 0 || r.url != seen.url || r.staged != seen.staged:
		return false
	case r.method != "" && seen.method != "" && r.method != seen.method:
		return false
	case r.status == 0 || seen.status == 0: // an answer may be cut short, or withheld from the page
		return true
	}
	return r.status == seen.status || r.status == http.StatusNotModified
}

func (r *request) merge(seen *request) {
	if seen.seenBy != byScript || r.status == 0 { // a page is told less than its browser knows
		r.failure = cmp.Or(r.failure, seen.failure)
	}
	if seen.seenBy == byLog && r.failure == unanswered {
		r.failure = seen.failure
	}
	r.seenBy |= seen.seenBy
	r.method = cmp.Or(r.method, seen.method)
	r.status = cmp.Or(r.status, seen.status)
	r.took = cmp.Or(r.took, seen.took)
	r.unwanted = r.unwanted || seen.unwanted
	if len(r.body) == 0 {
		r.body = seen.body
		r.cut = seen.cut
	}
}

// unanswered is all that a page's script knows of a failure. Unless the browser logs
// it too, the page cancelled the request or was left.
const unanswered = "cancelled"

func (r *request) failed() bool {
	return r.status >= http.StatusBadRequest || r.failure != "" && r.failure != unanswered
}

func (r *request) weight() weight {
	file, _, _ := strings.Cut(r.url, "?")
	switch {
	case r.failed() && (r.unwanted || isBrowsersOwn(file)), r.failure == unanswered && !r.failed():
		return notable
	case r.status/100 == 4:
		return suspect
	case r.failed():
		return grave
	case slices.Contains(assets, path.Ext(file)):
		return trivial
	}
	return routine
}

var assets = strings.Fields(".js .mjs .css .png .jpg .jpeg .gif .svg .webp .avif .ico .woff .woff2 .ttf")

// isBrowsersOwn reports whether a browser asks for the URL though no page needs it.
func isBrowsersOwn(url string) bool {
	name := path.Base(url)
	return strings.HasPrefix(name, "favicon") || strings.HasPrefix(name, "apple-touch-icon") ||
		strings.HasSuffix(name, ".js.map") || strings.HasSuffix(name, ".css.map") || strings.Contains(url, "/.well-known/appspecific/")
}

// address leaves out the app's origin.
func (r *request) address(origin string) string {
	if rest, ok := strings.CutPrefix(r.url, origin+"/"); ok && origin != "" {
		return "/" + rest
	}
	return r.url
}

func (r *request) outcome() string {
	var text string
	switch {
	case r.status != 0 && r.failure != "" && r.failure != unanswered:
		text = fmt.Sprintf("%d, then %s", r.status, r.failure)
	case r.status != 0:
		text = fmt.Sprint(r.status)
	case r.failure != "":
		text = r.failure
	case r.seenBy == byServer:
		text = "no answer yet"
	default:
		text = "loaded"
	}
	if r.staged {
		text += " (by a route)"
	}
	return text
}

func (r *request) event(secrets *secret.Masker, origin string) result.Event {
	e := result.Event{Kind: result.EventRequest, Level: levelInfo, DurationMs: result.MillisOf(r.took)}
	if r.weight() >= suspect {
		e.Level = levelError
	} else if r.weight() == notable {
		e.Level = levelWarning
	}
	e.Text = wording.OneLine(secrets.Mask(strings.TrimSpace(r.method+" "+r.address(origin)) + " -> " + r.outcome()))
	e.More = strings.TrimSpace(secrets.Mask(r.bodyText()) + "\n" + stackText(r.stack))
	return e
}

// bodyText unpacks as much of the body as has been kept.
func (r *request) bodyText() string {
	body, cut := r.body, r.cut
	if len(body) == 0 {
		return ""
	}
	var unpacked io.Reader
	var err error
	switch r.encoding {
	case "", "identity":
	case "gzip", "x-gzip":
		unpacked, err = gzip.NewReader(bytes.NewReader(body))
	case "deflate":
		unpacked, err = zlib.NewReader(bytes.NewReader(body))
	default:
		return fmt.Sprintf("(a body packed with %s)", r.encoding)
	}
	if unpacked != nil && err == nil {
		body, err = io.ReadAll(io.LimitReader(unpacked, maxBody))
		cut = err != nil || len(body) == maxBody
	}
	text := strings.ToValidUTF8(string(body), "")
	if bytes.ContainsRune(body, 0) || len(body)-len(text) > max(utf8.UTFMax, len(body)/10) {
		return "(a body that is not text)"
	}
	if cut {
		return text + "…" // by which the start of a secret is still masked
	}
	return strings.TrimSpace(text)
}

// Sent records a request that seqtest itself has sent. It got resp, or else err.
// The start of an error's body is kept as the caller reads it.
func (j *Journal) Sent(req *http.Request, resp *http.Response, err error, took time.Duration) {
	seen := &request{seenBy: byBrowser, method: req.Method, url: req.URL.String(), took: took}
	if req.URL.Path == "" {
		root := *req.URL
		root.Path = "/"
		seen.url = root.String()
	}
	if err != nil {
		seen.failure = err.Error()
	} else {
		seen.status = resp.StatusCode
	}
	if seen.status >= http.StatusBadRequest {
		seen.encoding = webclient.Packing(resp)
		resp.Body = &keptBody{ReadCloser: resp.Body, journal: j, request: seen}
	}
	j.sight(seen)
}

type keptBody struct {
	io.ReadCloser
	journal *Journal
	request *request
}

func (b *keptBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.journal.mu.Lock()
	defer b.journal.mu.Unlock()
	b.request.keepBody(p[:n])
	return n, err
}

// Fetched records an error answer whose body a step has read in its page.
func (j *Journal) Fetched(page *browser.Page, method, url string, status int, body string) {
	seen := &request{seenBy: byStep, method: method, url: url, status: status, staged: network.Staged(page, "", url)}
	seen.keepBody([]byte(body))
	j.sight(seen)
}
