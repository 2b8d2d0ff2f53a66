package step

import (
	"context"
	"net/http"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A Host is one step's view of its run. The runner implements it.
type Host interface {
	Scope
	Variables
	Report
	Guards
	Connections
	Network
	Files
	Control
}

// A Scope is what a step knows of its run.
type Scope interface {
	// Settings are the run's. They must not be changed.
	Settings() *config.Config
	// Sequence is the file that holds the step; it is nil for a live call.
	Sequence() *suite.Sequence
	// Rules are those of the step's file, else of its caller, else of the settings.
	Rules() rules.Set
	// Place says where in the run the step is.
	Place() Place
	// Next returns the step after this one and its path, if it only observes the same connection.
	Next() (Call, []int)
	// State is what the run's steps share.
	State() *State
}

// Variables are the values that a step can read and set.
type Variables interface {
	// Vars are the variables, from the root that the step sees.
	Vars() *interp.Store
	// Args are the arguments of the step's sequence.
	Args() jsonv.Value
	// Save sets a variable, unless name is empty. A later check that fails on it quotes origin.
	Save(name string, value jsonv.Value, origin string) error
	// Deliver keeps a payload for the Go code that made the step, if any did.
	Deliver(payload Payload)
	// Origin says where the variable that a parameter reads was set, or is empty.
	Origin(param string) string
	// Written returns a parameter with its tokens, as they were before they were replaced.
	Written(param string) jsonv.Value
}

// A Report is what a step adds to the result, and keeps out of it.
type Report interface {
	// Note adds a remark to the step's result.
	Note(format string, args ...any)
	// Caveat adds a remark that may explain a later failure, which repeats it.
	Caveat(format string, args ...any)
	// Warn adds a warning to the sequence's result.
	Warn(format string, args ...any)
	// Enforce returns a problem if the rule that it breaks is enforced. If not, it
	// warns that the latest rule set would have failed the run, and returns nil.
	Enforce(enforced bool, problem error) error
	// Secrets masks what is added to it in everything that the run reports.
	Secrets() *secret.Masker
	// Password says that text is going into a password field.
	Password(text string)
	// Entered says what the step typed, picked or uploaded.
	Entered(texts ...string)
}

// Guards are what a step tells the guards, which fail a run on exceptions and 5xx answers.
type Guards interface {
	// Answered says what answered the step.
	Answered(answer Answer)
	// TakeCallAnswer returns, once, the response that the step's latest call returned, or nil.
	TakeCallAnswer() *Answer
	// StatusRead says that the step's script has read the status of the response in a variable.
	StatusRead(variable string)
	// AppFailed reports whether the app has shown a fault that nothing excuses, and that may be why
	// a step fails: a handler's panic, a 5xx, or an exception since a page was last loaded.
	AppFailed() bool
	// Excuse excuses the exceptions of this step that match.
	Excuse(exceptions []jsregex.Pattern)
	// FailUnless blames a problem on this step when the run ends, unless it has been withdrawn
	// by then. It returns the problem if the step cannot wait for that, as a live call cannot.
	FailUnless(withdrawn func() bool, problem error) error
}

// A Network is a step's way to the app.
type Network interface {
	// ResolveURL makes a URL absolute, against the base URL or else startUrl.
	ResolveURL(url string) (string, error)
	// Navigate checks the port, loads the URL and lets the page settle.
	Navigate(ctx context.Context, page *browser.Page, url, waitUntil string) error
	// HTTP returns the client for requests that seqtest itself sends. It has no cookie jar.
	// To follow redirects as a browser does, give its Transport to network.Follow.
	HTTP() *http.Client
}

// Control is a step's say in what its run does next.
type Control interface {
	// Run runs another sequence, or a list of steps, as part of this run.
	Run(ctx context.Context, nested Nested) error
	// Drive runs the steps that Go code makes, as steps within this one.
	Drive(ctx context.Context, body Body) error
	// Retry is Drive until the body passes or the time is up. No step in it may send input or write.
	Retry(ctx context.Context, limit time.Duration, body Body) error
	// Repeat is Retry for what Run runs.
	Repeat(ctx context.Context, limit time.Duration, nested Nested) error
	// StopRetrying keeps a later try from hiding the step's failure.
	StopRetrying()
	// Call runs a Core or Debug step on this step's connection, and reports it as
	// a step within this one. Of tokens, only {{env:}} is replaced.
	Call(ctx context.Context, tool string, params jsonv.Value) (jsonv.Value, error)
	// WatchPages has watch called with the page of each later Call, before the call acts on it.
	WatchPages(watch func(context.Context, *browser.Page) error)
	// Bound limits ctx by the step timeout, for the parts of a self-timed step that need it.
	Bound(ctx context.Context) (context.Context, context.CancelFunc)
	// Pause stops the run and its clock until someone resumes it. It returns
	// [ErrUnattended] if nobody can.
	Pause(ctx context.Context, pause Pause) (Resume, error)
	// AtEnd adds a check that is made once the run's steps have passed. Its error is placed at this step.
	AtEnd(check func(context.Context) error)
	// Cleanup has undo called when the run has ended, teardown included.
	Cleanup(undo func())
}

// A Place is a step's position in a run.
type Place struct {
	Top      string // the name of the sequence that was asked for
	Path     []int  // {3, 2} is step 2 inside step 3
	Teardown bool
	Attended bool // someone can resume a pause there
	Retried  bool // it is in a retry
	Hurried  bool // which has cut short its wait, and will give it longer if it fails
}

// Connections are the named tabs that a step can reach. Names are taken as a
// step writes them; the host normalises and rebinds them.
type Connections interface {
	// Page returns the step's own connection, else the run's. It never falls back.
	Page(ctx context.Context) (*browser.Page, error)
	// PageJar returns the cookies of that page, and opens no browser for them.
	PageJar() (storage.PageJar, error)
	// PageOf returns a live connection.
	PageOf(reference string) (*browser.Page, error)
	// Launch opens a connection, or reuses a live one.
	Launch(ctx context.Context, launch Launch) (Connection, error)
	// Adopt names a page that the step came by. A page that shares no instance
	// with a live connection is borrowed: closing it only lets go of it.
	Adopt(reference string, page *browser.Page) error
	// Rename renames a live connection.
	Rename(reference, to string) error
	// Switch brings a connection to the front. Only live calls follow.
	Switch(ctx context.Context, reference string) error
	// Close closes a connection's tab and frees its name.
	Close(ctx context.Context, reference string) error
	// Kill closes the run's own instances, or only the one labelled with port, and returns the names freed.
	Kill(ctx context.Context, port int) ([]string, error)
	// List returns the live connections.
	List() []Connection
}

// A Launch asks for a connection.
type Launch struct {
	Reference     string // empty for the default name
	URL           string
	NewInstance   bool
	Profile       string
	Args          []string
	Port          int // a label for the instance
	Width, Height int
	Tab           bool // fail if the name is live
}

// A Connection describes a live connection.
type Connection struct {
	Reference string `json:"reference"`
	URL       string `json:"url"`
	Instance  int    `json:"instance"` // connections that share storage share it
	Profile   string `json:"profile,omitempty"`
	Active    bool   `json:"active,omitempty"`
	Reused    bool   `json:"reused,omitempty"`
}

// Files is where a step reads and writes. A step made in Go names files from the working directory.
type Files interface {
	// ReadFile reads a file named relative to the sequence's own.
	ReadFile(name string) ([]byte, error)
	// Path returns where on disk a file named relative to the sequence's own is.
	Path(name string) string
	// Baselines names the folder of the sequence's baselines, as Path takes it, or is empty if there can be none.
	Baselines() string
	// WriteFile writes atomically to a file named relative to the sequence's own
	// and returns its path. It refuses one outside the working directory and the artifacts folder.
	WriteFile(name string, data []byte) (string, error)
	// ArtifactPath returns the path that an artifact of this name has.
	ArtifactPath(name string) string
	// SaveArtifact writes an artifact, lists it in the result and returns its path.
	SaveArtifact(kind result.ArtifactKind, label, name string, data []byte) (string, error)
}

// Nested asks for another sequence to be run.
type Nested struct {
	Name, ID string
	// Inline, in place of those, names the step's parameter that holds a list of steps.
	Inline string
	// Label says which pass this is, such as "item 2/5".
	Label string
	// Args are checked against the target's params. Root, if set, is the variable that becomes its root.
	Args jsonv.Value
	Root string
	// Spliced steps count as the caller's own when a run goes step by step.
	Spliced bool

	// Whole honours the target's startUrl and declarations, and the fields below.
	Whole                     bool
	StartURL, BaseURL         string
	Variables, Connections    map[string]string
	StepTimeout, TotalTimeout time.Duration
	TeardownTimeout           time.Duration
	RequireSockets            bool
	Strict                    string
}
