package network

import (
	"context"
	"errors"
	"slices"

	"github.com/seqtest/seqtest/internal/browser"
)

// LoadStatus returns the URL and status that answered a goto since a mark. One that
// brought no document, as a 204 does, is known only if requests were being logged.
func LoadStatus(ctx context.Context, p *browser.Page, since browser.Mark) (url string, status int, err error) {
	if p.Replaced(since) {
		return p.GotoStatus(ctx)
	}
	if p.Moved(since) {
		return "", 0, errors.New("no status can be checked: only the URL's fragment changed, so nothing was requested")
	}
	requests, _ := Requests(p)
	for _, r := range slices.Backward(requests) {
		if r.ResourceType == "Document" && r.Status != 0 {
			return r.URL, r.Status, nil
		}
	}
	return "", 0, errors.New("the status is not as expected: no document came, as after a 204")
}
