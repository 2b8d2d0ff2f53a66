package devicesteps

import (
	"context"
	"net"
	"net/url"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/webauthn"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step"
)

type addParams struct {
	Transport string `json:"transport" default:"internal" enum:"internal,usb,nfc,ble" doc:"internal is the device's own; the others are security keys."`
	Verified  *bool  `json:"verified" doc:"With false, its user fails the check of a fingerprint or PIN."`
}

func runAdd(ctx context.Context, h step.Host, page *browser.Page, p addParams) (any, error) {
	if err := checkHost(h, page); err != nil {
		return nil, err
	}
	remove, err := webauthn.Add(ctx, page, webauthn.Authenticator{Transport: p.Transport, Verified: p.Verified == nil || *p.Verified})
	if err != nil {
		return nil, err
	}
	h.Cleanup(remove)
	return nil, nil
}

// checkHost fails now, and says why, where the page would only be told later of an invalid domain.
func checkHost(h step.Host, page *browser.Page) error {
	origin := browser.WebOrigin(page.URL())
	if origin == "" {
		app, _ := h.ResolveURL("/") // if there is no base URL, no host is known yet
		origin = browser.WebOrigin(app)
	}
	if address, _ := url.Parse(origin); address == nil || net.ParseIP(address.Hostname()) == nil {
		return nil
	}
	const remedy = "give the app's URL a host name, such as localhost"
	return fault.New("browsers refuse WebAuthn to a site at an IP address, and this one is at %s", origin).
		WithHint(remedy, "for a Handler, set Sequence.Localhost; otherwise "+remedy)
}
