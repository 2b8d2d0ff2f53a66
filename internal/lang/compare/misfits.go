package compare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Schema lists every way in which a value does not fit, where [Check] stops at the first.
// It is safe for concurrent use.
type Schema struct{ root *schemaNode }

// NewSchema reads a schema of draft 2020-12 whose form the caller has seen to. A reference
// that comes back to a schema for the same value adds nothing, and formats are checked.
func NewSchema(v jsonv.Value) (*Schema, error) {
	index := newSchemaIndex(v, false)
	for _, n := range index.nodes {
		if err := index.link(n); err != nil {
			return nil, err
		}
	}
	return &Schema{index.nodes[0]}, nil
}

// A Misfit is one keyword that one value fails.
type Misfit struct {
	Path    string
	Got     jsonv.Value // undefined if it is missing
	Keyword string      // "false" where no value is allowed
	Schema  jsonv.Value // that has the keyword
	Pointer string      // of Schema
}

// Misfits checks v, which is at path. An error means that there is no answer.
func (s *Schema) Misfits(v jsonv.Value, path string) ([]Misfit, error) {
	f := fitting{formats: true, listing: true}
	_, err := f.fit(s.root, v, path)
	if f.broken != nil {
		return nil, f.broken
	}
	return f.found, err
}

// A misfitError is the first way in which a value does not fit.
type misfitError struct{ path, keyword, why string }

func (e *misfitError) Error() string {
	if e.path == "" {
		return e.keyword + ": " + e.why
	}
	return e.path + ": " + e.keyword + ": " + e.why
}

// misfitAt gives the path of the value, the keyword that it fails, and why.
func misfitAt(path, keyword, format string, args ...any) error {
	return &misfitError{path, keyword, fmt.Sprintf(format, args...)}
}

// note returns err, which is about v and a keyword of n, unless it goes on the list so that the check can go on.
func (f *fitting) note(n *schemaNode, v jsonv.Value, err error) error {
	misfit, ok := errors.AsType[*misfitError](err)
	if !ok || !f.listing {
		return err
	}
	f.found = append(f.found, Misfit{Path: misfit.path, Got: v, Keyword: misfit.keyword, Schema: n.value, Pointer: n.pointer})
	return nil
}

// try is fit for a schema that v need not fit, so it lists nothing.
func (f *fitting) try(n *schemaNode, v jsonv.Value, path string) (visited, error) {
	listing := f.listing
	f.listing = false
	defer func() { f.listing = listing }()
	return f.fit(n, v, path)
}

// meantChoice returns the one choice that a value at path was meant to fit, given why each failed, or nil.
// A wrong type rules a choice out, and so does a wrong constant, which is how variants are told apart.
func meantChoice(choices []*schemaNode, reasons []error, path string) *schemaNode {
	var left []*schemaNode
	for i, reason := range reasons {
		misfit, ok := errors.AsType[*misfitError](reason)
		if ok && (misfit.keyword != "type" || misfit.path != path) && misfit.keyword != "const" {
			left = append(left, choices[i])
		}
	}
	if len(left) != 1 {
		return nil
	}
	return left[0]
}

// These bound how many schemas are applied, since a few references can make that exponential.
const (
	maxInPlace = 100_000 // in a row, to one value
	maxApplied = 50_000_000
)

var errTooManySchemas = errors.New("the schema applies too many others to the value")

// enter notes that n is being applied to the value at path, and reports whether that is within the limit.
func (f *fitting) enter(n *schemaNode, path string) bool {
	first := len(f.scope)
	if first > 0 && f.scope[first-1].path == path {
		first = f.scope[first-1].first
	}
	f.scope = append(f.scope, application{node: n, path: path, first: first})
	f.scope[first].applied++
	f.applied++
	return f.scope[first].applied <= maxInPlace && f.applied <= maxApplied
}

// isUnderWay reports whether n is being applied to the value at path already.
func (f *fitting) isUnderWay(n *schemaNode, path string) bool {
	for _, outer := range slices.Backward(f.scope) {
		if outer.path != path {
			return false
		}
		if outer.node == n {
			return true
		}
	}
	return false
}
