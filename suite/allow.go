package suite

import (
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
)

func readAllow(file object) {
	o := file.inner("allow", "allow")
	o.unknownKeys(o.errorf)
	allow := &file.seq.Allow
	for _, source := range o.list("exceptions") {
		var pattern jsregex.Pattern
		if err := pattern.UnmarshalText([]byte(source)); err != nil {
			o.errorf(o.value.Get("exceptions"), "%v", err)
			continue
		}
		allow.Exceptions = append(allow.Exceptions, pattern)
	}
	for _, source := range o.list("serverErrors") {
		glob, err := urlglob.Compile(source)
		if err != nil {
			o.errorf(o.value.Get("serverErrors"), "%v", err)
			continue
		}
		allow.ServerErrors = append(allow.ServerErrors, glob)
	}
	for _, source := range o.list("openapi") {
		var known format.KnownMismatch
		if err := known.UnmarshalText([]byte(source)); err != nil {
			o.errorf(o.value.Get("openapi"), "%v", err)
			continue
		}
		allow.OpenAPI = append(allow.OpenAPI, known)
	}
}
