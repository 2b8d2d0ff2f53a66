package edit

import (
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/tags"
)

// A Declaration replaces fields of a sequence. One that is undefined or nil is
// left alone, and one that is empty is cleared.
type Declaration struct {
	Connections jsonv.Value // an array, as in a file
	Sockets     []string
	Tags        []string
}

// Declare applies a declaration. Connections and sockets are judged as the result is loaded.
func Declare(doc jsonv.Value, d Declaration) (jsonv.Value, error) {
	if d.Connections.IsZero() && d.Sockets == nil && d.Tags == nil {
		return doc, fault.Coded(fault.MissingParameter, "there is nothing to declare: give requiredConnections, requiredSockets or tags")
	}
	normal, err := tags.Normalize(d.Tags)
	if err != nil {
		return doc, fault.Coded(fault.InvalidParameter, "%w", err)
	}
	if !d.Connections.IsZero() {
		doc = withList(doc, "requiredConnections", d.Connections)
	}
	if d.Sockets != nil {
		doc = withList(doc, "requiredSockets", param.Encode(d.Sockets))
	}
	if d.Tags != nil {
		doc = withList(doc, "tags", param.Encode(normal))
	}
	return doc, nil
}

func withList(doc jsonv.Value, field string, list jsonv.Value) jsonv.Value {
	if list.Kind() == jsonv.Array && len(list.Items()) == 0 {
		return doc.Without(field)
	}
	return doc.With(field, list)
}
