package runner

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
)

// A Tamper watches or sabotages one run, for an audit. It is not told of
// teardown, of auth sequences, or of what routes answer and auditIgnore lists.
// In such a run click validation is off, and no baseline is written.
// Its functions are called one at a time.
type Tamper struct {
	// Input is told of each input step, and says whether to leave it out.
	Input func(file string, line int) (skip bool)
	// Write says what becomes of a write: it may be answered or observed. Nil sends it.
	Write func(Write) *browser.Ruling
	// MeantToFail keeps the run from leaving evidence.
	MeantToFail bool

	mu          sync.Mutex
	ignored     []urlglob.Glob
	visits      map[string]int
	tearingDown bool
	current     *writer // the step under way
	lastAction  *writer // the latest that could make a page write
}

// A Write is a request, of the page or of a step, that is not GET, HEAD or OPTIONS.
type Write struct {
	// Key names its step and its place among the step's writes, alike in every run.
	Key               string
	File              string
	Line              int
	Method, URL, Body string
	// Unique and Timestamp are the values of those tokens in its run.
	Unique, Timestamp string
	// Mask hides the secrets that its run has come to know.
	Mask func(string) string
}

// A writer is one pass through a step.
type writer struct {
	key, file string
	line      int
	writes    int
}

// prepareTamper is called once the run's URLs are known.
func (r *run) prepareTamper() error {
	t, f := r.options.Tamper, r.top
	if t == nil {
		return nil
	}
	settings := *r.settings
	settings.Click.Enabled, settings.UpdateSnapshots = false, false
	r.settings = &settings
	t.visits = map[string]int{}
	t.lastAction = &writer{key: "start", file: f.file, line: f.seq.Document.Get("startUrl").Line()}
	t.current = t.lastAction
	for _, seq := range r.tree.Reach(f.seq) {
		for _, text := range seq.AuditIgnore {
			glob, err := urlglob.Compile(f.urls.Text(text))
			if err != nil {
				return fmt.Errorf("auditIgnore: %w", err)
			}
			t.ignored = append(t.ignored, glob)
		}
	}
	return nil
}

func (t *Tamper) wantsEvidence() bool { return t == nil || !t.MeantToFail }

func (r *run) tamperWithPage(ctx context.Context, page *browser.Page) error {
	t := r.options.Tamper
	if t == nil {
		return nil
	}
	_, err := page.Intercept(ctx, func(req browser.HeldRequest) *browser.Ruling { return t.rule(r, req, true) }) // it ends with the page
	return err
}

// tamperWithStep is called before each step, and reports whether to leave it out.
func (h *host) tamperWithStep() (skip bool) {
	t := h.run.options.Tamper
	if t == nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for f := h.frame; f != nil; f = f.parent {
		if t.tearingDown = f.tearingDown; t.tearingDown {
			return false
		}
	}
	place := fmt.Sprintf("%s:%d:%d", h.frame.file, h.step.Line, h.number)
	t.visits[place]++
	t.current = &writer{key: place + "#" + strconv.Itoa(t.visits[place]), file: h.frame.file, line: h.step.Line}
	// A late write belongs to the action that caused it, whichever check is under way by then.
	planned := PlannedStep{Step: h.step, Needs: h.def.Needs(h.step.Params)}
	if planned.opensBrowser() && h.step.Tool != "assert" && h.step.Tool != "wait" || h.step.Tool == "replay" {
		t.lastAction = t.current
	}
	return h.step.Tool == "input" && t.Input(h.frame.file, h.step.Line)
}

func isWrite(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

func (t *Tamper) rule(r *run, req browser.HeldRequest, fromPage bool) *browser.Ruling {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.tearingDown || req.Preflight || !isWrite(req.Method) || slices.ContainsFunc(t.ignored, func(g urlglob.Glob) bool { return g.Match(req.URL) }) {
		return nil
	}
	by := t.current
	if fromPage {
		by = t.lastAction
	}
	by.writes++
	return t.Write(Write{
		Key: by.key + "/" + strconv.Itoa(by.writes), File: by.file, Line: by.line, Method: req.Method, URL: req.URL, Body: req.Body,
		Unique: r.unique, Timestamp: strconv.FormatInt(r.began.UnixMilli(), 10), Mask: r.secrets.Mask,
	})
}

// send sends one of the run's own requests, unless an audit answers it.
func (r *run) send(req *http.Request) (*http.Response, error) {
	var ruling *browser.Ruling
	if t := r.options.Tamper; t != nil {
		ruling = t.rule(r, browser.HeldRequest{Method: req.Method, URL: req.URL.String(), Body: bodyOf(req)}, false)
	}
	if ruling != nil && ruling.Answer != nil {
		return answerWith(req, *ruling.Answer), nil
	}
	resp, err := r.engine.transport.RoundTrip(req)
	if err == nil && ruling != nil && ruling.Observe != nil {
		resp.Body = &observedBody{ReadCloser: resp.Body, resp: resp, observe: ruling.Observe}
	}
	return resp, err
}

func bodyOf(req *http.Request) string {
	var text strings.Builder
	if req.GetBody != nil {
		if body, err := req.GetBody(); err == nil {
			_, _ = io.Copy(&text, body) // it is in memory
		}
	}
	return text.String()
}

func answerWith(req *http.Request, answer browser.Response) *http.Response {
	if req.Body != nil {
		_ = req.Body.Close()
	}
	resp := &http.Response{
		StatusCode: answer.Status, Status: fmt.Sprintf("%d %s", answer.Status, http.StatusText(answer.Status)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{}, Request: req,
		Body: io.NopCloser(strings.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)),
	}
	for _, header := range answer.Headers {
		resp.Header.Add(header[0], header[1])
	}
	return resp
}

// An observedBody passes on its response when it is closed, with as much as was read.
type observedBody struct {
	io.ReadCloser
	resp    *http.Response
	read    bytes.Buffer
	observe func(browser.Response)
}

func (b *observedBody) Read(p []byte) (int, error) {
	return io.TeeReader(b.ReadCloser, &b.read).Read(p)
}

func (b *observedBody) Close() error {
	answer := browser.Response{Status: b.resp.StatusCode, Body: b.read.String()}
	for name, values := range b.resp.Header {
		for _, value := range values {
			answer.Headers = append(answer.Headers, [2]string{name, value})
		}
	}
	b.observe(answer)
	return b.ReadCloser.Close()
}
