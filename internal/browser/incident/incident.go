// Package incident follows what goes wrong in pages, their frames and their workers:
// uncaught exceptions, scripts that fail, and 5xx answers. It only listens, so it
// costs no round trip and leaves a context fit for reuse. What a route staged is left out.
package incident

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Kind says what went wrong.
type Kind uint8

// The kinds of incident.
const (
	Exception Kind = iota
	FailedScript
	ServerError
)

// An Incident is one thing that went wrong.
type Incident struct {
	Kind Kind
	Page *browser.Page // nil for a request that seqtest itself sent
	Text string        // what was thrown, with its stack, or what became of a script
	Why  string        // what the browser logged about the script
	URL  string
	Line int

	Method  string // "" if it is not known
	Status  int
	Repeats int // how many more there were of the same

	rejection cdp.Rejection
	handled   atomic.Bool
}

// IsRejection reports whether it is a rejected promise, which the page may yet handle.
func (i *Incident) IsRejection() bool { return i.rejection != cdp.Rejection{} }

// Handled reports whether the page has handled the rejection by now.
func (i *Incident) Handled() bool { return i.handled.Load() }

// FindMethod asks the page with which method it made the request. It knows that of a fetch or an XHR.
func (i *Incident) FindMethod(ctx context.Context) {
	if i.Kind != ServerError || i.Method != "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var failed []struct {
		Method, URL string
		Status      int
	}
	_ = i.Page.Read(ctx, "(api) => api.failedRequests()", &failed) // the method then stays unknown
	for _, request := range slices.Backward(failed) {
		if request.URL == i.URL && request.Status == i.Status {
			i.Method = request.Method
			return
		}
	}
}
