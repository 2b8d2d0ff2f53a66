// Package importer turns a Chrome DevTools Recorder file into a sequence that
// does what @puppeteer/replay does with it. A step with no equivalent fails the
// import; one that comes close gives a warning.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

// An Error is a fault at one place in a recording.
type Error struct {
	Line  int
	Step  int // from 1; 0 for the file as a whole
	Cause string
}

func (e *Error) Error() string {
	if e.Step == 0 {
		return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
	}
	return fmt.Sprintf("line %d: step %d: %s", e.Line, e.Step, e.Cause)
}

type command struct {
	draft.Step
	navigates bool // the steps around it check that it does
}

// A converter holds the sequence so far, and what replay would know at that point.
type converter struct {
	file     format.File
	commands []*command
	warnings []string
	at       step // the step being converted
	tabs     []*tab
	keyboard keyboard
	secrets  secrets
}

// Convert returns the sequence for a recording, named after its title. The
// error joins an [*Error] for each step at fault. Errors and warnings leave
// naming the file to the caller, and quote no typed text.
func Convert(doc jsonv.Value) (sequence jsonv.Value, warnings []string, err error) {
	flow, err := readRecording(doc)
	if err != nil {
		return jsonv.Value{}, nil, err
	}
	c := &converter{tabs: []*tab{{}}}
	c.file.Name = cmp.Or(strings.TrimSpace(flow.Title), "recording")
	var faults []error
	for i, item := range doc.Get("steps").Items() {
		c.at, err = readStep(item, i+1, flow.Timeout)
		if err == nil {
			err = c.convert(c.at)
		}
		if err != nil {
			faults = append(faults, &Error{item.Line(), i + 1, err.Error()})
		}
	}
	faults = append(faults, c.secrets.faults()...)
	if len(faults) == 0 && len(c.commands) == 0 {
		faults = append(faults, &Error{Line: doc.Get("steps").Line(), Cause: "the recording has no step that does anything"})
	}
	if len(faults) > 0 {
		return jsonv.Value{}, nil, errors.Join(faults...)
	}
	c.nameSecrets()
	if first, ok := c.commands[0].Params.(*builtin.Goto); ok {
		c.file.StartURL = first.URL
	}
	for _, s := range c.commands {
		c.file.Commands = append(c.file.Commands, s.Command())
	}
	sequence, err = draft.Document(c.file)
	return sequence, c.warnings, err
}

func (c *converter) convert(s step) error {
	var err error
	if s.tab, err = c.tabFor(s.Target); err != nil {
		return err
	}
	c.at = s
	before := len(c.commands)
	switch s.Type {
	case "navigate":
		return c.navigate(s)
	case "click", "doubleClick", "hover":
		err = c.point(s)
	case "change":
		err = c.change(s)
	case "keyDown":
		err = c.keyDown(s)
	case "keyUp":
		c.keyUp(s)
	case "scroll":
		err = c.scroll(s)
	case "setViewport":
		return c.setViewport(s)
	case "emulateNetworkConditions":
		return c.throttle(s)
	case "waitForElement":
		err = c.waitForElement(s)
	case "waitForExpression":
		err = c.waitForExpression(s)
	case "close":
		c.close(s.tab)
		return nil
	default:
		return fmt.Errorf("%s has no equivalent in a sequence; remove it from the recording", s.Type)
	}
	if err == nil && len(s.AssertedEvents) > 0 {
		c.expectNavigation(s, before)
	}
	return err
}

// add appends a step that runs in the current step's tab.
func (c *converter) add(s draft.Step) {
	s.Connection = c.at.tab.name
	c.commands = append(c.commands, &command{Step: s})
}

func (c *converter) warnf(format string, args ...any) {
	c.warnings = append(c.warnings, c.at.place()+fmt.Sprintf(format, args...))
}
