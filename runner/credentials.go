package runner

import (
	"context"
	"net/http"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/credential"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/served"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// findGate takes the option headers, and moves the user name and password of the base URL among them.
func (r *run) findGate(appURL string) {
	r.gate = credential.NewGate(r.settings.Headers, r.settings.BaseURL, appURL)
	r.gate.Hide(r.session.secrets)
	r.settings.BaseURL = webclient.WithoutUser(r.settings.BaseURL)
	if r.gate.Unsent() {
		r.outcome.Warnings = append(r.outcome.Warnings, `the option "headers" is not sent, since no base URL or startUrl says where the app is`)
	}
}

// findCredentials takes those of the app's Env. A run that has none takes those
// of the Go test that is serving this URL, if one is, and its variables too.
func (r *run) findCredentials(url string) {
	credentials := r.options.app.Credentials
	if r.options.app.Value == nil {
		var vars jsonv.Value
		credentials, vars = served.Find(url)
		for _, m := range vars.Members() {
			if _, set := r.top.vars.Get(m.Key); !set {
				r.top.vars.Set(m.Key, m.Value)
			}
		}
	}
	credentials.Hide(r.session.secrets) // live calls reach the same pages
	r.credentials.Store(credentials)
}

// giveCredentials lets a page through the gate. It signs it in as the app's Env says, if it has the storage of the run's own connection.
func (r *run) giveCredentials(ctx context.Context, page *browser.Page, own bool) error {
	ctx, cancel := r.top.bound(ctx)
	defer cancel()
	if err := r.gate.Give(ctx, page); err != nil {
		return err
	}
	if !own && !r.credentials.Load().Has(page.Instance()) {
		return nil
	}
	stop, err := r.credentials.Load().Give(ctx, page)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cleanups = append(r.cleanups, stop)
	return err
}

// HTTP adds the headers of the gate, and those of the app's Env unless the step is another user's.
func (h *host) HTTP() *http.Client {
	r := h.run
	h.waits = true
	anyUser := r.gate.Transport(r)
	transport := r.credentials.Load().Transport(anyUser)
	if c := r.session.tabs.Find(h.connectionName()); c != nil && !r.credentials.Load().Has(c.Page.Instance()) {
		transport = anyUser
	}
	return &http.Client{Transport: transport}
}
