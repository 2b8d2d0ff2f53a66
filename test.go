package seqtest

import (
	"testing"

	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// Test runs body as a sequence, against the app that opts gives. If it fails, Test
// reports that on t and ends the test, as t.Fatal does.
//
// The body is a function so that it can run again: retries, repeats and audits call
// it anew, each time after a new [Options.Setup]. So it should fail through its
// [Session] and not through t, and keep what it changes to itself or in [Env.State].
//
// For a table, call Test in each subtest. The options that select
// and schedule files do not apply: Folders, Parallel and FailFast are ignored, and Tags is refused.
func Test(t *testing.T, opts Options, body func(s *Session)) {
	t.Helper()
	Sequence{}.Test(t, opts, body)
}

// A Sequence gives a test written in Go what the header gives a file. The zero value is a plain [Test].
type Sequence struct {
	// Tags are labels for SEQTEST_TAGS to select by, and for the summary to count by.
	Tags []string
	// Auth names a sequence file whose sign-in and variables the test starts with.
	Auth string
	// Emulate is what pages are told of their surroundings.
	Emulate Emulation
	// Tests and files that share a lock take turns. One with the lock "*" runs alone. With locks,
	// [Options.Setup] is called in a subtest, so that its clean-ups run while they are held.
	Locks []string
	// Sockets holds parts of the URLs of WebSockets that must not drop, and must be open when the test ends.
	Sockets []string
	// Allow excuses what would otherwise fail the test.
	Allow Allow
	// AuditIgnore holds URL globs of the writes that an audit leaves alone.
	AuditIgnore []string
	// Quarantine is a reason why a failure skips the test, and does not fail it.
	Quarantine string
	// LogNetwork has pages log their requests and sockets from the start, which the
	// steps network list, search and sockets need. It makes a test slower.
	LogNetwork bool
	// Localhost serves the Handler at localhost, and not at 127.0.0.1. Passkeys need that; see [Session.AddAuthenticator].
	Localhost bool
}

// An Emulation is what pages are told of their surroundings. A zero field leaves the default.
type Emulation struct {
	Width, Height int    // of the viewport; give both or neither
	Device        string // such as "iPhone X"
	Locale        string // such as "en-GB"
	Timezone      string // such as "Europe/Berlin"
	ColorScheme   string // "light", "dark" or "no-preference"
	ReducedMotion string // "reduce" or "no-preference"
	// Permissions are granted to every page with no prompt, such as "notifications" or "clipboard-read".
	Permissions []string
	// Geolocation is where the device is. It grants the permission of that name.
	Geolocation *Geolocation

	_ [0]func() // leaves room for fields that cannot be compared
}

// A Geolocation is a place on Earth.
type Geolocation struct {
	Latitude, Longitude float64 // in degrees
	Accuracy            float64 // in metres
}

// Allow excuses what the guards fail a test for.
type Allow struct {
	// Exceptions holds JavaScript regexes for uncaught exceptions, and for scripts that fail to load.
	Exceptions []string
	// ServerErrors holds globs for the URLs that may answer with a 5xx.
	ServerErrors []string
	// OpenAPI holds the names of known mismatches with the OpenAPI document, as failures give them. A * stands for any text.
	OpenAPI []string
}

// Test is the function [Test], for a sequence with this header.
func (seq Sequence) Test(t *testing.T, opts Options, body func(s *Session)) {
	t.Helper()
	if body == nil {
		t.Fatal("seqtest: the test has no body")
	}
	name := callsOf(t).add(t, seq)
	test := begin(t, opts, "")
	defer test.end()
	test.localhost = seq.Localhost
	test.serveIfAsked(t.Name(), seq.Tags)
	test.holdSignals()
	test.goTest = &goTest{body: body, header: seq.compile(name, test.engine)}
	test.runGoTest()
}

// compile checks the header as it would a file's.
func (seq Sequence) compile(name string, engine *runner.Engine) *suite.Sequence {
	e := seq.Emulate
	doc := param.Encode(format.File{
		Name: name, Rules: rules.OfGo, Tags: seq.Tags, Auth: seq.Auth, Locks: seq.Locks, AuditIgnore: seq.AuditIgnore, Quarantine: seq.Quarantine,
		Sockets: seq.Sockets,
		Emulate: format.Emulation{
			Viewport: format.Viewport{Width: e.Width, Height: e.Height},
			Device:   e.Device, Locale: e.Locale, Timezone: e.Timezone, ColorScheme: e.ColorScheme,
			ReducedMotion: e.ReducedMotion, Permissions: e.Permissions, Geolocation: (*format.Geolocation)(e.Geolocation),
		},
		Commands: []format.Command{{Tool: "listConnections"}}, // a file must have a step
	})
	allow := jsonv.NewObject().With("exceptions", texts(seq.Allow.Exceptions)).With("serverErrors", texts(seq.Allow.ServerErrors))
	allow = allow.With("openapi", texts(seq.Allow.OpenAPI))
	header := suite.Parse(name, doc.With("allow", allow), engine.Table())
	header.Steps = nil
	at := new(gobody.Code).Site()
	header.GoTest = &format.GoTest{File: at.File, Line: at.Line, LogsNetwork: seq.LogNetwork}
	return header
}
