package builtin

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/imagediff"
	"github.com/seqtest/seqtest/result"
)

const (
	// minFrames are taken however long that takes, so that a slow machine does not read as a moving page.
	minFrames = 3
	frameGap  = 30 * time.Millisecond
)

type compareShotParams struct {
	Name         string           `json:"name" required:"true" check:"true" doc:"The baseline's name."`
	Selector     browser.Selector `json:"selector" doc:"The element to compare; by default the viewport."`
	Strict       *bool            `json:"strict" doc:"With false, take the first of several matches."`
	Mask         jsonv.Value      `json:"mask" type:"string,array" check:"true" doc:"A selector, or a list of them, whose matches are painted over."`
	MaxDiffRatio float64          `json:"maxDiffRatio" default:"0" min:"0" max:"1" check:"true" doc:"The share of the pixels that may differ."`
	TimeoutMs    step.Millis      `json:"timeoutMs" role:"patience" default:"5000" min:"0" doc:"How long the page has to hold still and match."`
}

func (p compareShotParams) Validate() error {
	for _, v := range step.ListOf(p.Mask) {
		if !step.HasToken(v.Str()) {
			if _, err := parseMask(v); err != nil {
				return err
			}
		}
	}
	return checkBareName("name", p.Name)
}

func parseMask(v jsonv.Value) (browser.Selector, error) {
	if v.Kind() != jsonv.String {
		return browser.Selector{}, fmt.Errorf(`"mask" must hold selectors, not %s`, v.Describe())
	}
	return browser.ParseSelector(v.Str())
}

// A shotComparison is one run of screenshot compare.
type shotComparison struct {
	compareShotParams
	h    step.Host
	page *browser.Page
	file string // the baseline, relative to the sequence's file
}

type comparedShot struct {
	Baseline        string `json:"baseline"`
	DifferentPixels int    `json:"differentPixels"`
	Updated         bool   `json:"updated,omitempty"`
}

var errNoBaselines = errors.New("baselines are kept beside a sequence's file, so this step runs only in a saved sequence")

func runCompareShot(ctx context.Context, h step.Host, page *browser.Page, p compareShotParams) (any, error) {
	if h.Baselines() == "" {
		return nil, errNoBaselines
	}
	p.Name = strings.TrimSuffix(p.Name, ".png")
	c := shotComparison{p, h, page, h.Baselines() + "/" + p.Name + ".png"}
	baseline, err := c.readBaseline()
	if err != nil {
		return nil, err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = capture.HoldStill(ctx, page, false) // a page that does not answer fails the next step that needs it
	}()
	actual, err := c.steadyFrame(ctx, baseline)
	if err != nil {
		return nil, err
	}
	return c.judge(baseline, actual)
}

