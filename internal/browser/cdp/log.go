package cdp

import (
	"regexp"
	"strconv"
	"strings"
)

// A LogEntry is something that the browser logs itself, and not for a script.
type LogEntry struct {
	Source, Level, Text, URL string
	LineNumber               *int
	// NetworkRequestID is set for a load that failed. A document's is the id of its loader.
	NetworkRequestID string
}

// LogEntryOf decodes the event Log.entryAdded.
func LogEntryOf(e *Event) LogEntry {
	var added struct{ Entry LogEntry }
	e.Decode(&added)
	return added.Entry
}

// The protocol gives the status only within the text, which is never translated.
var loggedStatus = regexp.MustCompile(`(?:responded with a status of|net::ERR_\w+) ([45]\d\d)\b`)

// Status returns the 4xx or 5xx status that the entry reports, or 0.
func (l LogEntry) Status() int {
	found := loggedStatus.FindStringSubmatch(l.Text)
	if found == nil || l.Source != "network" || l.NetworkRequestID == "" {
		return 0
	}
	status, _ := strconv.Atoi(found[1]) // it is three digits
	return status
}

var refusedHandshake = regexp.MustCompile(`^WebSocket connection to 'ws(.+)' failed: .*Unexpected response code: (\d{3})`)

// Handshake returns the HTTP URL and status of the WebSocket handshake that the entry reports as refused, or else 0.
func (l LogEntry) Handshake() (url string, status int) {
	found := refusedHandshake.FindStringSubmatch(l.Text)
	if found == nil {
		return "", 0
	}
	status, _ = strconv.Atoi(found[2]) // it is three digits
	return "http" + found[1], status
}

// Line returns the entry's line, counted from 1, or 0.
func (l LogEntry) Line() int {
	if l.LineNumber == nil {
		return 0
	}
	return *l.LineNumber + 1
}

var (
	blocked = regexp.MustCompile(`violates the following Content Security Policy|^Refused to (execute|apply|evaluate|compile|load|create)|` +
		`^Failed to load module script|'integrity' attribute.*blocked|^Subresource Integrity.*blocked|requires 'Trusted|` +
		`^Access to (script|CSS stylesheet) at|^Mixed Content.*insecure (script|stylesheet)`)
	onlyReported = regexp.MustCompile(`^\[Report Only\]|policy is report-only`)
)

// Blocks reports whether the entry says that the Content Security Policy was enforced, or that code or styles
// were refused. The rest of what the browser logs is advice, or something that the page may have handled.
func (l LogEntry) Blocks() bool {
	return l.Level == "error" && blocked.MatchString(l.Text) && !onlyReported.MatchString(l.Text)
}

// ConsoleType returns the entry's type among console messages, or "" if it is not one of them.
func (l LogEntry) ConsoleType() string {
	switch {
	case l.Source == "network": // a page may well handle a failed request
	case l.Source == "worker": // the worker's own session reports it
	case strings.HasPrefix(l.Text, "Blocked script execution in"): // the page script causes this in a sandboxed frame
	case strings.Contains(l.Text, "/favicon"): // only full Chromium loads a tab's icon, and at a time of its own choosing
	case l.Level == "warning":
		return "warn"
	case l.Level == "error" || l.Level == "info":
		return l.Level
	}
	return ""
}

// A Rejection names the report of a promise that was rejected with no handler.
type Rejection struct {
	session *Session
	id      int
}

// Rejection returns the zero value unless what was thrown in s is a rejection.
func (d *ExceptionDetails) Rejection(s *Session) Rejection {
	if !strings.HasPrefix(d.Text, "Uncaught (in promise)") {
		return Rejection{}
	}
	return Rejection{s, d.ExceptionID}
}

// Revoked decodes the event Runtime.exceptionRevoked, which says that a rejection has got a handler after all.
func Revoked(s *Session, e *Event) Rejection {
	var revoked struct{ ExceptionID int }
	e.Decode(&revoked)
	return Rejection{s, revoked.ExceptionID}
}
