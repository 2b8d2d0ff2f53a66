package capture

import (
	"context"
	"fmt"
	"math"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/browser/textmap"
	"github.com/seqtest/seqtest/internal/secret"
)

// A Shot says what to take a picture of. The zero Shot is a PNG of the viewport.
type Shot struct {
	JPEG     bool
	Quality  int // of a JPEG, from 0 to 100
	FullPage bool
	Clip     *browser.Box // from the corner of the viewport or, with FullPage, of the page
	Secrecy  Secrecy
}

// maxShotSide is the longest side of a picture, in CSS pixels.
const maxShotSide = 16384

// Screenshot brings the tab to the front and takes a picture.
func Screenshot(ctx context.Context, p *browser.Page, shot Shot) (*Picture, error) {
	req := proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatPng, OptimizeForSpeed: true}
	if shot.JPEG {
		req.Format, req.Quality = proto.PageCaptureScreenshotFormatJpeg, &shot.Quality
	}
	if shot.FullPage || shot.Clip != nil {
		area, beyond, err := shotArea(ctx, p, shot)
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
	if req.CaptureBeyondViewport {
		// On a busy machine the first picture of what lies far out of view may be taken before that is drawn.
		_, _ = shoot(ctx, p, req) // what fails it fails the next too
	}
	taken, err := take(ctx, p, req, shot.Secrecy)
	if err != nil {
		return nil, fmt.Errorf("cannot take a screenshot: %w", err)
	}
	return taken, nil
}

type metrics struct {
	CSSContentSize    struct{ Width, Height float64 }
	CSSVisualViewport struct{ PageX, PageY, ClientWidth, ClientHeight, Scale float64 }
	CSSLayoutViewport struct{ ClientWidth, ClientHeight float64 }
	VisualViewport    struct{ ClientWidth float64 } // in the layout's pixels
}

// zoom returns how many of the layout's pixels make a CSS pixel: more than one on a dense screen or in a zoomed tab.
func (m metrics) zoom() float64 {
	if m.VisualViewport.ClientWidth == 0 || m.CSSVisualViewport.ClientWidth == 0 {
		return 1
	}
	return m.VisualViewport.ClientWidth / m.CSSVisualViewport.ClientWidth
}

// shotArea returns the part of the page to capture, and whether it reaches beyond the viewport.
func shotArea(ctx context.Context, p *browser.Page, shot Shot) (area browser.Box, beyond bool, err error) {
	var m metrics
	if err := p.Session().Call(ctx, proto.PageGetLayoutMetrics{}, &m); err != nil {
		return area, false, err
	}
	size, view := m.CSSContentSize, m.CSSVisualViewport
	switch {
	case shot.Clip == nil:
		area = browser.Box{Width: min(size.Width, maxShotSide), Height: min(size.Height, maxShotSide)}
		if max(size.Width, size.Height) > maxShotSide {
			p.Remark("the page is %.0fx%.0f; the picture stops at %d pixels", size.Width, size.Height, maxShotSide)
		}
	case shot.FullPage:
		area = *shot.Clip
	default:
		area = *shot.Clip
		area.X += view.PageX
		area.Y += view.PageY
	}
	switch area = wholePixels(area); {
	case max(area.Width, area.Height) > maxShotSide:
		err = fmt.Errorf("cannot take a picture of %.0fx%.0f: a side may have at most %d pixels", area.Width, area.Height, maxShotSide)
	case area.X >= size.Width || area.Y >= size.Height || area.X+area.Width <= 0 || area.Y+area.Height <= 0:
		err = fmt.Errorf("the area at (%.0f, %.0f) is outside the page, which is %.0fx%.0f", area.X, area.Y, size.Width, size.Height)
	}
	beyond = area.X < math.Floor(view.PageX) || area.X+area.Width > math.Ceil(view.PageX+view.ClientWidth) ||
		area.Y < math.Floor(view.PageY) || area.Y+area.Height > math.Ceil(view.PageY+view.ClientHeight)
	return area, beyond, err
}

// wholePixels moves the edges to the pixels on which the browser paints them.
func wholePixels(b browser.Box) browser.Box {
	x, y := math.Round(b.X), math.Round(b.Y)
	return browser.Box{X: x, Y: y, Width: max(1, math.Round(b.X+b.Width)-x), Height: max(1, math.Round(b.Y+b.Height)-y)}
}

// HoldStill hides the caret and stops the animations of every frame or, given false, lets them go on.
func HoldStill(ctx context.Context, p *browser.Page, still bool) error {
	for _, f := range p.Frames() {
		if !f.IsTop() {
			_ = f.Run(ctx, pagejs.Still, nil, still) // a frame may go, or allow no scripts
		}
	}
	return p.Read(ctx, pagejs.Still, nil, still)
}

// Paper says how to print. A side that is 0 is that of US Letter.
type Paper struct {
	Landscape, Background bool
	Scale                 float64
	WidthCm, HeightCm     float64
}

// PDF prints the page.
func PDF(ctx context.Context, p *browser.Page, paper Paper) ([]byte, error) {
	inches := func(cm float64) *float64 {
		if cm == 0 {
			return nil
		}
		return new(cm / 2.54)
	}
	ctx, cancel := p.WhileRunning(ctx)
	defer cancel()
	var printed struct{ Data []byte }
	err := p.Session().Call(ctx, proto.PagePrintToPDF{
		Landscape: paper.Landscape, PrintBackground: paper.Background, Scale: &paper.Scale,
		PaperWidth: inches(paper.WidthCm), PaperHeight: inches(paper.HeightCm),
	}, &printed)
	if err != nil {
		return nil, fmt.Errorf("cannot print the page: %w", err)
	}
	return printed.Data, nil
}

// MayShowSecret reports whether a secret is anywhere in the page's text, or that cannot be told.
func MayShowSecret(ctx context.Context, p *browser.Page, secrets *secret.Masker) bool {
	if secrets = withCookies(ctx, p, secrets); secrets.Empty() {
		return false
	}
	text, err := textmap.NewReader(p).Read(ctx, 1)
	return err != nil || len(text.Places(secrets)) > 0
}
