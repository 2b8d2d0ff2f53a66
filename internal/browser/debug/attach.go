package debug

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
)

// Attach borrows what listens at host:port, which is a Node process or
// the first tab of a browser, and turns its debugger on.
func Attach(ctx context.Context, hostPort string, owner *Owner) (page *browser.Page, err error) {
	base := &url.URL{Scheme: "http", Host: hostPort}
	targets, err := cdp.ListTargets(ctx, base)
	if err != nil {
		return nil, fault.New("cannot reach a debugger at %s: %w", hostPort, err).
			With("hint", "start Chrome with --remote-debugging-port, or Node with --inspect")
	}
	if i := slices.IndexFunc(targets, func(t cdp.ListedTarget) bool { return t.Type == cdp.NodeTarget }); i >= 0 {
		page, err = browser.AttachNode(ctx, hostPort, targets[i])
	} else {
		page, err = browser.Attach(ctx, base.String(), browser.InstanceOptions{}, firstAppTab)
	}
	if err != nil {
		return nil, err
	}
	d, err := Enable(ctx, page)
	if err == nil && page.Session().Target.Type == cdp.NodeTarget {
		err = d.startNode(ctx, owner)
	}
	if err != nil {
		page.Instance().Close()
		return nil, err
	}
	return page, nil
}

// firstAppTab prefers one that shows neither a blank page nor the browser's own.
func firstAppTab(tabs []browser.Tab) (browser.Tab, error) {
	if len(tabs) == 0 {
		return browser.Tab{}, errors.New("the browser has no tab open")
	}
	return tabs[max(0, slices.IndexFunc(tabs, func(t browser.Tab) bool { return browser.WebOrigin(t.URL) != "" || strings.HasPrefix(t.URL, "file:") }))], nil
}

// startNode lets a process that waits for a debugger run to its first line, where owner expects it to stop.
func (d *Debugger) startNode(ctx context.Context, owner *Owner) error {
	d.state.Update(func() { d.starter = owner })
	return d.page.Session().Call(ctx, proto.RuntimeRunIfWaitingForDebugger{}, nil)
}
