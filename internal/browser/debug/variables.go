package debug

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

// A scopeObject is one link of a frame's scope chain.
type scopeObject struct {
	Type   string
	Object cdp.RemoteObject
}

// A Variable is one that a paused frame can see.
type Variable struct {
	Name  string      `json:"name"`
	Scope string      `json:"scope"` // local, block, closure, script, module or global
	Value jsonv.Value `json:"value"`

	object  cdp.RemoteObject
	session *cdp.Session
}

const (
	maxProperties = 50
	maxValueText  = 200
)

// Variables lists what a frame can see, innermost first and without values. An unknown id stands for the top frame.
func Variables(ctx context.Context, p *browser.Page, frameID string, global bool) ([]Variable, error) {
	at := debuggerOf(p).stopped()
	if at == nil {
		return nil, errNotPaused
	} else if len(at.CallStack) == 0 {
		return nil, nil
	}
	var variables []Variable
	for _, scope := range at.CallStack[max(0, slices.IndexFunc(at.CallStack, func(f StackFrame) bool { return f.ID == frameID }))].scopes {
		if scope.Type == "global" && !global {
			continue
		}
		properties, err := ownProperties(ctx, at.session, scope.Object)
		if err != nil {
			return nil, err
		}
		for _, property := range properties {
			if !strings.HasPrefix(property.Name, "__seqtest") && property.Symbol == nil {
				variables = append(variables, Variable{Name: property.Name, Scope: scope.Type, object: property.value(), session: at.session})
			}
		}
	}
	return variables, nil
}

type property struct {
	Name               string
	Value, Get, Symbol *cdp.RemoteObject
	Enumerable         bool
}

// value runs no getter, since looking must not change the app.
func (p property) value() cdp.RemoteObject {
	switch {
	case p.Value != nil:
		return *p.Value
	case p.Get != nil:
		return cdp.RemoteObject{Description: "(getter)"}
	}
	return cdp.RemoteObject{Description: "(not yet set)"}
}

func ownProperties(ctx context.Context, s *cdp.Session, o cdp.RemoteObject) ([]property, error) {
	var found struct{ Result []property }
	err := s.Call(ctx, proto.RuntimeGetProperties{ObjectID: proto.RuntimeRemoteObjectID(o.ObjectID), OwnProperties: true}, &found)
	return found.Result, err
}

// ErrTooLarge says that a value does not fit the room that it was given.
var ErrTooLarge = errors.New("the value is too large")

// Read fills in the value, opening that many levels of objects, in about room bytes.
func (v *Variable) Read(ctx context.Context, depth, room int) (err error) {
	v.Value, err = expand(ctx, v.session, v.object, depth, &room)
	return err
}

func expand(ctx context.Context, s *cdp.Session, o cdp.RemoteObject, depth int, room *int) (jsonv.Value, error) {
	if opens := depth > 0 && o.Type == "object" && (o.Subtype == "" || o.Subtype == "array") && o.ObjectID != ""; !opens {
		value := brief(o)
		if *room -= len(value.String()); *room < 0 {
			return value, ErrTooLarge
		}
		return value, nil
	}
	properties, err := ownProperties(ctx, s, o)
	if err != nil {
		return jsonv.Value{}, err
	}
	var members []jsonv.Member
	var items []jsonv.Value
	for i, p := range slices.DeleteFunc(properties, func(p property) bool { return !p.Enumerable }) {
		if i == maxProperties {
			members, items = append(members, jsonv.Member{Key: "…", Value: brief(o)}), append(items, jsonv.NewString("… "+o.String()))
			break
		}
		*room -= len(p.Name) + len(`"":,`)
		value, err := expand(ctx, s, p.value(), depth-1, room)
		if err != nil {
			return value, err
		}
		members, items = append(members, jsonv.Member{Key: p.Name, Value: value}), append(items, value)
	}
	if o.Subtype == "array" {
		return jsonv.NewArray(items...), nil
	}
	return jsonv.NewObject(members...), nil
}

// brief returns a primitive as it is, and of anything else a short description.
func brief(o cdp.RemoteObject) jsonv.Value {
	if value, err := jsonv.Parse(string(o.Value)); err == nil && o.Type != "string" {
		return value
	}
	text := o.String()
	if o.Type == "function" {
		head, _, _ := strings.Cut(text, "{")
		text = cmp.Or(strings.TrimSpace(head), o.Type)
	}
	text = wording.Clip(text, maxValueText)
	return jsonv.NewString(text)
}
