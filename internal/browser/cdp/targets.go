package cdp

import (
	"context"
	"net/url"

	"github.com/go-rod/rod/lib/proto"
)

// NodeTarget is the type of a Node process.
const NodeTarget = "node"

// A TargetInfo is something that a session can attach to.
type TargetInfo struct {
	ID               string `json:"targetId"`
	Type             string `json:"type"`
	URL              string `json:"url"`
	Title            string `json:"title"`
	OpenerID         string `json:"openerId"`
	BrowserContextID string `json:"browserContextId"`
}

// An Attachment announces a new session.
type Attachment struct {
	SessionID  string
	TargetInfo TargetInfo
}

type targetFilter struct {
	Type string `json:"type"`
}

// AutoAttach holds each new target of these types until we have set it up.
func AutoAttach(types ...string) proto.Request {
	params := struct {
		AutoAttach bool           `json:"autoAttach"`
		Wait       bool           `json:"waitForDebuggerOnStart"`
		Flatten    bool           `json:"flatten"`
		Filter     []targetFilter `json:"filter"`
	}{true, true, true, nil}
	for _, t := range types {
		params.Filter = append(params.Filter, targetFilter{t})
	}
	return Command("Target.setAutoAttach", params)
}

// HasDocument reports whether the target is a page or a frame, and not a worker or a Node process.
func (s *Session) HasDocument() bool { return s.Target.Type == "page" || s.Target.Type == "iframe" }

// A ListedTarget is one that a debugging address offers.
type ListedTarget struct{ Type, URL, WebSocketDebuggerURL string }

// ListTargets asks a debugging address, which is http(s)://, what can be debugged there.
func ListTargets(ctx context.Context, address *url.URL) (targets []ListedTarget, err error) {
	err = getJSON(ctx, address.JoinPath("json", "list"), &targets)
	return targets, err
}