// readBaseline returns nil if there is none, or if a broken one is about to be replaced.
func (c shotComparison) readBaseline() (*image.NRGBA, error) {
	data, err := c.h.ReadFile(c.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	baseline, err := imagediff.Decode(data)
	if err != nil && !c.h.Settings().UpdateSnapshots {
		return nil, fault.New("cannot read the baseline %s: %w", c.h.Path(c.file), err).WithHint("run with --update-snapshots to replace it", "run with SEQTEST_UPDATE_SNAPSHOTS=1 to replace it")
	}
	return baseline, nil
}

// steadyFrame returns the first frame that equals the one before it and fits the
// baseline or, once the time is up, the last that equalled the one before.
func (c shotComparison) steadyFrame(ctx context.Context, baseline *image.NRGBA) (*shotFrame, error) {
	deadline := time.Now().Add(c.TimeoutMs.Duration())
	var previous, steady *shotFrame
	for frames := 1; ; frames++ {
		frame, err := c.capture(ctx)
		if err != nil {
			return nil, err
		}
		if frame.same(previous) && !frame.same(steady) {
			steady = frame
			if baseline == nil || c.h.Settings().UpdateSnapshots || c.allows(frame.compare(baseline)) {
				return frame, nil
			}
		}
		if frames >= minFrames && time.Now().After(deadline) {
			if steady != nil {
				return steady, nil
			}
			failure := fault.New("the page does not hold still: no two frames in a row were equal within %v", c.TimeoutMs.Duration())
			c.attach(failure, "actual", capture.PrintOf(frame.pixels, frame.layout))
			c.attach(failure, "diff", capture.PrintOf(imagediff.Compare(previous.pixels, frame.pixels).Picture(), previous.layout, frame.layout))
			return nil, failure.With("hint", `put what keeps changing in "mask"`)
		}
		if previous = frame; frames > 1 {
			if err := browser.Sleep(ctx, frameGap); err != nil {
				return nil, err
			}
		}
	}
}

func (c shotComparison) allows(d imagediff.Difference) bool {
	return d.SameSize && d.Ratio() <= c.MaxDiffRatio
}

// capture takes one frame and paints the masks on it.
func (c shotComparison) capture(ctx context.Context) (*shotFrame, error) {
	shot := capture.Shot{Secrecy: secrecyOf(c.h)}
	var area browser.Box
	err := capture.HoldStill(ctx, c.page, true)
	if err == nil && c.Selector.IsZero() {
		area, err = c.page.Viewport(ctx)
	} else if err == nil {
		area, err = c.page.Reveal(ctx, finding{TimeoutMs: c.TimeoutMs, Strict: c.Strict}.target(c.h, c.Selector))
		shot.Clip = &area
	}
	if err != nil {
		return nil, err
	}
	picture, err := capture.Screenshot(ctx, c.page, shot)
	if err == nil {
		err = c.page.ErrorPage()
	}
	if err != nil {
		return nil, err
	}
	frame := &shotFrame{layout: picture.Layout}
	if frame.pixels, err = imagediff.Decode(picture.Unpainted); err != nil {
		return nil, err
	}
	return frame, c.paintMasks(ctx, frame, area)
}

func (c shotComparison) paintMasks(ctx context.Context, frame *shotFrame, area browser.Box) error {
	scale := float64(frame.pixels.Rect.Dx()) / max(1, math.Round(area.X+area.Width)-math.Round(area.X))
	for _, v := range step.ListOf(c.Mask) {
		mask, err := parseMask(v)
		if err != nil {
			return err
		}
		boxes, err := c.page.Boxes(ctx, mask)
		if err != nil {
			return err
		}
		for _, b := range boxes {
			x, y := b.X-math.Round(area.X), b.Y-math.Round(area.Y)
			frame.mask(image.Rect(int(math.Floor(x*scale)), int(math.Floor(y*scale)),
				int(math.Ceil((x+b.Width)*scale)), int(math.Ceil((y+b.Height)*scale))))
		}
	}
	return nil
}

func (c shotComparison) judge(baseline *image.NRGBA, actual *shotFrame) (any, error) {
	out := comparedShot{Baseline: c.h.Path(c.file)}
	var diff imagediff.Difference
	if baseline != nil {
		diff = actual.compare(baseline)
		out.DifferentPixels = diff.Pixels
		if c.allows(diff) && !actual.showsSecretOf(baseline) {
			return out, nil
		}
		if c.allows(diff) && !c.h.Settings().UpdateSnapshots {
			c.h.Note("the baseline %s shows a secret; update the snapshots to paint over it", out.Baseline)
			return out, nil
		}
	}
	painted := capture.PrintOf(actual.pixels, actual.layout)
	if c.h.Settings().UpdateSnapshots {
		if painted.Blank != nil {
			return nil, fault.New("cannot write the baseline %s: %w", out.Baseline, painted.Blank)
		}
		path, err := c.h.WriteFile(c.file, painted.Data)
		if err != nil {
			return nil, err
		}
		c.h.State().Pictures.AddBaseline(path, painted)
		c.h.Warn("wrote the baseline %s; look at it before you commit it", out.Baseline)
		out.Updated = true
		return out, nil
	}
	if baseline == nil {
		failure := fault.New("there is no baseline at %s", out.Baseline)
		c.attach(failure, "actual", painted)
		return nil, failure.WithHint("run with --update-snapshots to write it", "run with SEQTEST_UPDATE_SNAPSHOTS=1 to write it")
	}
	failure := fault.New("the screenshot differs from its baseline").OfKind(fault.Assertion)
	if diff.SameSize {
		failure = failure.With("got", fmt.Sprintf("%d pixels differ, a ratio of %.3g", diff.Pixels, diff.Ratio())).
			With("want", fmt.Sprintf("a ratio of at most %v", c.MaxDiffRatio))
	} else {
		failure = failure.With("got", fmt.Sprintf("%dx%d pixels", actual.pixels.Rect.Dx(), actual.pixels.Rect.Dy())).
			With("want", fmt.Sprintf("%dx%d pixels", baseline.Rect.Dx(), baseline.Rect.Dy()))
	}
	failure = failure.With("baseline", out.Baseline)
	if actual.mayMissSecretOf(baseline) {
		c.attach(failure, "actual", painted)
		failure = failure.With("diff", "not saved: the page shows a secret, which the baseline may show in another place")
	} else {
		c.attach(failure, "expected", capture.PrintOf(baseline, actual.layout))
		c.attach(failure, "actual", painted)
		c.attach(failure, "diff", capture.PrintOf(diff.Picture(), actual.layout))
	}
	return out, failure.WithHint("if the change is meant, run with --update-snapshots", "if the change is meant, run with SEQTEST_UPDATE_SNAPSHOTS=1")
}

// attach saves a picture and names it in the failure.
func (c shotComparison) attach(failure *fault.Error, role string, picture capture.Print) {
	saved, err := "", picture.Blank
	if err == nil {
		saved, err = c.h.SaveArtifact(result.Image, c.Name+": "+role, c.Name+"-"+role+".png", picture.Data)
	}
	if err != nil {
		saved = "not saved: " + err.Error()
	} else {
		c.h.State().Pictures.Add(saved, picture)
	}
	failure.Details = append(failure.Details, result.Detail{Label: role, Text: saved})
}
