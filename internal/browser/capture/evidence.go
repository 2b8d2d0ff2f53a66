package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/secret"
)

const (
	maxEvidenceHTML   = 2 << 20 // characters, of the top document; a frame gets an eighth
	maxEvidenceFrames = 10
)

// Evidence is what a page holds at one moment. Nothing in it is masked.
type Evidence struct {
	Picture   *Picture // a PNG of the viewport, or nil
	HTML      string   // the top document, and then its frames
	Passwords []string
	Requests  []network.Request
	Missing   []string // what could not be had, and why
}

// Gather takes what it can within ctx, from a page that may be paused, hung or crashed.
func Gather(ctx context.Context, p *browser.Page, secrets *secret.Masker) (e Evidence) {
	var logged bool
	if e.Requests, logged = network.Requests(p); !p.Session().HasDocument() {
		return e
	}
	if err := p.Ping(ctx); err != nil {
		e.Missing = []string{"screenshot or DOM: " + err.Error()}
		return e
	}
	pictured := make(chan error, 1)
	go func() {
		var err error
		// The fields of this page or another may hold passwords that are not known yet.
		e.Picture, err = take(ctx, p, proto.PageCaptureScreenshot{OptimizeForSpeed: true}, Secrecy{Secrets: secrets, Late: true})
		pictured <- err
	}()
	for i, f := range documents(p) {
		limit := maxEvidenceHTML
		if i > 0 {
			limit /= 8
		}
		var dump struct {
			URL, HTML string
			Passwords []string
			Requests  []network.Request
		}
		value, err := f.Session.Evaluate(ctx, proto.RuntimeEvaluate{
			Expression: fmt.Sprintf("%s(__seqtest, %d)", pagejs.Operand(pagejs.Evidence), limit),
			ContextID:  proto.RuntimeExecutionContextID(f.ContextID), ReturnByValue: true, DisableBreaks: true,
		})
		if err = cmp.Or(err, json.Unmarshal(value.Value, &dump)); err != nil {
			if i == 0 {
				e.Missing = append(e.Missing, "DOM: "+err.Error())
			}
			continue
		}
		if i > 0 {
			e.HTML += "\n\n<!-- frame " + dump.URL + " -->\n"
		}
		if e.HTML, e.Passwords = e.HTML+dump.HTML, append(e.Passwords, dump.Passwords...); !logged {
			e.Requests = append(e.Requests, dump.Requests...)
		}
	}
	if err := <-pictured; err != nil {
		e.Missing = append(e.Missing, "screenshot: "+err.Error())
	}
	return e
}

// documents returns the top frame, and some of the others.
func documents(p *browser.Page) []browser.Frame {
	inner := slices.DeleteFunc(p.Frames(), func(f browser.Frame) bool { return f.IsTop() || !f.Session.HasDocument() })
	slices.SortFunc(inner, func(a, b browser.Frame) int {
		return cmp.Or(strings.Compare(a.Session.ID, b.Session.ID), a.ContextID-b.ContextID)
	})
	return append([]browser.Frame{p.Top()}, inner[:min(len(inner), maxEvidenceFrames)]...)
}

// Snapshot returns a JPEG of the viewport, or nil if the target has nothing to show.
func Snapshot(ctx context.Context, p *browser.Page, secrecy Secrecy) (*Picture, error) {
	if !p.Session().HasDocument() {
		return nil, nil
	}
	if err := p.Ping(ctx); err != nil {
		return nil, err
	}
	return take(ctx, p, proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatJpeg, Quality: new(60)}, secrecy)
}
