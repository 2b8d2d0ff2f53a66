package recorder

import "github.com/seqtest/seqtest/internal/browser"

type sequenceFile struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	StartURL    string   `json:"startUrl,omitempty"`
	Emulate     struct {
		Viewport viewport `json:"viewport"`
	} `json:"emulate,omitzero"`
	Commands []*command `json:"commands"`
}

type viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// defaultViewport is what a sequence gets when it names none.
var defaultViewport = viewport{1280, 720}

type command struct {
	Tool    string `json:"tool"`
	Params  params `json:"params"`
	Delay   int64  `json:"delay,omitempty"`
	Comment string `json:"comment,omitempty"`

	last Event // the latest of the events that it stands for
}

// params holds the parameters of every step that a recording has.
type params struct {
	Action     string         `json:"action,omitempty"`
	URL        string         `json:"url,omitempty"`
	Selector   string         `json:"selector,omitempty"`
	ToSelector string         `json:"toSelector,omitempty"`
	X          *float64       `json:"x,omitempty"`
	Y          *float64       `json:"y,omitempty"`
	From       *browser.Point `json:"from,omitempty"`
	To         *browser.Point `json:"to,omitempty"`
	DeltaX     float64        `json:"deltaX,omitempty"`
	DeltaY     float64        `json:"deltaY,omitempty"`
	Text       string         `json:"text,omitempty"`
	Append     bool           `json:"append,omitempty"`
	Key        string         `json:"key,omitempty"`
	Value      any            `json:"value,omitempty"` // a string, or a list of them
	Files      []string       `json:"files,omitempty"`
	ClickCount int            `json:"clickCount,omitempty"`
	Button     string         `json:"button,omitempty"`
	Modifiers  []string       `json:"modifiers,omitempty"`
	Force      bool           `json:"force,omitempty"`
	Dialog     *dialog        `json:"dialog,omitempty"`
	Condition  string         `json:"condition,omitempty"`
	Operator   string         `json:"operator,omitempty"`
	Right      *string        `json:"right,omitempty"`
}

type dialog struct {
	Action string  `json:"action"`
	Text   *string `json:"text,omitempty"`
}
