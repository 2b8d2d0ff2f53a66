package runner

import (
	"context"
	"net/http"

	"github.com/seqtest/seqtest/internal/browser"
)

// giveCredentials signs a page in as the app's Env says, if it has the storage of the run's own connection.
func (r *run) giveCredentials(ctx context.Context, page *browser.Page, own bool) error {
	if !own && !r.credentials.Has(page.Instance()) {
		return nil
	}
	ctx, cancel := r.top.bound(ctx)
	defer cancel()
	stop, err := r.credentials.Give(ctx, page)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cleanups = append(r.cleanups, stop)
	return err
}

// HTTP adds the headers of the app's Env, unless the step is another user's.
func (h *host) HTTP() *http.Client {
	r := h.run
	h.waits = true
	transport := r.credentials.Transport(r)
	if c := r.session.find(h.connectionName()); c != nil && !r.credentials.Has(c.page.Instance()) {
		transport = r
	}
	return &http.Client{Transport: transport, CheckRedirect: redirectAsFetch}
}
