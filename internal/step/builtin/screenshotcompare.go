package builtin

import (
	"bytes"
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
func (c shotComparison) steadyFrame(ctx context.Context, baseline *image.NRGBA) (*image.NRGBA, error) {
	deadline := time.Now().Add(c.TimeoutMs.Duration())
	var previous, steady *image.NRGBA
	for frames := 1; ; frames++ {
		frame, err := c.capture(ctx)
		if err != nil {
			return nil, err
		}
		if sameFrame(frame, previous) && !sameFrame(frame, steady) {
			steady = frame
			if baseline == nil || c.h.Settings().UpdateSnapshots || c.allows(imagediff.Compare(baseline, frame)) {
				return frame, nil
			}
		}
		if frames >= minFrames && time.Now().After(deadline) {
			if steady != nil {
				return steady, nil
			}
			failure := fault.New("the page does not hold still: no two frames in a row were equal within %v", c.TimeoutMs.Duration())
			c.attach(failure, "actual", frame)
			c.attach(failure, "diff", imagediff.Compare(previous, frame).Picture())
			return nil, failure.With("hint", `put what keeps changing in "mask"`)
		}
		if previous = frame; frames > 1 {
			if err := browser.Sleep(ctx, frameGap); err != nil {
				return nil, err
			}
		}
	}
}

func sameFrame(a, b *image.NRGBA) bool {
	return b != nil && a.Rect == b.Rect && bytes.Equal(a.Pix, b.Pix)
}

func (c shotComparison) allows(d imagediff.Difference) bool {
	return d.SameSize && d.Ratio() <= c.MaxDiffRatio
}

// capture takes one frame and paints the masks on it.
func (c shotComparison) capture(ctx context.Context) (*image.NRGBA, error) {
	var shot capture.Shot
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
	data, err := capture.Screenshot(ctx, c.page, shot)
	if err == nil {
		err = c.page.ErrorPage()
	}
	if err != nil {
		return nil, err
	}
	frame, err := imagediff.Decode(data)
	if err != nil {
		return nil, err
	}
	return frame, c.paintMasks(ctx, frame, area)
}

func (c shotComparison) paintMasks(ctx context.Context, frame *image.NRGBA, area browser.Box) error {
	scale := float64(frame.Rect.Dx()) / max(1, math.Round(area.X+area.Width)-math.Round(area.X))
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
			imagediff.Mask(frame, image.Rect(int(math.Floor(x*scale)), int(math.Floor(y*scale)),
				int(math.Ceil((x+b.Width)*scale)), int(math.Ceil((y+b.Height)*scale))))
		}
	}
	return nil
}

func (c shotComparison) judge(baseline, actual *image.NRGBA) (any, error) {
	out := comparedShot{Baseline: c.h.Path(c.file)}
	var diff imagediff.Difference
	if baseline != nil {
		diff = imagediff.Compare(baseline, actual)
		if out.DifferentPixels = diff.Pixels; c.allows(diff) {
			return out, nil
		}
	}
	if c.h.Settings().UpdateSnapshots {
		if _, err := c.h.WriteFile(c.file, imagediff.Encode(actual)); err != nil {
			return nil, err
		}
		c.h.Warn("wrote the baseline %s; look at it before you commit it", out.Baseline)
		out.Updated = true
		return out, nil
	}
	if baseline == nil {
		failure := fault.New("there is no baseline at %s", out.Baseline)
		c.attach(failure, "actual", actual)
		return nil, failure.WithHint("run with --update-snapshots to write it", "run with SEQTEST_UPDATE_SNAPSHOTS=1 to write it")
	}
	failure := fault.New("the screenshot differs from its baseline").OfKind(fault.Assertion)
	if diff.SameSize {
		failure = failure.With("got", fmt.Sprintf("%d pixels differ, a ratio of %.3g", diff.Pixels, diff.Ratio())).
			With("want", fmt.Sprintf("a ratio of at most %v", c.MaxDiffRatio))
	} else {
		failure = failure.With("got", fmt.Sprintf("%dx%d pixels", actual.Rect.Dx(), actual.Rect.Dy())).
			With("want", fmt.Sprintf("%dx%d pixels", baseline.Rect.Dx(), baseline.Rect.Dy()))
	}
	failure = failure.With("baseline", out.Baseline)
	c.attach(failure, "expected", baseline)
	c.attach(failure, "actual", actual)
	c.attach(failure, "diff", diff.Picture())
	return out, failure.WithHint("if the change is meant, run with --update-snapshots", "if the change is meant, run with SEQTEST_UPDATE_SNAPSHOTS=1")
}

// attach saves a picture and names it in the failure.
func (c shotComparison) attach(failure *fault.Error, role string, picture *image.NRGBA) {
	saved, err := c.h.SaveArtifact(result.Image, c.Name+": "+role, c.Name+"-"+role+".png", imagediff.Encode(picture))
	if err != nil {
		saved = "not saved: " + err.Error()
	}
	failure.Details = append(failure.Details, result.Detail{Label: role, Text: saved})
}
