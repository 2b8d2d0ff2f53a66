package importer

type sequenceFile struct {
	Name     string `json:"name"`
	StartURL string `json:"startUrl,omitempty"`
	Emulate  struct {
		Viewport viewport `json:"viewport"`
	} `json:"emulate,omitzero"`
	Commands []*command `json:"commands"`
}

type viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

type command struct {
	Tool    string `json:"tool"`
	Params  params `json:"params"`
	Comment string `json:"comment,omitempty"`

	navigates bool // the steps around it check that it does
}

// params holds the parameters of every step that an import writes.
type params struct {
	Action     string   `json:"action,omitempty"`
	URL        string   `json:"url,omitempty"`
	Selector   string   `json:"selector,omitempty"`
	Text       *string  `json:"text,omitempty"`
	Append     bool     `json:"append,omitempty"`
	Checked    *bool    `json:"checked,omitempty"`
	Key        string   `json:"key,omitempty"`
	ClickCount int      `json:"clickCount,omitempty"`
	Button     string   `json:"button,omitempty"`
	Modifiers  []string `json:"modifiers,omitempty"`
	Popup      string   `json:"popup,omitempty"`
	Expression string   `json:"expression,omitempty"`
	Condition  string   `json:"condition,omitempty"`
	Operator   string   `json:"operator,omitempty"`
	Right      *int     `json:"right,omitempty"`
	Preset     string   `json:"preset,omitempty"`
	Reference  string   `json:"reference,omitempty"`
	TimeoutMs  int      `json:"timeoutMs,omitempty"`
	Connection string   `json:"connectionReason,omitempty"`
}
