package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

// A tab is a page of the recording, which steps address by its URL.
type tab struct {
	name   string // of its connection; "" for the run's own
	url    string
	closed bool
}

// tabFor takes a target that no tab is known to show for a popup of the last click or key.
func (c *converter) tabFor(target string) (*tab, error) {
	if target == "" || target == "main" {
		if c.tabs[0].closed {
			return nil, errors.New("the main page was closed by an earlier step")
		}
		return c.tabs[0], nil
	}
	if i := slices.IndexFunc(c.tabs, func(t *tab) bool { return t.url == target && !t.closed }); i >= 0 {
		return c.tabs[i], nil
	}
	for _, earlier := range slices.Backward(c.commands) {
		if earlier.Action != "click" && earlier.Action != "press" {
			continue
		}
		if earlier.Causing.Popup != nil {
			break
		}
		name := fmt.Sprintf("popup-%d", len(c.tabs))
		earlier.Causing.Popup = &name
		c.tabs = append(c.tabs, &tab{name: name, url: target})
		c.warnf("its target is taken to be a tab that the %s before it opens; if it is a frame, "+
			`remove "popup" and "connectionReason" and start the selectors with "iframe >> "`, earlier.Action)
		return c.tabs[len(c.tabs)-1], nil
	}
	return nil, errors.New("its target is another page, and no click or key before it can have opened that")
}

// close leaves the run's own tab to be closed with the run.
func (c *converter) close(t *tab) {
	t.closed = true
	if t.name != "" {
		closing := draft.Step{Tool: "tab", Action: "close", Params: &builtin.CloseTab{Reference: t.name}}
		c.commands = append(c.commands, &command{Step: closing})
	}
}

func (c *converter) navigate(s step) error {
	switch {
	case len(s.Frame) > 0:
		return errors.New("navigating a frame has no equivalent in a sequence")
	case !interp.IsLiteral(s.URL):
		return errors.New("its URL looks like a {{token}}, which a run would replace; write the braces as %7B")
	case strings.HasPrefix(s.URL, "chrome://new"):
		c.warnf("left out: a run starts on a blank page, not on %s", s.URL)
		return nil
	}
	c.secrets.leave()
	c.add(draft.Step{Tool: "navigate", Action: "goto", Params: &builtin.Goto{URL: s.URL}})
	s.tab.arrive(s)
	return nil
}

func (t *tab) arrive(s step) {
	t.url = s.URL
	for _, event := range s.AssertedEvents {
		t.url = event.URL
	}
}

// expectNavigation checks, as replay does, that the page moves, but not where
// to. A new document loses the mark, and a move within one outdates it. The
// step's commands start at first; a keyUp has none, so its press is the cause.
func (c *converter) expectNavigation(s step, first int) {
	if len(s.Frame) > 0 {
		c.warnf("nothing checks that the frame navigates; add a wait for what it then shows")
		return
	}
	s.tab.arrive(s)
	commands := c.commands
	if first == len(commands) {
		// The wait for an earlier navigation follows the step that caused it.
		if first--; first < 0 || first > 0 && commands[first-1].navigates {
			return
		}
	}
	commands[len(commands)-1].navigates = true
	const here = `history.length + " " + location.href`
	mark := waitUntil("window.seqtestLeft = "+here, 0)
	mark.Connection = s.tab.name
	mark.Comment = "Mark this page"
	c.commands = slices.Insert(commands, first, &command{Step: mark})
	left := waitUntil("window.seqtestLeft !== "+here+` && document.readyState === "complete"`, s.Timeout)
	left.Comment = "The marked page must be left"
	c.add(left)
}

func (c *converter) setViewport(s step) error {
	maxSide := int(*param.Of[format.Viewport]()[0].Max)
	size, current := format.Viewport{Width: s.Width, Height: s.Height}, &c.file.Emulate.Viewport
	started := slices.ContainsFunc(c.commands, func(x *command) bool { return x.Tool != "navigate" && x.Tool != "network" })
	switch {
	case min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > maxSide:
		return fmt.Errorf("width and height must be from 1 to %d", maxSide)
	case started && size != *current:
		return errors.New("resizing the page midway has no equivalent in a sequence; split the recording here")
	}
	*current = size
	if s.IsMobile || s.HasTouch || s.DeviceScaleFactor > 1 {
		c.warnf(`only the size is kept; name a "device" under "emulate" for touch, mobile layout or pixel density`)
	}
	return nil
}

// throttle knows DevTools' own profiles, by bytes a second and latency.
func (c *converter) throttle(s step) error {
	var preset string
	switch {
	case s.Download == 0 && s.Upload == 0:
		preset = "offline"
	case s.Download < 0 && s.Upload < 0 && s.Latency == 0:
		preset = "online"
	case s.Download == 50000 && s.Latency == 2000:
		preset = "slow-3g"
	case s.Download == 180000 && s.Latency == 562.5:
		preset = "fast-3g"
	case s.Download == 1012500 && s.Latency == 165:
		preset = "fast-4g"
	default:
		return errors.New("a custom network profile has no equivalent in a sequence; record with one of DevTools' presets")
	}
	if s.Download > 0 {
		c.warnf("the preset %s stands in for the recorded speeds, which differ from it", preset)
	}
	c.add(draft.Step{Tool: "network", Action: "setConditions", Params: &builtin.SetConditions{Preset: preset}})
	return nil
}
