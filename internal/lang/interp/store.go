package interp

import (
	"slices"
	"sync"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Store holds a run's variables, in the order in which they were first set.
// It is safe for concurrent use.
type Store struct {
	shared *variables
	root   []string // the keys that lead to this view
}

type variables struct {
	mu  sync.RWMutex
	all jsonv.Value
}

// NewStore returns an empty store.
func NewStore() *Store { return &Store{shared: &variables{}} }

// Sub returns a view whose variables are the keys of the variable key. Writing
// through it makes that variable an object if it is not one.
func (s *Store) Sub(key string) *Store {
	return &Store{shared: s.shared, root: append(slices.Clip(s.root), key)}
}

// Root returns the keys that lead to this view.
func (s *Store) Root() []string { return slices.Clone(s.root) }

// Get returns a variable and whether it has been set, perhaps to undefined.
func (s *Store) Get(name string) (jsonv.Value, bool) { return s.object().Lookup(name) }

// Set sets a variable. Undefined may be stored, but no token can read it.
func (s *Store) Set(name string, v jsonv.Value) {
	s.update(func(vars jsonv.Value) jsonv.Value { return vars.With(name, v) })
}

// Snapshot returns the variables as an object, without the undefined ones.
func (s *Store) Snapshot() jsonv.Value {
	return jsonv.NewObject(slices.DeleteFunc(slices.Clone(s.object().Members()),
		func(m jsonv.Member) bool { return m.Value.IsZero() })...)
}

// Replace makes the members of object the only variables.
func (s *Store) Replace(object jsonv.Value) {
	s.update(func(jsonv.Value) jsonv.Value { return asObject(object) })
}

func (s *Store) object() jsonv.Value {
	if s == nil {
		return jsonv.NewObject()
	}
	s.shared.mu.RLock()
	defer s.shared.mu.RUnlock()
	v := s.shared.all
	for _, key := range s.root {
		v = v.Get(key)
	}
	return asObject(v)
}

func (s *Store) update(change func(vars jsonv.Value) jsonv.Value) {
	s.shared.mu.Lock()
	defer s.shared.mu.Unlock()
	s.shared.all = changeAt(s.shared.all, s.root, change)
}

func changeAt(v jsonv.Value, path []string, change func(jsonv.Value) jsonv.Value) jsonv.Value {
	if v = asObject(v); len(path) == 0 {
		return change(v)
	}
	return v.With(path[0], changeAt(v.Get(path[0]), path[1:], change))
}

func asObject(v jsonv.Value) jsonv.Value { return jsonv.NewObject(v.Members()...) }
