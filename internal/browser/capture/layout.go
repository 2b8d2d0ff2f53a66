package capture

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/seqtest/seqtest/internal/browser/textmap"
	"github.com/seqtest/seqtest/internal/secret"
)

// A Layout says where the text in a picture is. A nil Layout has no secrets.
type Layout struct {
	secrets  *secret.Masker
	bounds   image.Rectangle
	readings []reading // from before the picture until after it
	unread   error     // why they are not to be trusted
	hidden   []image.Rectangle
}

// A reading is the text in the area of a picture at one moment.
type reading struct {
	text  *textmap.Map
	area  textmap.Rect
	scale float64 // pixels of the picture to a CSS pixel
}

var errMoving = errors.New("a secret on the page kept moving or changing, so it could not be painted over")

// Places returns the pixels that show the secrets known by now. An error means that any pixel may.
func (l *Layout) Places() ([]image.Rectangle, error) {
	if l == nil || l.secrets.Empty() {
		return nil, nil
	}
	if l.unread != nil {
		return nil, fmt.Errorf("the page may show a secret, and its text could not be read: %w", l.unread)
	}
	var first []image.Rectangle
	for i, r := range l.readings {
		var places []image.Rectangle
		for _, p := range r.text.Places(l.secrets) {
			if ink := r.pixels(p.Ink).Intersect(l.bounds); !ink.Empty() && !l.hides(r.pixels(p.Box)) {
				places = append(places, ink)
			}
		}
		if i == 0 {
			first = places
		} else if !slices.Equal(places, first) {
			return nil, errMoving
		}
	}
	return first, nil
}

// Hide says that an area of the picture has been painted over for another reason.
func (l *Layout) Hide(area image.Rectangle) {
	if l != nil {
		l.hidden = append(l.hidden, area)
	}
}

// hides reports whether the box of a text is painted over already. Rounding may leave a pixel on each side.
func (l *Layout) hides(box image.Rectangle) bool {
	box = box.Inset(1)
	return !box.Empty() && slices.ContainsFunc(l.hidden, box.In)
}

// Cover returns the places or, with the reason why they are not known, the whole picture.
func (l *Layout) Cover() ([]image.Rectangle, error) {
	places, err := l.Places()
	if err != nil {
		places = []image.Rectangle{l.bounds}
	}
	return places, err
}

// pixels returns those that a box touches.
func (r reading) pixels(box textmap.Rect) image.Rectangle {
	return image.Rect(
		int(math.Floor((box.Left-r.area.Left)*r.scale)), int(math.Floor((box.Top-r.area.Top)*r.scale)),
		int(math.Ceil((box.Right-r.area.Left)*r.scale)), int(math.Ceil((box.Bottom-r.area.Top)*r.scale)),
	)
}
