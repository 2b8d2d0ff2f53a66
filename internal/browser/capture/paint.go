package capture

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
)

// PaintColor is what a secret is painted over with. No page is likely to use it.
var PaintColor = color.NRGBA{R: 59, G: 42, B: 77, A: 255}

// jpegBlock is the side of the squares within which a JPEG mixes its pixels.
const jpegBlock = 16

// A format is how an image is encoded.
type format struct {
	jpeg    bool
	quality int
}

// A Print is an image that is fit to be saved.
type Print struct {
	Data []byte
	// Blank says why all of it is painted over, if it is.
	Blank error

	layouts []*Layout
	painted []image.Rectangle
	format  format
}

// Paint returns the picture with the secrets that are known by now painted over.
func (p *Picture) Paint() (Print, error) {
	made := Print{Data: p.Unpainted, layouts: []*Layout{p.Layout}, format: p.format}
	made.painted, made.Blank = p.Layout.Cover()
	if len(made.painted) == 0 && (!p.format.jpeg || !bytes.HasPrefix(p.Unpainted, []byte("\x89PNG"))) {
		return made, nil
	}
	var err error
	made.Data, err = p.format.repaint(p.Unpainted, made.painted)
	return made, err
}

// PrintOf returns a PNG of an image that was made from pictures, with the secrets of each painted over.
func PrintOf(made *image.NRGBA, layouts ...*Layout) Print {
	p := Print{layouts: layouts}
	p.painted, p.Blank = coverOf(layouts)
	p.Data = format{}.encode(PaintOver(made, p.painted))
	return p
}

func coverOf(layouts []*Layout) (cover []image.Rectangle, blank error) {
	for _, l := range layouts {
		places, err := l.Cover()
		cover = append(cover, places...)
		blank = cmp.Or(blank, err)
	}
	return cover, blank
}

// PaintOver returns a copy of an image with some places painted over.
func PaintOver(from image.Image, places []image.Rectangle) *image.NRGBA {
	to := image.NewNRGBA(from.Bounds())
	switch from := from.(type) {
	case *image.NRGBA:
		copy(to.Pix, from.Pix)
	default: // a screenshot is opaque, so its bytes mean the same in both, and RGBA is drawn far quicker
		draw.Draw((*image.RGBA)(to), to.Rect, from, image.Point{}, draw.Src)
	}
	for _, place := range places {
		draw.Draw((*image.RGBA)(to), place, image.NewUniform(PaintColor), image.Point{}, draw.Src)
	}
	return to
}

// repaint returns an encoded image with some places painted over.
func (f format) repaint(data []byte, places []image.Rectangle) ([]byte, error) {
	decoded, kind, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if kind == "jpeg" {
		places = wholeBlocks(places)
	}
	return f.encode(PaintOver(decoded, places)), nil
}

func wholeBlocks(places []image.Rectangle) (grown []image.Rectangle) {
	for _, place := range places {
		blocks := image.Rectangle{place.Min.Div(jpegBlock), place.Max.Add(image.Pt(jpegBlock-1, jpegBlock-1)).Div(jpegBlock)}
		grown = append(grown, image.Rectangle{blocks.Min.Mul(jpegBlock), blocks.Max.Mul(jpegBlock)})
	}
	return grown
}

// encode cannot fail: a buffer takes everything, and a screenshot is neither empty nor too large for a JPEG.
func (f format) encode(painted *image.NRGBA) []byte {
	var encoded bytes.Buffer
	if f.jpeg {
		_ = jpeg.Encode(&encoded, (*image.RGBA)(painted), &jpeg.Options{Quality: f.quality})
	} else {
		_ = png.Encode(&encoded, painted)
	}
	return encoded.Bytes()
}
