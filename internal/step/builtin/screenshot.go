package builtin

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

func screenshotSteps() []step.Def {
	return []step.Def{
		step.OnPage("screenshot", "viewport", "Saves a picture of the viewport. Nothing is compared.", runViewportShot).ForAgents(),
		step.OnPage("screenshot", "fullPage", "Saves a picture of the whole page.", runFullPageShot).ForAgents(),
		step.OnPage("screenshot", "element", "Saves a picture of one element. No match fails at once.", runElementShot),
		step.OnPage("screenshot", "pdf", "Prints the page to a PDF file.", runPDF).Refusing(func(params jsonv.Value) error {
			if params.Get("engine").Str() == "weasyprint" {
				return errors.New(`engine "weasyprint" is refused: it is a separate program; use "chrome"`)
			}
			return nil
		}),
		step.OnPage("screenshot", "compare", "Compares the viewport or an element with a baseline in <file>.snapshots/.", runCompareShot).With(step.Check),
	}
}

type shotFile struct {
	SaveToDisk string `json:"saveToDisk" doc:"Where to write it, relative to the sequence's file; by default among the run's artifacts."`
}

func (f shotFile) save(h step.Host, kind result.ArtifactKind, extension, mimeType string, data []byte) (_ savedFile, err error) {
	var path string
	if f.SaveToDisk != "" {
		path, err = h.WriteFile(f.SaveToDisk, data)
	} else {
		name := numbered(h, "page", extension)
		path, err = h.SaveArtifact(kind, name, name, data)
	}
	if err != nil {
		return savedFile{}, err
	}
	return savedFile{path, mimeType, len(data)}, nil
}

type pictureParams struct {
	shotFile
	Type              string      `json:"type" enum:"jpeg,png" doc:"jpeg, unless saveToDisk ends in .png."`
	Quality           *int        `json:"quality" min:"0" max:"100" doc:"Of a JPEG: 30, or 50 for a clip or an element."`
	AutoSaveThreshold jsonv.Value `json:"autoSaveThreshold" ignored:""`
}

func (p pictureParams) take(ctx context.Context, h step.Host, page *browser.Page, shot capture.Shot) (any, error) {
	shot.JPEG = p.Type == "jpeg" || p.Type == "" && !strings.EqualFold(filepath.Ext(p.SaveToDisk), ".png")
	switch {
	case p.Quality != nil:
		shot.Quality = *p.Quality
	case shot.Clip != nil:
		shot.Quality = 50
	default:
		shot.Quality = 30
	}
	shot.Secrecy = secrecyOf(h)
	picture, err := capture.Screenshot(ctx, page, shot)
	if err != nil {
		return nil, err
	}
	painted, err := picture.Paint()
	if err != nil {
		return nil, err
	}
	extension, mimeType := "png", "image/png"
	if shot.JPEG {
		extension, mimeType = "jpg", "image/jpeg"
	}
	saved, err := p.save(h, result.Image, extension, mimeType, painted.Data)
	if err != nil {
		return nil, err
	}
	h.State().Pictures.Add(saved.Path, painted)
	if painted.Blank != nil { // the step checks nothing, so it does not fail the app for that
		h.Warn("%s is blank: %v", saved.Path, painted.Blank)
	}
	return saved, nil
}

func secrecyOf(h step.Host) capture.Secrecy {
	return capture.Secrecy{Secrets: h.Secrets(), Late: h.State().Pictures.Late()}
}

type viewportShotParams struct {
	pictureParams
	Clip *browser.Box `json:"clip" doc:"Only this part, measured from the corner of the viewport or, for fullPage, of the page."`
}

func runViewportShot(ctx context.Context, h step.Host, page *browser.Page, p viewportShotParams) (any, error) {
	return p.take(ctx, h, page, capture.Shot{Clip: p.Clip})
}

type fullPageShotParams struct {
	viewportShotParams
	FullPage bool `json:"fullPage" default:"true" doc:"false takes only the viewport."`
}

func runFullPageShot(ctx context.Context, h step.Host, page *browser.Page, p fullPageShotParams) (any, error) {
	return p.take(ctx, h, page, capture.Shot{Clip: p.Clip, FullPage: p.FullPage})
}

type elementShotParams struct {
	pictureParams
	Selector browser.Selector `json:"selector" required:"true" doc:"The element to take a picture of."`
	Strict   bool             `json:"strict" doc:"Fail if several elements match."`
}

func runElementShot(ctx context.Context, h step.Host, page *browser.Page, p elementShotParams) (any, error) {
	box, err := page.Reveal(ctx, browser.Target{Selector: p.Selector, Strict: p.Strict, Existing: true, Timeout: h.Settings().ExpectTimeout})
	if errors.Is(err, browser.ErrNoMatch) {
		err = &browser.NoMatchError{Selector: p.Selector}
	}
	if err != nil {
		return nil, err
	}
	return p.take(ctx, h, page, capture.Shot{Clip: &box})
}

type pdfParams struct {
	shotFile
	Landscape       bool    `json:"landscape" doc:"Turn the paper."`
	PrintBackground bool    `json:"printBackground" default:"true" doc:"Print background colours and images."`
	Scale           float64 `json:"scale" default:"1" min:"0.1" max:"2" doc:"The zoom."`
	PaperWidthCm    float64 `json:"paperWidthCm" min:"1" doc:"By default that of US Letter."`
	PaperHeightCm   float64 `json:"paperHeightCm" min:"1" doc:"By default that of US Letter."`
	Engine          string  `json:"engine" default:"chrome" enum:"chrome" doc:"What prints it."`

	MediaType      jsonv.Value `json:"mediaType" ignored:""`
	BaseURL        jsonv.Value `json:"baseUrl" ignored:""`
	Stylesheets    jsonv.Value `json:"stylesheets" ignored:""`
	OptimizeImages jsonv.Value `json:"optimizeImages" ignored:""`
	Timeout        jsonv.Value `json:"timeout" ignored:""`
}

func runPDF(ctx context.Context, h step.Host, page *browser.Page, p pdfParams) (any, error) {
	data, err := capture.PDF(ctx, page, capture.Paper{
		Landscape: p.Landscape, Background: p.PrintBackground, Scale: p.Scale, WidthCm: p.PaperWidthCm, HeightCm: p.PaperHeightCm,
	})
	if err != nil {
		return nil, err
	}
	saved, err := p.save(h, result.Other, "pdf", "application/pdf", data)
	if err != nil {
		return nil, err
	}
	if capture.MayShowSecret(ctx, page, h.Secrets()) {
		h.Warn("%s may show a secret, since nothing in a PDF is painted over", saved.Path)
	}
	return saved, nil
}
