package seqtest

import (
	"errors"
	"strings"
)

// Click clicks the element's centre.
func (l *Locator) Click() { l.do("input", Args{"action": "click"}) }

// ClickOptions say how to click. The zero value is a plain click.
type ClickOptions struct {
	Button    string   // "left", "right" or "middle"
	Count     int      // 2 is a double click
	Modifiers []string // keys held down: "Alt", "Control", "Meta", "Shift" or "ControlOrMeta"
}

// ClickWith is Click with another button, several times, or with keys held down.
func (l *Locator) ClickWith(options ClickOptions) {
	params := Args{"action": "click"}
	set(params, "button", options.Button)
	set(params, "clickCount", options.Count)
	if len(options.Modifiers) > 0 {
		params["modifiers"] = options.Modifiers
	}
	l.do("input", params)
}

// A Dialog is an alert, confirm or prompt that input must open, and the answer to it. The zero value accepts any.
type Dialog struct {
	MessageContains string  // a part of what the dialog must say
	Dismiss         bool    // answer Cancel, and not OK
	Text            *string // what to enter in a prompt, in place of its default
}

func (d *Dialog) params() Args {
	answer := Args{}
	set(answer, "message", d.MessageContains)
	set(answer, "text", d.Text)
	if d.Dismiss {
		answer["action"] = "dismiss"
	}
	return answer
}

// WithDialog returns a locator on which a click, of any kind, or a key press must open a dialog, which is then answered.
// A dialog that no step expects is accepted.
func (l *Locator) WithDialog(dialog Dialog) *Locator {
	derived := l.derive(l.selector)
	derived.dialog = &dialog
	return derived
}

// ClickForPopup is Click for an element that must open a new tab, whose session it returns.
func (l *Locator) ClickForPopup() *Session {
	name := l.session.newName("popup")
	l.do("input", Args{"action": "click", "popup": name})
	return l.session.on(name)
}

// A Download is a file that a page has had the browser save.
type Download struct {
	Name string // the file name that the app suggests
	Data []byte
	Path string // of a copy among the run's artifacts, in which secrets are masked
}

// ClickForDownload is Click for an element that must start a download, which it waits for.
func (l *Locator) ClickForDownload() Download {
	name := l.session.newName("download")
	done := l.do("input", Args{"action": "click", "download": Args{"saveAs": name}})
	file := l.session.saved(name)
	return Download{Name: file.Get("filename").Str(), Data: []byte(done.Payload.Data), Path: file.Get("path").Str()}
}

// ClickForResponse is Click for an element that must have the page send a request, whose
// URL contains urlPart. It returns the answer. An empty method stands for any.
func (l *Locator) ClickForResponse(method, urlPart string) *Response {
	name := l.session.newName("response")
	wanted := Args{"url": urlPart, "saveAs": name}
	set(wanted, "method", method)
	done := l.do("input", Args{"action": "click", "response": wanted})
	return l.session.response(name, strings.TrimSpace(method+" "+urlPart), done.Payload)
}

// Fill replaces the text of a field or an editor in one insertion, and confirms it. An empty text clears the field.
func (l *Locator) Fill(text string) { l.do("input", Args{"action": "fill", "text": text}) }

// Type is Fill key by key, for a page that acts on each key.
func (l *Locator) Type(text string) { l.do("input", Args{"action": "type", "text": text}) }

// Press gives the element the focus and presses a key, such as "Enter", "a" or "ControlOrMeta+Shift+K".
func (l *Locator) Press(key string) { l.do("input", Args{"action": "press", "key": key}) }

// Hover moves the mouse to the element's centre.
func (l *Locator) Hover() { l.do("input", Args{"action": "hover"}) }

// Focus gives the element the focus.
func (l *Locator) Focus() { l.do("input", Args{"action": "focus"}) }

// Select picks options of a select element, each by its value or else its label.
func (l *Locator) Select(options ...string) {
	l.do("input", Args{"action": "select", "value": texts(options)})
}

// Check clicks a checkbox, radio button or switch unless it is on already, and confirms that it is.
func (l *Locator) Check() { l.do("input", Args{"action": "check"}) }

// Uncheck clicks a checkbox or switch unless it is off already, and confirms that it is.
func (l *Locator) Uncheck() { l.do("input", Args{"action": "check", "checked": false}) }

// Upload sets the files of a file input, hidden or not, or answers the chooser that the element opens.
func (l *Locator) Upload(files ...string) {
	l.do("input", Args{"action": "upload", "files": texts(files)})
}

// DragTo drags the element with the mouse, and drops it on target, which must be in the same tab.
func (l *Locator) DragTo(target *Locator) {
	if target.session.connection != l.session.connection {
		l.session.code.Fatal(errors.New("an element cannot be dragged to another tab"))
	}
	l.do("input", Args{"action": "drag", "toSelector": target.String()})
}

// Tap touches the element's centre.
func (l *Locator) Tap() { l.do("input", Args{"action": "tap"}) }

// Swipe drags a finger from the element's centre: "left", "right", "up" or "down".
func (l *Locator) Swipe(direction string) {
	l.do("input", Args{"action": "swipe", "direction": direction})
}
