package debugsteps

import "github.com/seqtest/seqtest/internal/jsonv"

// Expansion is the parameters that say how much of a value is shown.
type Expansion struct {
	ExpandObjects bool `json:"expandObjects" default:"true" doc:"Show what objects hold."`
	MaxDepth      int  `json:"maxDepth" default:"2" min:"0" doc:"How many levels the output shows."`
}

// Shape cuts a value down to what the output shows.
func (e Expansion) Shape(v jsonv.Value) jsonv.Value {
	if v.Kind() != jsonv.Object && v.Kind() != jsonv.Array {
		return v
	}
	inner := Expansion{true, e.MaxDepth - 1}
	if e.MaxDepth <= 0 || !e.ExpandObjects {
		return jsonv.NewString("[" + v.Kind().String() + "]")
	}
	if v.Kind() == jsonv.Array {
		items := make([]jsonv.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = inner.Shape(item)
		}
		return jsonv.NewArray(items...)
	}
	members := make([]jsonv.Member, len(v.Members()))
	for i, m := range v.Members() {
		members[i] = jsonv.Member{Key: m.Key, Value: inner.Shape(m.Value)}
	}
	return jsonv.NewObject(members...)
}
