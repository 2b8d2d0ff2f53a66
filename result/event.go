package result

// An EventKind says where an event comes from.
type EventKind string

// The kinds of event.
const (
	EventRequest   EventKind = "request"   // of a page or of a step
	EventLog       EventKind = "log"       // a record of the app's logger
	EventConsole   EventKind = "console"   // a page's console line
	EventException EventKind = "exception" // one that a page did not catch
)

// An Event is something that the app or a page did during a step.
type Event struct {
	AtMs Millis    `json:"atMs"` // since the sequence started
	Kind EventKind `json:"kind" mask:"-"`
	// Level is "debug", "info", "warning" or "error". A request that failed, or got status 400 or more, is an error.
	Level string `json:"level" mask:"-"`
	// Text is the line to show, such as: POST /api/posts -> 500
	Text string `json:"text"`
	// More is the start of an error's body, or a stack. It may span lines.
	More       string `json:"more,omitempty"`
	Source     string `json:"source,omitempty"`     // file:line of the code that logged or threw
	DurationMs Millis `json:"durationMs,omitempty"` // of a request
}
