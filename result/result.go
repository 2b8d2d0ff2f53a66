// Package result holds what a run found, as plain values. The runner builds
// them, with secrets already masked, and every reporter renders the same ones.
//
// The JSON form is the results file and is stable.
package result

import "time"

// A Verdict is how one sequence ended.
type Verdict string

// The verdicts.
const (
	Pass  Verdict = "pass"
	Fail  Verdict = "fail"
	Error Verdict = "error" // infrastructure failed: no browser, no app
	Skip  Verdict = "skip"  // not run
)

// A Suite is the outcome of one selection of sequences.
type Suite struct {
	Sequences  []Sequence `json:"sequences"` // in path order
	StartedAt  time.Time  `json:"startedAt,omitzero"`
	DurationMs Millis     `json:"durationMs"`
	Shard      *Shard     `json:"shard,omitempty"`
	// Fingerprints say what a shard was run with.
	Fingerprints []Fingerprint `json:"fingerprints,omitempty"`
	// OpenAPI has the coverage of each document that sequences were checked against.
	OpenAPI []Coverage `json:"openapi,omitempty"`
	// Interrupted says why the suite was cut short. Such a suite is never green.
	Interrupted string `json:"interrupted,omitempty"`
}

// A Shard says which part of a selection a suite ran.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
	// Selection is a digest of the whole selection and its split. Shards that belong together share it.
	Selection string `json:"selection"`
}

// A Fingerprint stands for the files and filters that decide the verdicts of a split.
// Shards that belong together have the same Digest wherever they have the same Of.
type Fingerprint struct {
	Of     string `json:"of"` // such as "sequences"
	Digest string `json:"digest"`
	// Parts has a short mark for each file or filter. Two that differ may have the same one.
	Parts map[string]string `json:"parts,omitempty"`
}

// A Sequence is the outcome of one file, or of one of its cases.
type Sequence struct {
	Name string   `json:"name" mask:"-"`
	Path string   `json:"path" mask:"-"` // relative to the suite's folder, with forward slashes
	File string   `json:"file" mask:"-"` // as it is opened from the working directory
	Tags []string `json:"tags" mask:"-"`
	// Case is set if the file has cases. They share the fields above.
	Case string `json:"case,omitempty" mask:"-"`

	Verdict    Verdict  `json:"verdict" mask:"-"`
	FailedStep int      `json:"failedStep"` // the one-based top-level step, or 0
	Error      string   `json:"error"`      // Failure as text
	Failure    *Failure `json:"failure,omitempty"`
	// Reason says why the sequence was skipped or is quarantined.
	Reason string `json:"reason,omitempty"`
	// Stopped is set on a Skip that was not asked for: the suite stopped before the sequence
	// started. Such a suite is never green, and go test and its events show the sequence as failed.
	Stopped bool `json:"stopped,omitempty"`
	// Flaky is set when an attempt failed and a later one passed. The verdict is
	// then Pass, or Fail if the suite fails on flaky sequences.
	Flaky bool `json:"flaky"`
	// Quarantined sequences keep their true verdict, but neither fail the suite nor count as passed.
	// Quarantine does not cover the verdict Error.
	Quarantined bool `json:"quarantined"`
	// Lenient is set on a pass that the latest rule set would have failed. Warnings say why.
	Lenient bool `json:"lenient,omitempty"`
	// Unloadable is set when the file could not be loaded. The verdict is then Fail.
	Unloadable bool `json:"unloadable,omitempty"`

	StartedAt  time.Time `json:"startedAt,omitzero"`
	DurationMs Millis    `json:"durationMs"`
	WaitingMs  Millis    `json:"waitingMs"` // the part of DurationMs spent waiting for the browser or the app
	OwnMs      Millis    `json:"ownMs"`     // the rest

	// Opening is what came before step 1: signing in, and loading the first page. Its
	// number is 0, and it has a step for each auth sequence, with that sequence's steps.
	Opening *Step `json:"opening,omitempty"`
	// NotReached are the file's steps after the one that failed. They have no status and no times.
	NotReached []Step `json:"notReached,omitempty"`

	Steps          []Step     `json:"steps,omitempty"` // those that started
	Teardown       []Step     `json:"teardown,omitempty"`
	TeardownErrors []string   `json:"teardownErrors"` // each starts with file:line
	Warnings       []string   `json:"warnings,omitempty"`
	Notes          []string   `json:"notes,omitempty"` // such as which browsers were closed
	Artifacts      []Artifact `json:"artifacts,omitempty" mask:"-"`

	// NotReused says which browser contexts, or which port, could not be handed on, and why. A later sequence pays for that.
	NotReused []string `json:"notReused,omitempty"`

	// Attempts are the failed attempts before the one that the fields above describe.
	Attempts []Attempt `json:"attempts,omitempty"`
	// Repeats is set when the sequence was run several times. The fields above
	// then describe its first failure, else its first lenient pass, else its last run.
	Repeats *Repeats `json:"repeats,omitempty"`
	// Assertions counts the checks that scripts made.
	Assertions *Assertions `json:"assertionSummary,omitempty"`
	// OpenAPI is set when its exchanges were checked against an OpenAPI document.
	OpenAPI *Exchanges `json:"openapi,omitempty"`
	// Audit is set when the sequence was audited.
	Audit *Audit `json:"audit,omitempty"`
}

