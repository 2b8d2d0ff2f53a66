package builtin

import (
	"bytes"
	"image"
	"slices"

	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/step/imagediff"
)

// A shotFrame is one picture of a comparison, with its masks painted on but not its secrets.
// A baseline may have those painted over or not, and the frame fits either.
type shotFrame struct {
	pixels *image.NRGBA
	layout *capture.Layout
}

func (f *shotFrame) same(other *shotFrame) bool {
	return other != nil && f.pixels.Rect == other.pixels.Rect && bytes.Equal(f.pixels.Pix, other.pixels.Pix)
}

func (f *shotFrame) mask(area image.Rectangle) {
	imagediff.Mask(f.pixels, area)
	f.layout.Hide(area)
}

// secrets returns their places, if those are known.
func (f *shotFrame) secrets() []image.Rectangle {
	places, _ := f.layout.Places() // without them, the frame is compared as it is
	return places
}

// compare paints over each secret that the baseline has painted over, and no other.
func (f *shotFrame) compare(baseline *image.NRGBA) imagediff.Difference {
	painted := slices.DeleteFunc(f.secrets(), func(place image.Rectangle) bool { return !isPainted(baseline, place) })
	if len(painted) == 0 {
		return imagediff.Compare(baseline, f.pixels)
	}
	return imagediff.Compare(baseline, capture.PaintOver(f.pixels, painted))
}

// showsSecretOf reports whether a baseline that fits the frame has one of its secrets in the open.
func (f *shotFrame) showsSecretOf(baseline *image.NRGBA) bool {
	return slices.ContainsFunc(f.secrets(), func(place image.Rectangle) bool { return !isPainted(baseline, place) })
}

// mayMissSecretOf reports whether painting over the frame's secrets may leave one of the baseline's in the open:
// that is not painted where the frame has a secret, and has other pixels there.
func (f *shotFrame) mayMissSecretOf(baseline *image.NRGBA) bool {
	places, err := f.layout.Places()
	return err != nil || slices.ContainsFunc(places, func(place image.Rectangle) bool {
		return !isPainted(baseline, place) && !samePixels(baseline, f.pixels, place)
	})
}

// isPainted reports whether all of a place has the colour of a secret.
func isPainted(picture *image.NRGBA, place image.Rectangle) bool {
	place = place.Intersect(picture.Rect)
	for at := range imagediff.Points(place) {
		if picture.NRGBAAt(at.X, at.Y) != capture.PaintColor {
			return false
		}
	}
	return !place.Empty()
}

func samePixels(a, b *image.NRGBA, place image.Rectangle) bool {
	for at := range imagediff.Points(place) {
		if a.NRGBAAt(at.X, at.Y) != b.NRGBAAt(at.X, at.Y) {
			return false
		}
	}
	return true
}
