package imagediff

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

// maxPixels keeps a small file from unpacking into more memory than there is.
const maxPixels = 128 << 20

// Decode reads a PNG.
func Decode(data []byte) (*image.NRGBA, error) {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return nil, fmt.Errorf("the picture is %dx%d, over the limit of %d pixels", size.Width, size.Height, maxPixels)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	switch picture := decoded.(type) {
	case *image.NRGBA:
		return picture, nil
	case *image.RGBA: // a PNG with no alpha, so the bytes mean the same
		return &image.NRGBA{Pix: picture.Pix, Stride: picture.Stride, Rect: picture.Rect}, nil
	}
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture, nil
}

// Mask paints over part of a picture.
func Mask(picture *image.NRGBA, area image.Rectangle) {
	draw.Draw(picture, area, image.NewUniform(color.NRGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
}
