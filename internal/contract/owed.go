package contract

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
)

// An owed is a page's request for an operation, whose answer has not been checked yet.
type owed struct {
	step      *Step
	operation string
	status    int // once the body is being read
}

// name is that of the finding that it never was.
func (o owed) name() string {
	if o.status == 0 || o.step.allows(unansweredName(o.operation)) { // a long poll may send its header at once
		return unansweredName(o.operation)
	}
	return uncheckedName(o.operation, o.status)
}

// uncheckedName is the name of the finding that the body of an answer was not checked.
func uncheckedName(operation string, status int) string {
	return fmt.Sprintf("%s %d body is unchecked", operation, status)
}

func unansweredName(operation string) string { return operation + " is unanswered" }

// owedFor returns what a request is owed. Its operation is empty if the request is for none.
func (w *Watch) owedFor(method string, address *url.URL) owed {
	for key, value := range w.open.Range {
		if req := key.(*Request); req.Method == method && *req.URL == *address {
			return value.(owed)
		}
	}
	s, operation := w.sent(&Request{Method: method, URL: address})
	return owed{step: s, operation: operation}
}

// noteOwed lists the requests that never had a whole answer. It gives no warning, since pages often cancel theirs.
func (w *Watch) noteOwed() {
	for _, value := range w.open.Range {
		o := value.(owed)
		w.noted[note{o.name(), Unchecked, o.step.allows(o.name())}] = true
	}
}

// withHeld adds to a step's failure the answers that are being kept from its pages, which may be the cause.
func (w *Watch) withHeld(failure error) error {
	var names []string
	for _, value := range w.open.Range {
		if o := value.(owed); o.status != 0 {
			names = append(names, uncheckedName(o.operation, o.status))
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		failure = fault.From(failure).With("openapi", fmt.Sprintf("an answer is kept from its page until all of it has been checked; if it is a stream, allow %q", name))
	}
	return failure
}

func (w *Watch) awaited(method, address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	o := w.owedFor(method, parsed)
	return o.operation != "" && !o.step.allows(o.name())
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
		address, _ := url.Parse(req.URL) // as awaited has
		o := w.owedFor(req.Method, address)
		if o.operation == "" {
			continue
		}
		message := fmt.Sprintf("no whole answer came within %v of the last step, so it is not checked; if it never ends, allow %q", limit, o.name())
		w.take(o.step, req.Method+" "+address.EscapedPath(), Report{Findings: []Finding{{Kind: Unchecked, Name: o.name(), Message: message}}})
	}
}
