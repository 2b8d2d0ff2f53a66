package suite

import (
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Sequence is one file. It is not changed once loaded.
type Sequence struct {
	Path string // relative to the root, with forward slashes; "" if it is only in memory
	// Document is the whole file, unknown keys included. Saving writes it.
	Document jsonv.Value

	Name               string // for an unloadable file without one, its path less ".json"
	ID                 string
	Description        string
	ExpectedOutcome    string
	RecordedConnection string
	StartURL           string
	Tags               []string
	Steps              []Step
	Teardown           []Step
	Connections        []Connection // requiredConnections
	Sockets            []string     // requiredSockets
	Auth               string
	Emulate            Emulation
	Locks              []string
	Skip               string
	Quarantine         string

	// Errors are the reasons why the file cannot run.
	Errors   []Problem
	Warnings []Problem

	tagsUnreadable bool
}

// A Step is one entry of commands or teardown.
type Step struct {
	Tool    string
	Params  jsonv.Value // always an object
	Delay   time.Duration
	Comment string
	Line    int
}

// A Connection is a browser that a sequence declares.
type Connection struct {
	Reference   string // normalised
	URL         string
	Role        string
	Profile     string
	NewInstance bool // forceNewInstance, with its default applied
	Auth        string
	Line        int
}

// Emulation is how a sequence wants its pages set up. Zero fields mean the defaults.
type Emulation struct {
	Width, Height int // viewport
	Device        string
	Locale        string
	Timezone      string
	ColorScheme   string
}

// A Problem is something wrong at one place in a file.
type Problem struct {
	Line    int // 0 for the file as a whole
	Message string
}

// A Validator knows the steps, which this package does not.
type Validator interface {
	// CheckStep refuses an unknown or refused tool or action. For any other step
	// it returns the sequences that the step runs, as far as no token hides them.
	CheckStep(tool string, params jsonv.Value) (calls []string, err error)
}
