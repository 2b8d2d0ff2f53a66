package runner

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// RoundTrip sends one of the run's own requests.
func (r *run) RoundTrip(req *http.Request) (*http.Response, error) {
	for _, name := range []string{"Authorization", "Cookie"} {
		if value := req.Header.Get(name); value != "" {
			r.secrets.AddHeader(name, value)
		}
	}
	address := req.URL.String()
	r.noteOrigin(address)
	r.reaches(address)
	began := time.Now()
	resp, err := r.send(req)
	if r.top.seq != nil {
		r.journal.Sent(req, resp, err, time.Since(began))
	}
	r.trail.sent.Note(req, resp, err)
	if webclient.IsRefused(err) {
		return nil, r.refused(req.URL, err)
	}
	if webclient.IsUntrusted(err) {
		return nil, webclient.WithCertificateHint(err)
	}
	if err == nil {
		r.reached.Store(true)
	}
	return resp, err
}

func (r *run) send(req *http.Request) (*http.Response, error) {
	transport := r.engine.transport
	if around := r.options.app.Transport; around != nil {
		transport = around(transport)
	}
	if r.contract != nil {
		transport = r.contract.Transport(transport)
	}
	if saboteur := r.options.saboteur; saboteur != nil {
		return saboteur.Send(req, transport)
	}
	return transport.RoundTrip(req)
}

// refused blames the infrastructure if the app has never answered this run.
func (r *run) refused(u *url.URL, cause error) error {
	err := fault.New("nothing is listening on %s", webclient.HostPort(u)).With("cause", cause.Error())
	if r.reached.Load() {
		return err
	}
	return err.OfKind(fault.Infrastructure).With("hint", "start the app, or give its address with --base-url or SEQTEST_BASE_URL")
}

func (h *host) ResolveURL(address string) (string, error) { return h.frame.resolveURL(address) }

func (f *frame) resolveURL(address string) (string, error) {
	return webclient.Resolve(address, cmp.Or(f.urls.Base(), f.startURL))
}

func (h *host) Navigate(ctx context.Context, page *browser.Page, address, waitUntil string) error {
	return h.frame.navigate(ctx, page, address, waitUntil)
}

func (f *frame) navigate(ctx context.Context, page *browser.Page, address, waitUntil string) error {
	r := f.run
	if f.seq == nil && !webclient.IsAbsolute(address) && f.urls.Base() == "" {
		f.startURL = page.URL() // a live call has nothing else to go by
	}
	address, err := f.resolveURL(address)
	if err != nil {
		return err
	}
	u, err := url.Parse(address)
	if err != nil {
		u = &url.URL{} // the browser is the judge
	}
	r.reaches(address)
	if err := r.checkPort(ctx, u); err != nil {
		return err
	}
	r.noteOrigin(address)
	err = network.Goto(ctx, page, address, waitUntil)
	if load, ok := errors.AsType[*browser.LoadError](err); ok && load.Refused() && !r.reached.Load() {
		return r.refused(u, err)
	} else if err != nil {
		return err
	}
	r.reached.Store(r.reached.Load() || u.Host != "")
	return page.SettleLoad(ctx, r.settings.SettleTimeout)
}

// checkPort fails at once if a local app is not listening. A remote browser has its own idea of local.
func (r *run) checkPort(ctx context.Context, u *url.URL) error {
	if !webclient.IsLocal(u) || r.engine.pool.Remote() {
		return nil
	}
	err := webclient.Knock(ctx, u)
	if ctx.Err() != nil && err != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return r.refused(u, err)
	}
	r.reached.Store(true)
	return nil
}
