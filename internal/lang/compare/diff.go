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
	if strings.Join(strings.Fields(got), " ") == strings.Join(strings.Fields(want), " ") {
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
		a, b := got.Items(), want.Items()
		if len(a) != len(b) {
			d.add(ChildPath(path, "length"), fmt.Sprintf("got %d, want %d", len(a), len(b)))
		}
		for i := range min(len(a), len(b)) {
			d.walk(ChildPath(path, strconv.Itoa(i)), a[i], b[i])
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
	unmatched := make(map[string]jsonv.Value, len(got.Members()))
	for _, m := range got.Members() {
		unmatched[m.Key] = m.Value
	}
	for _, m := range want.Members() {
		if value := unmatched[m.Key]; !d.extraKeysAllowed || !m.Value.IsZero() {
			d.walk(ChildPath(path, m.Key), value, m.Value)
		}
		delete(unmatched, m.Key)
	}
	if d.extraKeysAllowed {
		return
	}
	for _, m := range got.Members() {
		d.walk(ChildPath(path, m.Key), unmatched[m.Key], jsonv.Value{})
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

func brief(v jsonv.Value) string { return wording.Clip(v.String(), maxValueBytes) }

func describe(v jsonv.Value) string {
	if v.Kind() == jsonv.Null {
		return "null"
	}
	return fmt.Sprintf("%s (%s)", brief(v), v.Kind())
}
