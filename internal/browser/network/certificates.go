package network

import (
	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// AnyCertificate has a page accept every certificate. It is for a browser that could not be started with the flag for that.
func AnyCertificate(*browser.Page) browser.Feature {
	return browser.Feature{Name: "certificates", Setup: func(s *cdp.Session) []proto.Request {
		if !s.HasDocument() {
			return nil
		}
		return []proto.Request{proto.SecuritySetIgnoreCertificateErrors{Ignore: true}}
	}}
}
