package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/browser/textmap"
)

const (
	readingInterval = 4 * time.Millisecond
	// maxScrollbar is how many CSS pixels a picture of the viewport may have beyond what the page is laid out in.
	maxScrollbar = 40
)

// A survey reads the text of a page around the taking of one picture.
type survey struct {
	page   *browser.Page
	reader *textmap.Reader
	clip   *proto.PageViewport // nil for the viewport
	layout *Layout
	screen struct {
		PixelRatio         float64
		GrowsLeft, GrowsUp bool
	}
}

// shoot reads the page before, throughout and after a picture, since a secret may come and go in between.
func (s *survey) shoot(ctx context.Context, req proto.PageCaptureScreenshot) (data []byte, err error) {
	if s.begin(ctx) { // a JPEG would smear the secret over the pixels around it
		req.Format = proto.PageCaptureScreenshotFormatPng
		req.Quality = nil
		req.OptimizeForSpeed = true
	}
	shot := make(chan struct{})
	go func() {
		defer close(shot)
		data, err = shoot(ctx, s.page, req)
	}()
	for taken := false; !taken; s.read(ctx) {
		select {
		case <-shot:
			taken = true
		case <-time.After(readingInterval):
		}
	}
	if err != nil {
		return nil, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s.fit(image.Pt(size.Width, size.Height))
	return data, nil
}

// begin makes the first reading, and reports whether it shows a secret.
func (s *survey) begin(ctx context.Context) (showsSecret bool) {
	l := s.layout
	l.unread = s.readScreen(ctx)
	s.read(ctx)
	if l.unread != nil || len(l.readings[0].text.Places(l.secrets)) == 0 {
		return false
	}
	s.reader.Narrow(ctx, l.readings[0].text, l.secrets)
	return true
}

func (s *survey) readScreen(ctx context.Context) error {
	value, err := s.page.Session().Evaluate(ctx, proto.RuntimeEvaluate{Expression: pagejs.Screen, ReturnByValue: true, DisableBreaks: true})
	if err != nil {
		return err
	}
	return json.Unmarshal(value.Value, &s.screen)
}

// read adds a reading, unless there is one like it.
func (s *survey) read(ctx context.Context) {
	l := s.layout
	if l.unread != nil {
		return
	}
	var m metrics
	if l.unread = s.page.Session().Call(ctx, proto.PageGetLayoutMetrics{}, &m); l.unread != nil {
		return
	}
	if m.VisualViewport.ClientWidth == 0 && s.screen.PixelRatio != 1 {
		l.unread = errors.New("the browser does not say how far the page is zoomed")
		return
	}
	now := reading{area: s.area(m), scale: m.CSSVisualViewport.Scale * s.screen.PixelRatio}
	if now.text, l.unread = s.reader.Read(ctx, m.zoom()); l.unread != nil {
		return
	}
	now.text.Crop(now.area)
	alike := func(r reading) bool { return r.area == now.area && r.scale == now.scale && r.text.Same(now.text) }
	if !slices.ContainsFunc(l.readings, alike) {
		l.readings = append(l.readings, now)
	}
}

// area returns the part of the document that the picture has.
func (s *survey) area(m metrics) textmap.Rect {
	if s.clip == nil {
		view := m.CSSVisualViewport
		return textmap.Rect{
			Left: view.PageX, Right: view.PageX + view.ClientWidth + maxScrollbar,
			Top: view.PageY, Bottom: view.PageY + view.ClientHeight + maxScrollbar,
		}
	}
	// A clip is measured from the corner of all that can be scrolled to, which may lie before the document's own.
	x, y := s.clip.X, s.clip.Y
	if s.screen.GrowsLeft {
		x -= m.CSSContentSize.Width - m.CSSLayoutViewport.ClientWidth
	}
	if s.screen.GrowsUp {
		y -= m.CSSContentSize.Height - m.CSSLayoutViewport.ClientHeight
	}
	return textmap.Rect{Left: x, Top: y, Right: x + s.clip.Width, Bottom: y + s.clip.Height}
}

// fit takes a clip's scale from the size of its picture, and checks the viewport's against it.
func (s *survey) fit(size image.Point) {
	const rounding = 8 // CSS pixels, on a page that is zoomed far out
	l := s.layout
	l.bounds = image.Rectangle{Max: size}
	for i := range l.readings {
		r := &l.readings[i]
		width := r.area.Right - r.area.Left
		if s.clip != nil {
			r.scale = float64(size.X) / width
		} else if spare := width - float64(size.X)/r.scale; spare < 0 || spare > maxScrollbar+rounding {
			l.unread = fmt.Errorf("a picture that is %d pixels wide does not fit its viewport", size.X)
		}
	}
}
