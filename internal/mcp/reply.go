package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/result"
)

// A reply is what a call gives back. Every fact in text must be in data too.
type reply struct {
	text     string
	data     any             // a struct or a jsonv object: the structured content
	warnings []fault.Warning // added to both; an empty list is shown in data, nil is not
	image    *sdk.ImageContent
}

func (s *Server) handler(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		caller := ctx
		ctx, cancel := context.WithCancelCause(context.WithoutCancel(caller))
		defer cancel(nil)
		defer context.AfterFunc(caller, func() { cancel(errCallCancelled) })()
		defer context.AfterFunc(s.ctx, func() { cancel(context.Cause(s.ctx)) })()
		ctx, stop := s.sendProgress(ctx, request)
		defer stop()
		s.session.Secrets().AddVariables(s.library.EnvNames())
		r, err := callSafely(ctx, t, string(request.Params.Arguments))
		out := s.render(r, err)
		if r.image != nil && dropsContent(request) {
			out.StructuredContent = nil
		}
		return out, nil
	}
}

// callSafely keeps a panic from taking the author's history and drafts with it.
func callSafely(ctx context.Context, t tool, arguments string) (r reply, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%s panicked: %v", t.name, p)
		}
	}()
	args, err := jsonv.Parse(cmp.Or(arguments, "null"))
	switch {
	case err != nil:
		return r, fault.Coded(fault.InvalidParameter, "the arguments cannot be read: %w", err)
	case args.Kind() == jsonv.Null:
		args = jsonv.NewObject()
	case args.Kind() != jsonv.Object:
		return r, fault.Coded(fault.InvalidParameter, "the arguments must be an object, not %s", args.Describe())
	}
	return t.call(ctx, args)
}

func (s *Server) render(r reply, err error) *sdk.CallToolResult {
	data, encodeErr := jsonv.Of(r.data)
	if err = cmp.Or(err, encodeErr); data.Kind() != jsonv.Object {
		data = jsonv.NewObject()
	}
	var lines []string
	if err != nil {
		code := codeOf(err)
		data = data.With("code", jsonv.NewString(code)).With("message", jsonv.NewString(err.Error()))
		lines = append(lines, code+": "+strings.TrimPrefix(err.Error(), code+": "))
	}
	if clipped, note := s.clipData(data); note != "" {
		data = clipped.With("clipped", jsonv.NewString(note))
		lines = append(lines, "Clipped: "+note)
	}
	if r.warnings != nil {
		warnings, _ := jsonv.Of(r.warnings) // they are plain strings
		data = data.With("warnings", warnings)
	}
	for _, w := range r.warnings {
		lines = append(lines, "Warning "+w.Code+": "+w.Message)
	}
	text := strings.TrimSpace(strings.Join(append(lines, r.text), "\n"))
	out := &sdk.CallToolResult{IsError: err != nil, StructuredContent: data, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
	if r.image != nil {
		out.Content = append(out.Content, r.image)
	}
	return out
}

func codeOf(err error) string {
	switch code := fault.CodeOf(err); {
	case code != "":
		return code
	case isCancellation(err):
		return codeCancelled
	}
	return "INTERNAL_ERROR"
}

const codeCancelled = "CANCELLED"

var errCallCancelled = errors.New("the client cancelled the call")

// isCancellation reports whether the client gave a call up, or the server is stopping.
func isCancellation(err error) bool {
	for _, cause := range []error{errCallCancelled, errShutdown} {
		// A step that was waiting fails with what it last saw, and has the cause among its evidence.
		if errors.Is(err, cause) || slices.ContainsFunc(fault.From(err).Details, func(d result.Detail) bool {
			return (d.Label == "waited" || d.Label == "limit") && strings.Contains(d.Text, cause.Error())
		}) {
			return true
		}
	}
	return errors.Is(err, context.Canceled)
}
