package suite

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
)

// A Sequence is one file, or one case of a file. It is not changed once loaded.
type Sequence struct {
	Path string // relative to the root, with forward slashes; "" if it is only in memory
	// Document is the whole file, unknown keys included. Saving writes it.
	Document jsonv.Value

	Name               string // by default its path less the extension
	Rules              int    // the rule set that the file names, or 0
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
	AuditIgnore        []string // URL globs
	Allow              format.Allow
	Params             []Param
	// Cases are in the order of their names. A file that has any runs only as the
	// copies that [Sequence.EachCase] makes, each with a Case and no Cases.
	Cases []Case
	Case  Case
	// GoTest is set if the steps are written in Go. Path is then the test's name, and there are no Steps.
	GoTest *format.GoTest
	// Calls holds, once each and as written, the names of the sequences that
	// this one runs directly, auth included. [Suite.Find] resolves them.
	Calls []string

	// Errors are the reasons why the file cannot run.
	Errors []Problem
	// Warnings are its unknown keys, unless the rule set that it names makes errors of them.
	Warnings []Problem

	calls          []call
	crossErrors    int  // how many of Errors, at their end, come from other files
	nameless       bool // no name could be read, so Name only labels it
	twin           bool // another file has its path but for the extension
	tagsUnreadable bool
	maybeFolder    bool // Path could not be listed, and may hide sequences
}

// DocumentAt returns the Document as it must be to keep its name in a file at another path, or for "" in memory.
func (s *Sequence) DocumentAt(path string) jsonv.Value {
	if s.Document.Get("name").Str() != "" || format.TrimExt(path) == s.Name {
		return s.Document
	}
	return s.Document.With("name", jsonv.NewString(s.Name))
}

// IsHelper reports whether the file is under a folder whose name starts with "_".
func (s *Sequence) IsHelper() bool { return hasHelperSegment(path.Dir(s.Path)) }

// IsScenario reports whether the file has steps or a script, or among its commands a step that only scenarios have.
func (s *Sequence) IsScenario() bool {
	return s.Document.Get("commands").IsZero() || slices.ContainsFunc(s.Steps, func(step Step) bool {
		return step.Tool == toolScript || step.Tool == toolInclude || step.Tool == toolLLMAction || step.Tool == "command"
	})
}

func hasHelperSegment(folder string) bool { return strings.Contains("/"+folder, "/_") }

// OwnErrors returns the Errors that the file has whatever the other files hold.
func (s *Sequence) OwnErrors() []Problem {
	if own := len(s.Errors) - s.crossErrors; own > 0 {
		return slices.Clip(s.Errors[:own])
	}
	return nil
}

// label identifies the sequence in a message about another.
func (s *Sequence) label() string {
	if s.Path == "" {
		return gotest.ID(s.Name, s.Case.Name) + " (in memory)"
	}
	return s.id()
}

// A call is one place at which a sequence needs another.
type call struct {
	kind   callKind
	target string
	place  string // such as "step 2"
	line   int
}

type callKind string

const (
	callByName  callKind = "name"
	callByID    callKind = "id"
	callAuth    callKind = "auth"
	callInclude callKind = "include"
)

// A Param is an argument that a sequence takes.
type Param struct {
	Name        string
	Type        string      // as [jsonv.Kind] prints it; "" allows any
	Default     jsonv.Value // undefined if there is none
	Required    bool
	Description string
	Example     jsonv.Value
	Line        int
}

// A Step is one entry of commands, steps or teardown, or a file's script.
type Step struct {
	Name    string // of an llm-action or an entry of steps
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
	ReducedMotion string
	Permissions   string // their names, sorted, with a space between them

	Located                       bool // it has the geolocation below
	Latitude, Longitude, Accuracy float64
}

// A Problem is something wrong at one place in a file.
type Problem struct {
	Line    int // 0 for the file as a whole
	Message string
}

// A Validator knows the steps, which this package does not. [Load] calls it
// from several goroutines. It may also be a [DeviceChecker].
type Validator interface {
	// CheckStep refuses an unknown or refused tool or action. For any other step
	// it returns the sequences that the step runs, as far as no token hides them.
	CheckStep(tool string, params jsonv.Value) (calls []string, err error)
}

// A DeviceChecker is a [Validator] that knows which devices can be emulated.
type DeviceChecker interface {
	CheckDevice(name string) error
}

// Place names a step by its index among the steps followed by those of teardown.
func (s *Sequence) Place(index int) string {
	if index >= len(s.Steps) {
		return fmt.Sprintf("teardown step %d", index+1-len(s.Steps))
	}
	return fmt.Sprintf("step %d", index+1)
}
