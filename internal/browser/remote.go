package browser

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Tab is a page that is open in somebody else's browser.
type Tab struct{ ID, URL, Title string }

// Attach takes hold of the tab that choose picks in a running browser. It opens,
// reloads and closes nothing; closing the page or its instance only lets go.
func Attach(ctx context.Context, address string, options InstanceOptions, choose func([]Tab) (Tab, error)) (*Page, error) {
	b, err := connect(ctx, address)
	if err != nil {
		return nil, err
	}
	page, err := attachTab(ctx, b, options, choose)
	if err != nil {
		b.Close()
	}
	return page, err
}

func attachTab(ctx context.Context, b *process, options InstanceOptions, choose func([]Tab) (Tab, error)) (*Page, error) {
	var found struct{ TargetInfos []cdp.TargetInfo }
	if err := b.Root.Call(ctx, proto.TargetGetTargets{}, &found); err != nil {
		return nil, err
	}
	var tabs []Tab
	for _, t := range slices.DeleteFunc(found.TargetInfos, func(t cdp.TargetInfo) bool { return t.Type != "page" }) {
		tabs = append(tabs, Tab{t.ID, t.URL, t.Title})
	}
	tab, err := choose(tabs)
	if err != nil {
		return nil, err
	}
	instance := newInstance(nil, b, "", options)
	instance.closed = b.Close
	if err := b.Root.Call(ctx, proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(tab.ID), Flatten: true}, nil); err != nil {
		return nil, err
	}
	return instance.awaitPage(ctx, func(p *Page) bool { return p.id() == tab.ID })
}

// AttachNode takes hold of a Node process that hostPort lists. Its page has one session and no document.
func AttachNode(ctx context.Context, hostPort string, listed cdp.ListedTarget) (*Page, error) {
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
	page := blankPage(instance, b.Root, cdp.Attachment{TargetInfo: cdp.TargetInfo{Type: cdp.NodeTarget, URL: listed.URL}})
	close(page.ready)
	page.Listen(func(_ *cdp.Session, e *cdp.Event) {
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
