package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// A RemoteObject is a JavaScript value, or a handle on one.
type RemoteObject struct {
	Type, Subtype       string
	Value               json.RawMessage
	UnserializableValue string
	Description         string
	ObjectID            string
	Preview             *struct {
		Overflow   bool
		Properties []struct{ Name, Value string }
	}
}

// String returns the value as a console shows it.
func (o *RemoteObject) String() string {
	var text string
	switch {
	case o.Type == "string" && json.Unmarshal(o.Value, &text) == nil:
		return text
	case o.Preview != nil && (o.Subtype == "" || o.Subtype == "array"):
		var parts []string
		for _, p := range o.Preview.Properties {
			if o.Subtype == "" {
				p.Value = p.Name + ": " + p.Value
			}
			parts = append(parts, p.Value)
		}
		if o.Preview.Overflow {
			parts = append(parts, "…")
		}
		if o.Subtype == "array" {
			return "[" + strings.Join(parts, ", ") + "]"
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return cmp.Or(pagejs.WithoutOwnFrames(o.Description), string(o.Value), o.Type)
}

// Truthy reports whether JavaScript takes the value for true.
func (o *RemoteObject) Truthy() bool {
	switch cmp.Or(o.UnserializableValue, string(o.Value)) {
	case "false", "0", `""`, "null", "NaN", "-0", "0n":
		return false
	}
	return o.Type != "undefined"
}

// IsThenable reports whether the value is a promise, or stands in for one as a library's does.
func (s *Session) IsThenable(ctx context.Context, o RemoteObject) bool {
	if o.ObjectID == "" || o.Subtype != "" && o.Subtype != "proxy" {
		return o.Subtype == "promise"
	}
	answer, err := s.Evaluate(ctx, proto.RuntimeCallFunctionOn{
		FunctionDeclaration: "function () { return typeof this.then === 'function'; }", ObjectID: proto.RuntimeRemoteObjectID(o.ObjectID), Silent: true,
	})
	return err == nil && answer.Truthy() // a window of another origin refuses the question
}

// Release frees a handle, without waiting.
func (s *Session) Release(o RemoteObject) {
	if o.ObjectID != "" {
		s.Tell(proto.RuntimeReleaseObject{ObjectID: proto.RuntimeRemoteObjectID(o.ObjectID)})
	}
}

// ValueOf copies a value out of the page and releases its handle.
func (s *Session) ValueOf(ctx context.Context, o RemoteObject) (jsonv.Value, error) {
	switch {
	case o.Type == "undefined":
		return jsonv.Value{}, nil
	case o.UnserializableValue == "-0":
		return jsonv.NewInt(0), nil
	case o.Value != nil:
		return jsonv.Parse(string(o.Value))
	case o.ObjectID == "" || o.Type == "symbol":
		return jsonv.NewString(o.String()), nil
	}
	defer s.Release(o)
	text, err := s.Evaluate(ctx, proto.RuntimeCallFunctionOn{
		FunctionDeclaration: pagejs.Serialize, ObjectID: proto.RuntimeRemoteObjectID(o.ObjectID), ReturnByValue: true,
	})
	if err != nil {
		return jsonv.Value{}, err
	}
	return jsonv.Parse(text.String())
}

// A Result is the value of a script.
type Result struct {
	Value    jsonv.Value
	Function string // its source, if it is a function
}

// ResultOf is [Session.ValueOf] for the value of a script.
func (s *Session) ResultOf(ctx context.Context, o RemoteObject) (r Result, err error) {
	if o.Type == "function" {
		r.Function = o.Description
	}
	r.Value, err = s.ValueOf(ctx, o)
	return r, err
}

// A CallFrame is a line of a script, counted from 0.
type CallFrame struct {
	URL        string
	LineNumber int
}

// ExceptionDetails say what was thrown, and where.
type ExceptionDetails struct {
	CallFrame
	ExceptionID int
	Text        string
	Exception   *RemoteObject
}

func (d *ExceptionDetails) String() string {
	if d.Exception == nil {
		return d.Text
	}
	return d.Exception.String()
}

type evaluation struct {
	Result           RemoteObject
	ExceptionDetails *ExceptionDetails
}

// Evaluate sends a request that is answered with a value or an exception.
func (s *Session) Evaluate(ctx context.Context, req proto.Request) (RemoteObject, error) {
	var e evaluation
	err := s.staleIfReplaced(s.Call(ctx, req, &e))
	if err == nil && e.ExceptionDetails != nil {
		err = &pagejs.ScriptError{Text: e.ExceptionDetails.String()}
	}
	return e.Result, err
}

// staleIfReplaced returns [pagejs.ErrStale] for an error which says that a call's document has gone.
func (s *Session) staleIfReplaced(err error) error {
	if refusal, ok := errors.AsType[*ProtocolError](err); ok {
		for _, sign := range []string{"context was destroyed", "Cannot find context", "navigated or closed", "Cannot find default", "Promise was collected", "Could not find object", "Not attached to an active page"} {
			if strings.Contains(refusal.Message, sign) {
				return pagejs.ErrStale
			}
		}
	}
	if errors.Is(err, ErrDetached) && s.parent != s.conn.root && s.parent.ctx.Err() == nil {
		return pagejs.ErrStale // only a frame went
	}
	return err
}
