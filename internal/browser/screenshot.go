package browser

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A Box is a rectangle, in CSS pixels.
type Box struct {
	X      float64 `json:"x" required:"true"`
	Y      float64 `json:"y" required:"true"`
	Width  float64 `json:"width" required:"true" min:"1"`
	Height float64 `json:"height" required:"true" min:"1"`
}

// A Shot says what to take a picture of. The zero Shot is a PNG of the viewport.
type Shot struct {
	JPEG     bool
	Quality  int // of a JPEG, from 0 to 100
	FullPage bool
	Clip     *Box // from the corner of the viewport or, with FullPage, of the page
}

// maxShotSide is the longest side of a picture, in CSS pixels.
const maxShotSide = 16384

// Screenshot brings the tab to the front and takes a picture. One of the viewport runs no script in the page.
func (p *Page) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	req := proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatPng, OptimizeForSpeed: true}
	if shot.JPEG {
		req.Format, req.Quality = proto.PageCaptureScreenshotFormatJpeg, &shot.Quality
	}
	if shot.FullPage || shot.Clip != nil {
		area, beyond, err := p.shotArea(ctx, shot)
		if err != nil {
			return nil, err
		}
		req.Clip = &proto.PageViewport{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height, Scale: 1}
		req.CaptureBeyondViewport = beyond
	}
	// A tab that is behind another may never draw the frame that is waited for.
	if err := p.BringToFront(ctx); err != nil {
		return nil, err
	}
	data, err := p.picture(ctx, req)
	if err != nil {
		return nil, fmt.Errorf("cannot take a screenshot: %w", err)
	}
	return data, nil
}

type layout struct {
	CSSContentSize    struct{ Width, Height float64 }
	CSSVisualViewport struct{ PageX, PageY, ClientWidth, ClientHeight float64 }
}

// shotArea returns the part of the page to capture, and whether it reaches beyond the viewport.
func (p *Page) shotArea(ctx context.Context, shot Shot) (area Box, beyond bool, err error) {
	var l layout
	if err := p.main.Call(ctx, proto.PageGetLayoutMetrics{}, &l); err != nil {
		return area, false, err
	}
	size, view := l.CSSContentSize, l.CSSVisualViewport
	switch {
	case shot.Clip == nil:
		area = Box{Width: min(size.Width, maxShotSide), Height: min(size.Height, maxShotSide)}
		if max(size.Width, size.Height) > maxShotSide {
			p.remark("the page is %.0fx%.0f; the picture stops at %d pixels", size.Width, size.Height, maxShotSide)
		}
	case shot.FullPage:
		area = *shot.Clip
	default:
		area = Box{shot.Clip.X + view.PageX, shot.Clip.Y + view.PageY, shot.Clip.Width, shot.Clip.Height}
	}
	switch area = area.whole(); {
	case max(area.Width, area.Height) > maxShotSide:
		err = fmt.Errorf("cannot take a picture of %.0fx%.0f: a side may have at most %d pixels", area.Width, area.Height, maxShotSide)
	case area.X >= size.Width || area.Y >= size.Height || area.X+area.Width <= 0 || area.Y+area.Height <= 0:
		err = fmt.Errorf("the area at (%.0f, %.0f) is outside the page, which is %.0fx%.0f", area.X, area.Y, size.Width, size.Height)
	}
	beyond = area.X < math.Floor(view.PageX) || area.X+area.Width > math.Ceil(view.PageX+view.ClientWidth) ||
		area.Y < math.Floor(view.PageY) || area.Y+area.Height > math.Ceil(view.PageY+view.ClientHeight)
	return area, beyond, err
}

// whole moves the edges to the pixels on which the browser paints them.
func (b Box) whole() Box {
	x, y := math.Round(b.X), math.Round(b.Y)
	return Box{x, y, max(1, math.Round(b.X+b.Width)-x), max(1, math.Round(b.Y+b.Height)-y)}
}

// Viewport returns the box that a [Shot] with no clip shows.
func (p *Page) Viewport(ctx context.Context) (box Box, err error) {
	err = p.read(ctx, "() => ({width: innerWidth, height: innerHeight})", &box)
	return box, err
}

// boxInTop places a box of this frame in the top frame's viewport.
func (f frame) boxInTop(ctx context.Context, box Box) (Box, error) {
	from, err := f.toTop(ctx, Point{box.X, box.Y}, false)
	if err != nil || from.Lacks != "" {
		return Box{}, err
	}
	to, err := f.toTop(ctx, Point{box.X + box.Width, box.Y + box.Height}, false)
	return Box{from.Point.X, from.Point.Y, to.Point.X - from.Point.X, to.Point.Y - from.Point.Y}, err
}

// Reveal waits for the target to be visible, scrolls it into view and returns its place in the viewport.
func (p *Page) Reveal(ctx context.Context, t Target) (box Box, err error) {
	err = p.retrying(ctx, func() error {
		el, err := p.Await(ctx, t, Wants{Visible: true})
		if err != nil {
			return err
		}
		for at := el; at != nil && err == nil; at = at.frame.owner {
			err = at.run(ctx, "(api, el) => api.reveal(el)", nil)
		}
		if err == nil {
			err = el.run(ctx, "(api, el) => el.getBoundingClientRect().toJSON()", &box)
		}
		if err == nil {
			box, err = el.frame.boxInTop(ctx, box)
		}
		return err
	})
	return box, err
}

// Boxes returns the place in the viewport of each visible match.
func (p *Page) Boxes(ctx context.Context, sel Selector) (boxes []Box, err error) {
	const script = "(api, parts) => api.query(parts).filter(api.visible).map((el) => el.getBoundingClientRect().toJSON())"
	err = p.eachScope(ctx, sel, func() { boxes = nil }, func(s scope) error {
		var found []Box
		err := s.run(ctx, script, &found, s.parts)
		for i := 0; i < len(found) && err == nil; i++ {
			found[i], err = s.boxInTop(ctx, found[i])
		}
		boxes = append(boxes, found...)
		return err
	})
	return boxes, err
}

// HoldStill hides the caret and stops the animations of every frame or, given false, lets them go on.
func (p *Page) HoldStill(ctx context.Context, still bool) error {
	p.state.Lock()
	frames := slices.Collect(maps.Values(p.frames))
	p.state.Unlock()
	for _, f := range frames {
		if f.id != p.id() {
			_ = f.run(ctx, pagejs.Still, nil, still) // a frame may go, or allow no scripts
		}
	}
	return p.read(ctx, pagejs.Still, nil, still)
}

// Paper says how to print. A side that is 0 is that of US Letter.
type Paper struct {
	Landscape, Background bool
	Scale                 float64
	WidthCm, HeightCm     float64
}

// PDF prints the page.
func (p *Page) PDF(ctx context.Context, paper Paper) ([]byte, error) {
	inches := func(cm float64) *float64 {
		if cm == 0 {
			return nil
		}
		return new(cm / 2.54)
	}
	ctx, cancel := p.whileRunning(ctx)
	defer cancel()
	var printed struct{ Data []byte }
	err := p.main.Call(ctx, proto.PagePrintToPDF{
		Landscape: paper.Landscape, PrintBackground: paper.Background, Scale: &paper.Scale,
		PaperWidth: inches(paper.WidthCm), PaperHeight: inches(paper.HeightCm),
	}, &printed)
	if err != nil {
		return nil, fmt.Errorf("cannot print the page: %w", err)
	}
	return printed.Data, nil
}
