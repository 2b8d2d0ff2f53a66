package batch

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser/keyboard"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/wording"
)

// The limits on what a batch is given.
const (
	maxSteps         = 100
	maxBytes         = 65536
	DefaultTimeoutMs = 30000
	MaxTimeoutMs     = 120000
)

// A Batch is a list of steps that has been validated as far as that needs no browser.
type Batch struct{ steps []step }

type step struct {
	Action    string
	Selector  *string
	Value     *string
	Checked   *bool
	Key       keyboard.Chord
	State     string
	Text      *string
	Name      string
	Property  string
	Attribute string
}

// A shape is the fields of an action, besides "action" itself.
type shape struct{ required, optional []string }

var shapes = map[string]shape{
	"click":      {required: []string{"selector"}},
	"fill":       {required: []string{"selector", "value"}},
	"select":     {required: []string{"selector", "value"}},
	"check":      {[]string{"selector"}, []string{"checked"}},
	"press":      {[]string{"key"}, []string{"selector"}},
	"wait":       {[]string{"selector"}, []string{"state", "text", "value"}},
	"read":       {[]string{"selector"}, []string{"name", "property", "attribute"}},
	"checkpoint": {required: []string{"name"}},
}

var choices = map[string][]string{"state": {"visible", "hidden", "absent"}, "property": {"text", "value", "checked"}}

// Timeout checks a batch's deadline.
func Timeout(ms int) (time.Duration, error) {
	if ms < 1 || ms > MaxTimeoutMs {
		return 0, fmt.Errorf("the timeout must be from 1 to %d ms, not %d", MaxTimeoutMs, ms)
	}
	return time.Duration(ms) * time.Millisecond, nil
}

// ReadFile is [Read] for a file.
func ReadFile(name string) (Batch, error) {
	file, err := os.Open(name)
	if err != nil {
		return Batch{}, err
	}
	defer file.Close()
	return Read(name, file)
}

// Read reads a batch. Its errors start with name.
func Read(name string, r io.Reader) (Batch, error) {
	b, err := read(r)
	if err != nil {
		return b, fmt.Errorf("%s: %w", name, err)
	}
	return b, nil
}

var errTooLarge = fmt.Errorf("a batch may take %d bytes at most; split it", maxBytes)

func read(r io.Reader) (Batch, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return Batch{}, err
	}
	if len(data) > maxBytes {
		return Batch{}, errTooLarge
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return Batch{}, err
	}
	doc, err := jsonv.ParseStrict(text)
	if err != nil {
		return Batch{}, err
	}
	if doc.Kind() != jsonv.Object {
		return Batch{}, errors.New(`a batch is an object that holds "steps"`)
	}
	for _, m := range doc.Members() {
		if m.Key != "steps" {
			return Batch{}, fmt.Errorf(`line %d: unknown field %s; a batch holds only "steps"`, m.Value.Line(), quote(m.Key))
		}
	}
	return parseSteps(doc.Get("steps"), true)
}

// FromSteps is [Read] for the value of "steps" alone. Its size is that of the most compact file that holds it.
func FromSteps(steps jsonv.Value) (Batch, error) {
	if len(`{"steps":}`)+len(steps.String()) > maxBytes {
		return Batch{}, errTooLarge
	}
	return parseSteps(steps, false)
}

func parseSteps(list jsonv.Value, inFile bool) (b Batch, err error) {
	if list.Kind() != jsonv.Array {
		return b, errors.New(`"steps" must be an array`)
	}
	if n := len(list.Items()); n < 1 || n > maxSteps {
		return b, fmt.Errorf("a batch has 1 to %d steps, not %d", maxSteps, n)
	}
	for i, item := range list.Items() {
		s, err := parseStep(item)
		if err != nil && inFile {
			return Batch{}, fmt.Errorf("line %d: step %d: %w", item.Line(), i+1, err)
		} else if err != nil {
			return Batch{}, fmt.Errorf("step %d: %w", i+1, err)
		}
		b.steps = append(b.steps, s)
	}
	return b, nil
}

func parseStep(item jsonv.Value) (s step, err error) {
	actions := strings.Join(slices.Sorted(maps.Keys(shapes)), ", ")
	action := item.Get("action")
	if action.Kind() != jsonv.String {
		return s, fmt.Errorf(`a step is an object whose "action" is one of %s`, actions)
	}
	form, known := shapes[action.Str()]
	if !known {
		return s, fmt.Errorf("unknown action %s; the actions are %s", quote(action.Str()), actions)
	}
	fields := slices.Concat(form.required, form.optional)
	for _, m := range item.Without("action").Members() {
		if !slices.Contains(fields, m.Key) {
			return s, fmt.Errorf("%s has no field %s%s", action.Str(), quote(m.Key), wording.Hint(m.Key, fields))
		}
		if err := checkField(m.Key, m.Value); err != nil {
			return s, err
		}
	}
	for _, name := range form.required {
		if item.Get(name).IsZero() {
			return s, fmt.Errorf("%s needs %q", action.Str(), name)
		}
	}
	if err := item.Decode(&s); err != nil {
		return s, errors.New(validHead(err.Error(), maxErrorBytes))
	}
	switch {
	case s.Property != "" && s.Attribute != "":
		return s, errors.New(`read takes "property" or "attribute", not both`)
	case s.State == "absent" && (s.Text != nil || s.Value != nil):
		return s, errors.New(`an absent element has no "text" or "value"`)
	}
	return s, nil
}

func checkField(name string, v jsonv.Value) error {
	want := jsonv.String
	if name == "checked" {
		want = jsonv.Bool
	}
	switch allowed := choices[name]; {
	case v.Kind() != want:
		return fmt.Errorf("%q must be a %v, not %v", name, want, v.Kind())
	case allowed != nil && !slices.Contains(allowed, v.Str()):
		return fmt.Errorf("%q must be one of %s, not %s", name, strings.Join(allowed, ", "), quote(v.Str()))
	case want == jsonv.String && v.Str() == "" && name != "value" && name != "text":
		return fmt.Errorf("%q is empty", name)
	}
	return nil
}

// quote shows a user's text in a message that has to stay short.
func quote(text string) string {
	if short := validHead(text, 80); short != text {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}
