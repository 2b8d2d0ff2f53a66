package contract

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
)

// Follow has the exchanges of a page checked from now on. If they cannot be, the step under way fails.
func (w *Watch) Follow(page *browser.Page, limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	err := w.inspector.Follow(ctx, page)
	w.mu.Lock()
	w.pages = append(w.pages, page)
	s := w.step
	w.mu.Unlock()
	if err != nil && page.Err() == nil {
		w.take(s, "a page", Report{Findings: []Finding{{Kind: Unjudged, Name: "a page is unchecked", Message: "its requests cannot be checked: " + err.Error()}}})
	}
}

func (w *Watch) pageSent(sent network.SentRequest) func(network.HeldResponse) {
	address, err := url.Parse(sent.URL)
	if err != nil {
		return nil
	}
	req := &Request{Method: sent.Method, URL: address, Header: sent.Header, Body: []byte(sent.Body), BodyLost: sent.BodyLost, FromPage: true}
	req.Load = sent.Method == http.MethodGet && !slices.Contains([]string{"Fetch", "XHR", "EventSource"}, sent.Kind)
	s, operation := w.sent(req)
	if s == nil {
		return nil
	}
	if operation != "" {
		w.open.Store(req, owed{s, operation})
	}
	return func(held network.HeldResponse) {
		defer w.open.Delete(req)
		w.answered(s, operation, req, &Response{Status: held.Status, Header: held.Header, Read: func() ([]byte, error) { return readHeld(held) }})
	}
}

func readHeld(held network.HeldResponse) ([]byte, error) {
	length, _ := strconv.Atoi(held.Header.Get("Content-Length")) // without one, it is not known
	if length > MaxBody {
		return nil, errTooLarge
	}
	body, err := held.Read()
	switch {
	case errors.Is(err, network.ErrAbandoned) || errors.Is(err, network.ErrRedirected):
		return nil, &Unreadable{err.Error()}
	case err != nil:
		return nil, fmt.Errorf("it was cut short: %w", err)
	case len(body) < length && held.Header.Get("Content-Encoding") == "":
		return nil, fmt.Errorf("it was cut short, at %d of %d bytes", len(body), length)
	}
	return body, nil
}

// unanswered returns the finding that a request has no answer, and the latest step, if the request is for an operation.
func (w *Watch) unanswered(method, address string) (*Step, Finding) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, Finding{}
	}
	s, operation := w.sent(&Request{Method: method, URL: parsed})
	if operation == "" {
		return nil, Finding{}
	}
	return s, Finding{Kind: Unchecked, Name: unansweredName(operation)}
}

func unansweredName(operation string) string { return operation + " is unanswered" }

// An owed is a page's request for an operation, whose answer has not been checked yet.
type owed struct {
	step      *Step
	operation string
}

// noteOwed lists the requests that never had an answer. It gives no warning, since pages often cancel theirs.
func (w *Watch) noteOwed() {
	for _, value := range w.open.Range {
		name := unansweredName(value.(owed).operation)
		w.noted[note{name, Unchecked, value.(owed).step.allows(name)}] = true
	}
}

func (w *Watch) awaited(method, address string) bool {
	s, finding := w.unanswered(method, address)
	return s != nil && !s.allows(finding.Name)
}

// Await waits, up to a limit, for the answers that pages are still owed, since no later step will.
func (w *Watch) Await(ctx context.Context, limit time.Duration) {
	w.mu.Lock()
	pages := slices.Clone(w.pages)
	w.mu.Unlock()
	if len(pages) == 0 {
		return
	}
	for _, page := range pages {
		page.CatchUp(ctx, browser.Mark{})
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for _, req := range w.inspector.Await(ctx) {
		s, finding := w.unanswered(req.Method, req.URL)
		if s == nil {
			continue
		}
		finding.Message = fmt.Sprintf("no whole answer came within %v of the last step, so it is not checked; if it never ends, allow %q", limit, finding.Name)
		address, _ := url.Parse(req.URL) // as unanswered has
		w.take(s, req.Method+" "+address.EscapedPath(), Report{Findings: []Finding{finding}})
	}
}
