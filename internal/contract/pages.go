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
		w.open.Store(req, owed{step: s, operation: operation})
	}
	return func(held network.HeldResponse) {
		defer w.open.Delete(req)
		w.answered(s, operation, req, &Response{Status: held.Status, Header: held.Header, Read: func() ([]byte, error) {
			w.open.Store(req, owed{step: s, operation: operation, status: held.Status})
			return readHeld(held)
		}})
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
