package browser

import (
	"context"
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
