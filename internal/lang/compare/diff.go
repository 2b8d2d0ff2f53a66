package compare

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

const (
	maxDifferences = 8
	maxValueBytes  = 80
	longString     = 40 // a difference in a shorter one can be seen by eye
)

// A diff lists the places at which two values differ.
type diff struct {
	extraKeysAllowed bool
	lines            []string
	count            int
	agreed           int // how many plain values are the same in both
}

func whyUnequal(got, want jsonv.Value) string {
	switch kind := got.Kind(); {
	case kind != want.Kind():
	case kind == jsonv.Object || kind == jsonv.Array:
		var d diff
		d.walk("", got, want)
		return d.String()
	case kind == jsonv.String:
		return whereStringsPart(got.Str(), want.Str())
	}
	return ""
}

// whereStringsPart quotes neither string: an excerpt could start within a
// secret, where masking would not know it.
func whereStringsPart(got, want string) string {
	if wording.OneLine(got) == wording.OneLine(want) {
		return "the strings differ only in whitespace"
	}
	if norm.NFC.String(got) == norm.NFC.String(want) {
		return "the strings look alike, but compose their accents from different Unicode characters"
	}
	if min(len(got), len(want)) < longString {
		return ""
	}
	at := 1
	for i, r := range got {
		if other, size := utf8.DecodeRuneInString(want[min(i, len(want)):]); size == 0 || other != r {
			break
		}
		at++
	}
	return fmt.Sprintf("the strings first differ at character %d", at)
}

func (d *diff) walk(path string, got, want jsonv.Value) {
	switch {
	case got.IsZero() && want.IsZero():
	case got.IsZero():
		d.add(path, "missing, want "+brief(want))
	case want.IsZero():
		d.add(path, "unexpected "+brief(got))
	case got.Kind() != want.Kind():
		d.add(path, "got "+describe(got)+", want "+describe(want))
	case got.Kind() == jsonv.Object:
		d.walkObjects(path, got, want)
	case got.Kind() == jsonv.Array:
		if got.Len() != want.Len() {
			d.add(ChildPath(path, "length"), fmt.Sprintf("got %d, want %d", got.Len(), want.Len()))
		}
		for i := range min(got.Len(), want.Len()) {
			d.walk(ChildPath(path, strconv.Itoa(i)), got.Item(i), want.Item(i))
		}
	case !jsonv.Equal(got, want):
		d.add(path, "got "+brief(got)+", want "+brief(want))
	default:
		d.agreed++
	}
}

// nearerThan goes first by what agrees, since one missing key may stand for many differences.
func (d *diff) nearerThan(other diff) bool {
	return d.agreed > other.agreed || d.agreed == other.agreed && d.count < other.count
}

func (d *diff) walkObjects(path string, got, want jsonv.Value) {
	inGot := finderOf(got)
	for _, m := range want.EachMember() {
		if !d.extraKeysAllowed || !m.Value.IsZero() {
			value, _ := inGot(m.Key)
			d.walk(ChildPath(path, m.Key), value, m.Value)
		}
	}
	if d.extraKeysAllowed {
		return
	}
	inWant := finderOf(want)
	for _, m := range got.EachMember() {
		if _, wanted := inWant(m.Key); !wanted {
			d.walk(ChildPath(path, m.Key), m.Value, jsonv.Value{})
		}
	}
}

// finderOf returns an object's Lookup, made quick if that would search many keys.
func finderOf(object jsonv.Value) func(key string) (jsonv.Value, bool) {
	const few = 32
	if object.IsLarge() || object.Len() <= few {
		return object.Lookup
	}
	values := make(map[string]jsonv.Value, object.Len())
	for _, m := range object.Members() {
		values[m.Key] = m.Value
	}
	return func(key string) (jsonv.Value, bool) {
		value, has := values[key]
		return value, has
	}
}

func (d *diff) add(path, text string) {
	if d.count++; d.count <= maxDifferences {
		d.lines = append(d.lines, path+": "+text)
	}
}

func (d *diff) String() string {
	text := strings.Join(d.lines, "\n")
	if more := d.count - len(d.lines); more > 0 {
		text += fmt.Sprintf("\nand %d more", more)
	}
	return text
}

// ChildPath extends a path in the notation of {{var:}}.
func ChildPath(path, key string) string {
	switch {
	case key == "" || strings.ContainsAny(key, ".[] \t\r\n"):
		return path + "[" + jsonv.NewString(key).String() + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

func brief(v jsonv.Value) string { return wording.Clip(v.Head(maxValueBytes), maxValueBytes) }

func describe(v jsonv.Value) string {
	if v.Kind() == jsonv.Null {
		return "null"
	}
	return fmt.Sprintf("%s (%s)", brief(v), v.Kind())
}