// An Attempt is a failed run that was retried.
type Attempt struct {
	Verdict    Verdict    `json:"verdict" mask:"-"`
	Failure    *Failure   `json:"failure"`
	DurationMs Millis     `json:"durationMs"`
	Artifacts  []Artifact `json:"artifacts,omitempty" mask:"-"`
}

// Repeats gives the failure rate of a repeated sequence.
type Repeats struct {
	Runs   int `json:"runs"`
	Failed int `json:"failed"`
}

// Assertions counts the checks that a sequence's scripts made.
type Assertions struct {
	Passed     int `json:"passed"`
	Failed     int `json:"failed"`
	SoftFailed int `json:"softFailed"`
}

// A Status is how one step ended.
type Status string

// The statuses.
const (
	StepOK      Status = "ok"
	StepFailed  Status = "failed"
	StepIgnored Status = "ignored" // host housekeeping that means nothing in a suite
)

// A Step is the outcome of one step.
type Step struct {
	Number     int      `json:"number"` // from 1, within its own file
	File       string   `json:"file" mask:"-"`
	Line       int      `json:"line"`
	Tool       string   `json:"tool" mask:"-"`
	Action     string   `json:"action,omitempty" mask:"-"`
	Summary    string   `json:"summary"` // such as: click "#pay"
	Status     Status   `json:"status" mask:"-"`
	StartMs    Millis   `json:"startMs"` // since the sequence started
	DurationMs Millis   `json:"durationMs"`
	Output     string   `json:"output,omitempty"` // what the step read, as JSON text, clipped if long
	Notes      []string `json:"notes,omitempty"`
	Picture    string   `json:"picture,omitempty" mask:"-"` // path of the page's image after the step, when tracing
	Steps      []Step   `json:"steps,omitempty"`            // of the sequences that it ran

	Input      string  `json:"input,omitempty"`      // what it typed, picked or uploaded
	Connection string  `json:"connection,omitempty"` // the browser that it used, if the run had several
	Events     []Event `json:"events,omitempty"`     // in time order; those of a nested step are that step's
}

// An ArtifactKind says what an artifact holds.
type ArtifactKind string

// The kinds of artifact.
const (
	Screenshot ArtifactKind = "screenshot" // an image of a connection's page
	Image      ArtifactKind = "image"      // any other image: expected, actual, diff
	DOM        ArtifactKind = "dom"        // HTML, to be shown as text
	Text       ArtifactKind = "text"       // console messages, requests, variables
	Other      ArtifactKind = "file"       // a download, a PDF
)

// An Artifact is a file that a run left as evidence.
type Artifact struct {
	Kind  ArtifactKind `json:"kind"`
	Label string       `json:"label"` // such as "console" or "screenshot of second-user"
	Path  string       `json:"path"`  // as it is opened from the working directory
}

// Millis is a duration in whole milliseconds.
type Millis int64

// MillisOf rounds d to milliseconds.
func MillisOf(d time.Duration) Millis { return Millis(d.Round(time.Millisecond).Milliseconds()) }

// Duration converts m back.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Failed reports whether s turns its suite red.
func (s *Sequence) Failed() bool {
	return s.Verdict == Error || s.Verdict == Fail && !s.Quarantined
}

// Exit codes of a suite.
const (
	ExitPass           = 0
	ExitFail           = 1
	ExitUsage          = 2
	ExitInfrastructure = 3
)

// ExitCode returns the exit code that the verdicts call for.
func (s *Suite) ExitCode() int {
	code := ExitPass
	cutShort := s.Interrupted != ""
	for i := range s.Sequences {
		switch seq := &s.Sequences[i]; {
		case seq.Stopped:
			cutShort = true
		case !seq.Failed():
		case seq.Verdict == Fail:
			return ExitFail
		default:
			code = ExitInfrastructure
		}
	}
	if code == ExitPass && cutShort {
		return ExitFail
	}
	return code
}
