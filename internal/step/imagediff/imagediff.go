// Package imagediff compares screenshots pixel by pixel. It ignores rounding and
// anti-aliasing, but not a changed colour or an edge that moved by a whole pixel.
// Pictures have their corner at (0, 0).
package imagediff

import (
	"image"
	"image/color"
	"iter"
)

// tolerance is how far a channel may be off, out of 255, for the colour to count as the same.
const tolerance = 3

// A Difference is the outcome of [Compare].
type Difference struct {
	SameSize bool
	Pixels   int // how many differ; one that only one picture has does

	expected, actual *image.NRGBA
}

// Compare counts the pixels that differ.
func Compare(expected, actual *image.NRGBA) Difference {
	d := Difference{SameSize: expected.Rect == actual.Rect, expected: expected, actual: actual}
	for at := range Points(d.bounds()) {
		if d.judge(at) == changed {
			d.Pixels++
		}
	}
	return d
}

// Ratio is the share of the pixels that differ.
func (d Difference) Ratio() float64 {
	return float64(d.Pixels) / float64(max(1, d.bounds().Dx()*d.bounds().Dy()))
}

// Picture shows the expected picture faded, with differences in red and ignored anti-aliasing in yellow.
func (d Difference) Picture() *image.NRGBA {
	picture := image.NewNRGBA(d.bounds())
	for at := range Points(picture.Rect) {
		c := color.NRGBA{255, 0, 0, 255}
		switch d.judge(at) {
		case same:
			grey := uint8(255 - (255-brightness(d.expected.NRGBAAt(at.X, at.Y)))/5)
			c = color.NRGBA{grey, grey, grey, 255}
		case smoothed:
			c.G = 220
		}
		picture.SetNRGBA(at.X, at.Y, c)
	}
	return picture
}

func (d Difference) bounds() image.Rectangle { return d.expected.Rect.Union(d.actual.Rect) }

type verdict uint8

const (
	same verdict = iota
	smoothed
	changed
)

func (d Difference) judge(at image.Point) verdict {
	if !at.In(d.expected.Rect) || !at.In(d.actual.Rect) {
		return changed
	}
	was, is := d.expected.NRGBAAt(at.X, at.Y), d.actual.NRGBAAt(at.X, at.Y)
	switch {
	case was == is || between(is, was, was):
		return same
	case (onSlope(d.expected, at) || onSlope(d.actual, at)) && blends(is, d.expected, at) && blends(was, d.actual, at):
		return smoothed
	}
	return changed
}

// onSlope reports whether a pixel is part of a soft edge: it has both a darker and a brighter neighbour.
func onSlope(picture *image.NRGBA, at image.Point) bool {
	own := brightness(picture.NRGBAAt(at.X, at.Y))
	var darker, brighter bool
	for near := range Points(around(picture, at)) {
		other := brightness(picture.NRGBAAt(near.X, near.Y))
		darker, brighter = darker || other < own-tolerance, brighter || other > own+tolerance
	}
	return darker && brighter
}

// blends reports whether c could be mixed from the colours at and around a place.
func blends(c color.NRGBA, picture *image.NRGBA, at image.Point) bool {
	low, high := color.NRGBA{255, 255, 255, 255}, color.NRGBA{}
	for near := range Points(around(picture, at)) {
		n := picture.NRGBAAt(near.X, near.Y)
		low = color.NRGBA{min(low.R, n.R), min(low.G, n.G), min(low.B, n.B), min(low.A, n.A)}
		high = color.NRGBA{max(high.R, n.R), max(high.G, n.G), max(high.B, n.B), max(high.A, n.A)}
	}
	return between(c, low, high)
}

func between(c, low, high color.NRGBA) bool {
	in := func(v, low, high uint8) bool { return int(v) >= int(low)-tolerance && int(v) <= int(high)+tolerance }
	return in(c.R, low.R, high.R) && in(c.G, low.G, high.G) && in(c.B, low.B, high.B) && in(c.A, low.A, high.A)
}

func brightness(c color.NRGBA) int { return (299*int(c.R) + 587*int(c.G) + 114*int(c.B)) / 1000 }

func around(picture *image.NRGBA, at image.Point) image.Rectangle {
	return image.Rect(at.X-1, at.Y-1, at.X+2, at.Y+2).Intersect(picture.Rect)
}

// Points gives each pixel of r, row by row.
func Points(r image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}
