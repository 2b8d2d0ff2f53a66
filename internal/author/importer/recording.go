package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	steps "github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/wording"
)

// Replay's default and largest timeouts, in ms. A sequence's default is the same.
const (
	defaultTimeout = 5000
	maxTimeout     = 30000
)

type millis = steps.Millis

type recording struct {
	Title   string
	Timeout millis
}

// A step holds the fields of every type of recorded step.
type step struct {
	Type           string
	Timeout        millis
	Target         string
	Frame          []uint16
	AssertedEvents []struct{ Type, URL string }

	URL, Value, Key, Button, Expression, Operator string
	Duration, X, Y                                float64
	OffsetX, OffsetY                              *float64
	Width, Height                                 int
	DeviceScaleFactor                             float64
	IsMobile, HasTouch                            bool
	Download, Upload, Latency                     float64
	Count                                         int
	Visible                                       bool
	Attributes                                    map[string]string
	Properties                                    map[string]jsonv.Value

	number, line int
	selectors    []chain
	tab          *tab
}

func (s step) place() string { return fmt.Sprintf("line %d: step %d: ", s.line, s.number) }

// timeoutMs returns the timeout, or 0 where the default says the same.
func (s step) timeoutMs() millis {
	if s.Timeout == defaultTimeout {
		return 0
	}
	return s.Timeout
}

// requiredFields lists the types of step, with the fields that each cannot do without.
func requiredFields() map[string][]string {
	return map[string][]string{
		"navigate": {"url"}, "click": {"selectors"}, "doubleClick": {"selectors"}, "hover": {"selectors"},
		"change": {"selectors", "value"}, "keyDown": {"key"}, "keyUp": {"key"}, "scroll": nil,
		"setViewport": {"width", "height"}, "emulateNetworkConditions": {"download", "upload", "latency"},
		"waitForElement": {"selectors"}, "waitForExpression": {"expression"}, "close": nil, "customStep": nil,
	}
}

func readRecording(doc jsonv.Value) (flow recording, err error) {
	switch {
	case !doc.Get("commands").IsZero():
		err = errors.New("this is a sequence already, not a Recorder file")
	case doc.Get("steps").Kind() != jsonv.Array:
		err = errors.New(`a Recorder file is an object with a "steps" array; export the recording as JSON`)
	default:
		err = cmp.Or(decode(doc.Without("steps"), &flow), checkTimeout(flow.Timeout))
	}
	if err != nil {
		return flow, &Error{Line: doc.Line(), Cause: err.Error()}
	}
	return flow, nil
}

func readStep(item jsonv.Value, number int, flowTimeout millis) (s step, err error) {
	s = step{number: number, line: item.Line(), Count: 1, Operator: ">=", Visible: true}
	if item.Kind() != jsonv.Object {
		return s, errors.New("a step must be an object")
	}
	if err := cmp.Or(decode(item, &s), checkTimeout(s.Timeout)); err != nil {
		return s, err
	}
	s.Timeout = cmp.Or(s.Timeout, flowTimeout, defaultTimeout)
	types := requiredFields()
	required, known := types[s.Type]
	if !known {
		return s, fmt.Errorf("unknown type %q%s", s.Type, wording.Hint(s.Type, slices.Sorted(maps.Keys(types))))
	}
	for _, key := range required {
		if v := item.Get(key); v.IsZero() || v.Kind() == jsonv.Null || key != "value" && v.Text() == "" {
			return s, fmt.Errorf("%s needs %q", s.Type, key)
		}
	}
	for _, event := range s.AssertedEvents {
		if event.Type != "navigation" {
			return s, fmt.Errorf("unknown asserted event %q", event.Type)
		}
	}
	if list, given := item.Lookup("selectors"); given {
		s.selectors, err = readSelectors(list)
	}
	return s, err
}

func readSelectors(list jsonv.Value) ([]chain, error) {
	var chains []chain
	for _, alternative := range list.Items() {
		parts := alternative.Items()
		if len(parts) == 0 {
			parts = []jsonv.Value{alternative}
		}
		var read chain
		for _, part := range parts {
			if part.Str() == "" {
				return nil, errors.New("a selector must be a string or an array of strings, and not empty")
			}
			read = append(read, part.Str())
		}
		chains = append(chains, read)
	}
	if chains == nil {
		return nil, errors.New(`"selectors" must be an array of at least one selector`)
	}
	return chains, nil
}

func decode(v jsonv.Value, into any) error {
	err := v.Decode(into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("field %q has the wrong type, or is out of range", lowerFirst(mistyped.Field))
	}
	return err
}

// lowerFirst turns the Go name of a field into the file's.
func lowerFirst(name string) string {
	if name == "" || name == "URL" {
		return "url"
	}
	return string(name[0]|0x20) + name[1:]
}

func checkTimeout(ms millis) error {
	if ms < 0 || ms > maxTimeout {
		return fmt.Errorf(`"timeout" must be from 1 to %d ms, not %d`, maxTimeout, ms)
	}
	return nil
}
