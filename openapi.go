package seqtest

import (
	"errors"
	"slices"
	"testing"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/contract"
)

// OpenAPI names an OpenAPI document, and can read it. The package github.com/seqtest/seqtest/openapi makes one.
type OpenAPI interface {
	// Location is the file or the path on the app, or empty if the settings are to give it.
	Location() string
}

// chooseDocument settles which document c names, refuses one that is broken, and returns what reads it.
func chooseDocument(t *testing.T, source OpenAPI, c *config.Config) (contract.Loader, error) {
	t.Helper()
	loader, _ := source.(contract.Loader)
	if source != nil && source.Location() != "" && c.Source("openapi") < config.FromOptions {
		c.OpenAPI = source.Location()
	}
	if source != nil && c.OpenAPI == "" {
		return nil, errors.New(`Options.OpenAPI names no document, and neither does "openapi" in seqtest.json or SEQTEST_OPENAPI`)
	}
	documents, err := contract.Open(c.OpenAPI, loader)
	if err != nil {
		return nil, err
	}
	files, err := documents.Files()
	if contract.IsURL(c.OpenAPI) || slices.ContainsFunc(files, func(file string) bool { return !inModule(file) }) {
		preventCaching(t)
	}
	return loader, err
}
