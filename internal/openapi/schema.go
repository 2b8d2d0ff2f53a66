package openapi

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
)

// A schema is that of one body, parameter or header. It is compiled when an exchange first needs it.
type schema struct {
	*shape
	at       node
	compiled func() (*bundle, error)
}

// A bundle is a def, compiled together with all that it needs.
type bundle struct {
	*compare.Schema
	defs map[string]*def // by their keys in $defs
}

// schema returns nil if there is none.
func (r *reader) schema(n node, d direction) *schema {
	if n.Kind() <= jsonv.Null {
		return nil
	}
	root := r.def(n, d)
	return &schema{shape: r.shape(n), at: n, compiled: sync.OnceValues(root.bundle)}
}

func (d *def) bundle() (*bundle, error) {
	b := &bundle{defs: map[string]*def{}}
	var members []jsonv.Member
	for queue := []*def{d}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		key := strconv.Itoa(next.id)
		if b.defs[key] == nil {
			b.defs[key] = next
			members = append(members, jsonv.Member{Key: key, Value: next.value})
			queue = append(queue, next.needs...)
		}
	}
	var err error
	b.Schema, err = compare.NewSchema(object("$ref", d.reference()).With("$defs", jsonv.NewObject(members...)))
	return b, err
}

// A misfit is a [compare.Misfit], with its position in the document.
type misfit struct {
	compare.Misfit
	at string
}

func (s *schema) misfits(v jsonv.Value, path string) ([]misfit, error) {
	b, err := s.compiled()
	if err != nil {
		return nil, err
	}
	found, err := b.Misfits(v, path)
	var placed []misfit
	for _, m := range found {
		key, _, _ := strings.Cut(strings.TrimPrefix(m.Pointer, "/$defs/"), "/")
		in := b.defs[key].source
		line := cmp.Or(m.Schema.Get(m.Keyword).Line(), m.Schema.Line(), in.Line())
		placed = append(placed, misfit{m, fmt.Sprintf("%s:%d", in.file.name, line)})
	}
	return placed, err
}
