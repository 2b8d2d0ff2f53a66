package recorder

import (
	"github.com/seqtest/seqtest/internal/author/exporter"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/suite"
)

// Format returns the recording as events or commands, which are JSON arrays, or
// as review, playwright or puppeteer, which are text.
func (r *Recording) Format(format string) (jsonv.Value, error) {
	switch format {
	case "events":
		return jsonv.Of(r.Events)
	case "commands":
		return r.Document.Get("commands"), nil
	case "review":
		return jsonv.NewString(r.review()), nil
	}
	code, err := exporter.Generate(suite.Parse("", r.Document, nil), exporter.Format(format), rules.Latest)
	return jsonv.NewString(code.Text), err
}
