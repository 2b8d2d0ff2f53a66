// Package webauthn gives a tab a virtual authenticator, which answers as a person at a passkey prompt would.
package webauthn

import (
	"context"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
)

// An Authenticator says what kind to add.
type Authenticator struct {
	Transport string // such as internal or usb
	Verified  bool   // its user passes the check of a fingerprint or PIN
}

// Add gives the tab an authenticator with no passkeys, which outlasts navigation. remove does not wait for the browser.
func Add(ctx context.Context, p *browser.Page, a Authenticator) (remove func(), err error) {
	p.Instance().Usage().Spoil("it had a virtual authenticator")
	s := p.Session()
	err = s.CallAll(ctx, proto.WebAuthnEnable{}, proto.WebAuthnAddVirtualAuthenticator{Options: &proto.WebAuthnVirtualAuthenticatorOptions{
		Protocol:                    proto.WebAuthnAuthenticatorProtocolCtap2,
		Ctap2Version:                proto.WebAuthnCtap2VersionCtap21,
		Transport:                   proto.WebAuthnAuthenticatorTransport(a.Transport),
		HasResidentKey:              true,
		HasUserVerification:         true,
		IsUserVerified:              a.Verified,
		AutomaticPresenceSimulation: true,
	}})
	if err != nil {
		return nil, fmt.Errorf("cannot add the authenticator: %w", err)
	}
	return func() { s.Start(proto.WebAuthnDisable{}) }, nil
}
