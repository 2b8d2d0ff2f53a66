package capture

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/browser/textmap"
	"github.com/seqtest/seqtest/internal/secret"
)

const (
	pictureInterval = 30 * time.Millisecond
	// A secret that moves is given this long, and at least minTakes pictures, to come to rest.
	restTimeout = time.Second
	minTakes    = 3
)

// Secrecy says what a picture must not show. The zero Secrecy hides nothing.
type Secrecy struct {
	Secrets *secret.Masker // the values of the page's cookies count too
	Late    bool           // more may be learnt after the picture is taken
}

// A Picture is what a page showed, secrets included. Only what [Picture.Paint] makes of it may be saved.
type Picture struct {
	Unpainted []byte
	Layout    *Layout
	format    format // in which it was asked for
}

// take returns a picture and, if there is or may be a secret, its layout.
func take(ctx context.Context, p *browser.Page, req proto.PageCaptureScreenshot, secrecy Secrecy) (*Picture, error) {
	asked := format{jpeg: req.Format == proto.PageCaptureScreenshotFormatJpeg}
	if req.Quality != nil {
		asked.quality = *req.Quality
	}
	secrets := withCookies(ctx, p, secrecy.Secrets)
	if secrets.Empty() && !secrecy.Late {
		data, err := shoot(ctx, p, req)
		if err != nil {
			return nil, err
		}
		return &Picture{Unpainted: data, format: asked}, nil
	}
	reader := textmap.NewReader(p)
	deadline := time.Now().Add(restTimeout)
	for takes := 1; ; takes++ {
		s := survey{page: p, reader: reader, clip: req.Clip, layout: &Layout{secrets: secrets}}
		data, err := s.shoot(ctx, req)
		if err != nil {
			return nil, err
		}
		patient := takes < minTakes || time.Now().Before(deadline)
		again := !s.layout.placed() && patient && browser.Sleep(ctx, pictureInterval) == nil
		if !again {
			return &Picture{data, s.layout, asked}, nil
		}
	}
}

// placed reports whether the secrets' places are known. Painting says why not, if that lasts.
func (l *Layout) placed() bool {
	_, err := l.Places()
	return err == nil
}

// withCookies returns a masker that has the page's cookies too. Taking a picture teaches the run's own nothing.
func withCookies(ctx context.Context, p *browser.Page, secrets *secret.Masker) *secret.Masker {
	if secrets == nil {
		return nil
	}
	secrets = secrets.Child()
	values, _ := storage.CookieValues(ctx, p) // a browser that does not answer gives no picture either
	for _, value := range values {
		secrets.AddCookieValue(value)
	}
	return secrets
}

// shoot tries again while the tab has drawn nothing yet, as just after a navigation.
func shoot(ctx context.Context, p *browser.Page, req proto.PageCaptureScreenshot) (data []byte, err error) {
	if p.Paused() { // it can be pictured only if it has nothing left to draw
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Second, browser.ErrPaused)
		defer cancel()
	}
	var shot struct{ Data []byte }
	p.Session().Tell(proto.PageBringToFront{}) // full Chromium may never draw a tab that is behind another
	for range 10 {
		if err = p.Session().Call(ctx, req, &shot); err == nil || p.Err() != nil || browser.Sleep(ctx, pictureInterval) != nil {
			break
		}
	}
	return shot.Data, err
}
