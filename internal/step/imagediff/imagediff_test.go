package imagediff_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/step/imagediff"
)

// stripes returns a picture of four equal rows of greys.
func stripes(greys ...uint8) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, len(greys), 4))
	for x, grey := range greys {
		for y := range 4 {
			picture.SetNRGBA(x, y, color.NRGBA{grey, grey, grey, 255})
		}
	}
	return picture
}

func TestCK4_Compare(t *testing.T) {
	for _, c := range []struct {
		name             string
		expected, actual *image.NRGBA
		pixels           int
	}{
		{"equal", stripes(0, 0, 255, 255), stripes(0, 0, 255, 255), 0},
		{"rounding", stripes(0, 0, 255, 255), stripes(2, 0, 253, 255), 0},
		{"an edge smoothed otherwise", stripes(0, 0, 80, 255, 255), stripes(0, 0, 170, 255, 255), 0},
		{"an edge smoothed in one", stripes(0, 0, 255, 255, 255), stripes(0, 0, 170, 255, 255), 0},
		{"an edge that moved", stripes(0, 0, 255, 255), stripes(0, 0, 0, 255), 4},
		{"a thin line that went", stripes(255, 200, 255), stripes(255, 255, 255), 4},
		{"a slightly other fill", stripes(240, 240), stripes(230, 230), 8},
		{"another size", stripes(0, 0), stripes(0, 0, 0), 4},
	} {
		assert.Equal(t, c.pixels, imagediff.Compare(c.expected, c.actual).Pixels, c.name)
		assert.Equal(t, c.pixels, imagediff.Compare(c.actual, c.expected).Pixels, c.name)
	}
}

func TestDifference(t *testing.T) {
	d := imagediff.Compare(stripes(255, 255, 255), stripes(255, 0, 255, 255))
	assert.False(t, d.SameSize)
	assert.InDelta(t, 0.5, d.Ratio(), 0)
	white, red := color.NRGBA{255, 255, 255, 255}, color.NRGBA{255, 0, 0, 255}
	for x, want := range []color.NRGBA{white, red, white, red} {
		assert.Equal(t, want, d.Picture().NRGBAAt(x, 0))
	}
}

func TestPNG(t *testing.T) {
	picture := stripes(1, 2, 3)
	imagediff.Mask(picture, image.Rect(2, -5, 9, 9))
	assert.Equal(t, 4, imagediff.Compare(stripes(1, 2, 3), picture).Pixels)

	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, picture))
	data := encoded.Bytes()
	decoded, err := imagediff.Decode(data)
	require.NoError(t, err)
	assert.Equal(t, picture, decoded)
	_, err = imagediff.Decode(data[:len(data)/2])
	assert.Error(t, err)
}
