package browser

import (
	"context"
	"errors"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// MaxBody is the size in bytes of the largest response body that is read.
const MaxBody = 64 << 20

// ErrBodyTooLarge is for a body over [MaxBody].
var ErrBodyTooLarge = errors.New("the body is larger than the limit of 64 MiB")

// A Fetch is a request to send.
type Fetch struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Body    *string           `json:"body"`
}

// A Response is a whole answer to a request.
type Response struct {
	Status     int
	StatusText string
	Headers    [][2]string // name and value
	Body       string
}

// Fetch sends a request from the page, with its cookies and origin.
func (p *Page) Fetch(ctx context.Context, req Fetch) (Response, error) {
	var answer struct {
		Response
		TooLarge bool
	}
	err := p.top().run(ctx, pagejs.Fetch, &answer, req, MaxBody)
	if answer.TooLarge {
		err = ErrBodyTooLarge
	}
	return answer.Response, err
}
