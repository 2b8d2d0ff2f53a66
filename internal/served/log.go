package served

import (
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/secret"
)

// A Log prints what a served app logs, with secrets masked. It holds
// everything back until [Log.Start], since Setup has yet to say what is secret.
type Log struct {
	Secrets *secret.Masker
	out     io.Writer

	mu      sync.Mutex
	started bool
	held    strings.Builder
}

// NewLog returns one that prints to out.
func NewLog(out io.Writer) *Log { return &Log{Secrets: secret.New(), out: out} }

// Write takes whole lines.
func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.started {
		return l.held.Write(p)
	}
	_, err := io.WriteString(l.out, l.Secrets.Mask(string(p)))
	return len(p), err
}

// Start prints what was held back.
func (l *Log) Start() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = io.WriteString(l.out, l.Secrets.Mask(l.held.String())) // there is nowhere else to say it
	l.held.Reset()
	l.started = true
}

// Watch returns a handler that makes secrets of the credentials in requests, and logs
// the panics of next, for which no sequence is there to fail.
func (l *Log) Watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, values := range r.Header {
			l.Secrets.AddHeader(name, strings.Join(values, "\n"))
		}
		who := "the handler of " + r.Method + " " + r.URL.Path
		defer func() {
			p := recover()
			if p == nil {
				return
			}
			if p != http.ErrAbortHandler { //nolint:errorlint // package http compares it so
				l.printFault(fault.Panic(who, p))
			}
			panic(http.ErrAbortHandler)
		}()
		next.ServeHTTP(w, r)
	})
}

func (l *Log) printFault(err *fault.Error) {
	lines := []string{err.Error()}
	for _, detail := range err.Details {
		lines = append(lines, detail.Text)
	}
	_, _ = l.Write([]byte(strings.Join(lines, "\n") + "\n")) // there is nowhere else to say it
}
