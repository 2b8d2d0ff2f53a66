// Package openapi has a test's exchanges with the app checked against the app's
// OpenAPI document, which may be of version 2.0, 3.0 or 3.1, in JSON or YAML:
//
//	var api = openapi.From("openapi.yaml")
//
//	func TestApp(t *testing.T) {
//		seqtest.Run(t, seqtest.Options{Handler: app.Handler(), OpenAPI: api})
//	}
//
// It is a package of its own so that tests which have no document do not compile what reads one.
package openapi

import (
	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/openapi"
)

// A source is a loader, and the document that a test names.
type source struct {
	openapi.Loader
	location string
}

func (s *source) Location() string { return s.location }

// From names the document: a file, or a path on the app such as "/openapi.json".
// SEQTEST_OPENAPI beats it. Tests that share the value read the document once.
func From(location string) seqtest.OpenAPI { return &source{location: location} }

// FromSettings leaves the document to "openapi" in seqtest.json, or to SEQTEST_OPENAPI. One of them must name it.
func FromSettings() seqtest.OpenAPI { return From("") }
