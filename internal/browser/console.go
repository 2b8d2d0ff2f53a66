package browser

import (
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/wording"
)

// A Message is a console call, an uncaught exception, or something that the browser logs itself.
type Message struct {
	Number   int    `json:"id"`   // counts the page's messages, from 1
	Type     string `json:"type"` // log, info, warn, error, debug and so on
	Text     string `json:"text"`
	Uncaught bool   `json:"uncaught,omitempty"`
	URL      string `json:"url,omitempty"`
	Line     int    `json:"line,omitempty"`
	Worker   string `json:"worker,omitempty"` // the id of the worker that logged it

	advice    bool // the browser's own, and not among the page's problems
	rejection cdp.Rejection
	handled   *atomic.Bool // nil unless it is of a rejection
}

// IsRejection reports whether the message is of a promise, which the page may yet handle.
func (m Message) IsRejection() bool { return m.handled != nil }

// Handled reports whether the page has handled the rejection by now.
func (m Message) Handled() bool { return m.handled != nil && m.handled.Load() }

const (
	keptMessages   = 2000
	maxMessageSize = 8 << 10
	// signalPrefix starts the console calls by which the page script talks to us. They are not listed.
	signalPrefix = "\x00seqtest:"
)

// A consoleLog keeps the latest messages. Errors and warnings are also kept
// apart, so that neither a flood of logs nor clearing hides one.
type consoleLog struct {
	count            int
	recent           []Message
	errors, warnings []Message
}

func (p *Page) trackConsole(s *cdp.Session, e *cdp.Event) {
	var m Message
	var at cdp.CallFrame
	switch e.Method {
	case "Runtime.consoleAPICalled":
		var call struct {
			Type               string
			ExecutionContextID int
			Args               []cdp.RemoteObject
			StackTrace         struct{ CallFrames []cdp.CallFrame }
		}
		e.Decode(&call)
		m.Type, m.Text = call.Type, formatConsole(call.Args)
		if signal, ok := strings.CutPrefix(m.Text, signalPrefix); ok {
			name, params, _ := strings.Cut(signal, " ")
			p.notify(s, &cdp.Event{Method: "seqtest." + name, Params: json.RawMessage(params), ContextID: call.ExecutionContextID})
			return
		}
		switch call.Type {
		case "warning":
			m.Type = "warn"
		case "assert":
			m.Type, m.Text = "error", "Assertion failed: "+m.Text
		}
		for _, frame := range call.StackTrace.CallFrames[:min(1, len(call.StackTrace.CallFrames))] {
			at = frame
		}
	case "Runtime.exceptionThrown":
		var thrown struct{ ExceptionDetails cdp.ExceptionDetails }
		e.Decode(&thrown)
		m = Message{Type: "error", Text: "Uncaught " + thrown.ExceptionDetails.String(), Uncaught: true}
		if m.rejection = thrown.ExceptionDetails.Rejection(s); m.rejection != (cdp.Rejection{}) {
			m.handled = new(atomic.Bool)
		}
		at = thrown.ExceptionDetails.CallFrame
	case "Runtime.exceptionRevoked":
		p.state.Update(func() { p.console.withdraw(cdp.Revoked(s, e)) })
		return
	default:
		return
	}
	if m.URL = at.URL; m.URL != "" {
		m.Line = at.LineNumber + 1
	}
	if !s.HasDocument() {
		m.Worker = s.Target.ID
	}
	m.Text = wording.Clip(m.Text, maxMessageSize)
	p.state.Update(func() { p.console.add(m) })
}

func (p *Page) trackLog(e *cdp.Event) {
	entry := cdp.LogEntryOf(e)
	p.state.Update(func() {
		if entry.NetworkRequestID == p.nav.document.loader {
			p.nav.document.status = max(p.nav.document.status, entry.Status())
		}
		if kind := entry.ConsoleType(); kind != "" {
			p.console.add(Message{Type: kind, Text: wording.Clip(entry.Text, maxMessageSize), URL: entry.URL, Line: entry.Line(), advice: !entry.Blocks()})
		}
	})
}

// withdraw forgets a rejection. Only the latest that fits is meant, since each process counts them afresh.
func (l *consoleLog) withdraw(handled cdp.Rejection) {
	for _, m := range slices.Backward(l.errors) {
		if m.rejection == handled {
			m.handled.Store(true)
			l.errors = slices.DeleteFunc(l.errors, Message.Handled)
			l.recent = slices.DeleteFunc(l.recent, Message.Handled)
			return
		}
	}
}

func (l *consoleLog) add(m Message) {
	l.count++
	m.Number = l.count
	l.recent = cdp.KeepLatest(l.recent, m, keptMessages)
	switch {
	case m.advice:
	case m.Type == "error":
		l.errors = cdp.KeepLatest(l.errors, m, keptMessages)
	case m.Type == "warn":
		l.warnings = cdp.KeepLatest(l.warnings, m, keptMessages)
	}
}

// formatConsole joins arguments as a console does, filling in %s and its kin.
func formatConsole(args []cdp.RemoteObject) string {
	var b strings.Builder
	if len(args) > 1 && args[0].Type == "string" {
		format := args[0].String()
		args = args[1:]
		for i := 0; i < len(format); i++ {
			if format[i] != '%' || i+1 == len(format) || len(args) == 0 || !strings.ContainsAny(format[i+1:i+2], "sdifoOc") {
				b.WriteByte(format[i])
				continue
			}
			if i++; format[i] != 'c' {
				b.WriteString(args[0].String())
			}
			args = args[1:]
		}
	}
	for i := range args {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(args[i].String())
	}
	return b.String()
}

// Console returns the latest messages, oldest first.
func (p *Page) Console() []Message { return p.ConsoleAfter(0) }

// ConsoleAfter returns those of them whose number is higher.
func (p *Page) ConsoleAfter(number int) []Message {
	p.state.Lock()
	defer p.state.Unlock()
	first, _ := slices.BinarySearchFunc(p.console.recent, number+1, func(m Message, n int) int { return m.Number - n })
	return slices.Clone(p.console.recent[first:])
}

// ClearConsole empties what [Page.Console] returns.
func (p *Page) ClearConsole() { p.state.Update(func() { p.console.recent = nil }) }

// Problems returns the errors, and if asked the warnings, that were logged after a mark.
// Of what the browser logs itself, only [cdp.LogEntry.Blocks] counts.
func (p *Page) Problems(since Mark, warnings bool) []Message {
	p.state.Lock()
	defer p.state.Unlock()
	all := slices.Clone(p.console.errors)
	if warnings {
		all = append(all, p.console.warnings...)
		slices.SortFunc(all, func(a, b Message) int { return a.Number - b.Number })
	}
	return slices.DeleteFunc(all, func(m Message) bool { return m.Number <= since.messages })
}
