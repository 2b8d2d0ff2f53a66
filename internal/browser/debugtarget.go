package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
)

const nodeTarget = "node"

// AttachDebugger borrows what listens at host:port, which is a Node process or
// the first tab of a browser, and turns its debugger on.
func AttachDebugger(ctx context.Context, hostPort string, owner *Owner) (page *Page, err error) {
	base := &url.URL{Scheme: "http", Host: hostPort}
	targets, err := cdp.ListTargets(ctx, base)
	if err != nil {
		return nil, fault.New("cannot reach a debugger at %s: %w", hostPort, err).
			With("hint", "start Chrome with --remote-debugging-port, or Node with --inspect")
	}
	if i := slices.IndexFunc(targets, func(t cdp.ListedTarget) bool { return t.Type == nodeTarget }); i >= 0 {
		page, err = attachNode(ctx, hostPort, targets[i])
	} else {
		page, err = Attach(ctx, base.String(), InstanceOptions{}, firstAppTab)
	}
	if err != nil {
		return nil, err
	}
	d, err := page.Debugger(ctx)
	if err == nil && page.main.Target.Type == nodeTarget {
		err = d.startNode(ctx, owner)
	}
	if err != nil {
		page.instance.Close()
		return nil, err
	}
	return page, nil
}

// firstAppTab prefers one that shows neither a blank page nor the browser's own.
func firstAppTab(tabs []Tab) (Tab, error) {
	if len(tabs) == 0 {
		return Tab{}, errors.New("the browser has no tab open")
	}
	return tabs[max(0, slices.IndexFunc(tabs, func(t Tab) bool { return webOrigin(t.URL) != "" || strings.HasPrefix(t.URL, "file:") }))], nil
}

// attachNode makes a page of a connection that is to one target, and so has no sessions.
func attachNode(ctx context.Context, hostPort string, listed cdp.ListedTarget) (*Page, error) {
	socket, err := url.Parse(listed.WebSocketDebuggerURL)
	if err != nil || socket.Host == "" {
		return nil, fmt.Errorf("the Node process at %s takes no more debuggers", hostPort)
	}
	socket.Host = hostPort
	b, err := connect(ctx, socket.String())
	if err != nil {
		return nil, err
	}
	instance := newInstance(nil, b, "", InstanceOptions{})
	instance.closed = b.Close
	page := blankPage(instance, b.Root, cdp.Attachment{TargetInfo: cdp.TargetInfo{Type: nodeTarget, URL: listed.URL}})
	close(page.ready)
	page.listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method == "NodeRuntime.waitingForDisconnect" { // it cannot exit while we hold on
			page.main.End(cdp.ErrDetached)
			go instance.Close()
		}
	})
	err = page.main.CallAll(ctx, proto.RuntimeEnable{}, cdp.Command("NodeRuntime.notifyWhenWaitingForDisconnect", map[string]bool{"enabled": true}))
	if err != nil {
		instance.Close()
		return nil, err
	}
	return page, nil
}

// startNode lets a process that waits for a debugger run to its first line, where owner expects it to stop.
func (d *Debugger) startNode(ctx context.Context, owner *Owner) error {
	d.page.state.Update(func() { d.state.starter = owner })
	return d.page.main.Call(ctx, proto.RuntimeRunIfWaitingForDebugger{}, nil)
}
