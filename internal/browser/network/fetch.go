package network

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A FetchRequest is a request to send.
type FetchRequest struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Body    *string           `json:"body"`
}

// A Response is a whole answer to a request.
type Response struct {
	URL        string // that gave it, after any redirects
	Status     int
	StatusText string
	Headers    [][2]string // name and value
	Body       string
	Undecoded  string // the body before it was read as text, if that has changed it
}

// Fetch sends a request from the page, with its cookies and origin.
func Fetch(ctx context.Context, p *browser.Page, req FetchRequest) (Response, error) {
	var answer struct {
		Response
		TooLarge bool
	}
	err := p.Top().Run(ctx, pagejs.Fetch, &answer, req, browser.MaxBody)
	if answer.TooLarge {
		err = browser.ErrBodyTooLarge
	}
	return answer.Response, err
}
