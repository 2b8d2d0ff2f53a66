package config

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// checkHeaders quotes no value, and no bad name, which may be a whole line of a header.
func checkHeaders(headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !webclient.IsHeaderName(name) {
			return param.Invalid("headers", errors.New("a header's name is empty, or has a colon, a space or another sign that it cannot hold"))
		}
		if err := webclient.CheckAddedHeader(name, headers[name]); err != nil {
			return param.Invalid("headers", fmt.Errorf("%s: %w", name, err))
		}
	}
	return nil
}

// withCanonicalNames lets a source replace another's header, however each spells it.
func withCanonicalNames(headers jsonv.Value) jsonv.Value {
	renamed := jsonv.NewObject()
	for _, m := range headers.Members() {
		renamed = renamed.With(http.CanonicalHeaderKey(m.Key), m.Value)
	}
	return renamed
}
