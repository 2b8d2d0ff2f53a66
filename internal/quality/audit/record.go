package audit

import (
	"slices"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/result"
)

// A recording is what a plain run did that could be sabotaged.
type recording struct {
	inputFile string // of the first input step, if there was one
	inputLine int
	writes    []*exchange
}

// An exchange is a write and, once it has come whole, the app's answer.
type exchange struct {
	tamper.Write
	answer atomic.Pointer[network.Response]
}

// record runs the sequence as it is.
func record(run runFunc) (*recording, *result.Sequence) {
	rec := &recording{}
	outcome := run(&tamper.Tamper{
		Input: func(file string, line int) bool {
			if rec.inputFile == "" {
				rec.inputFile, rec.inputLine = file, line
			}
			return false
		},
		Write: func(w tamper.Write) *network.Ruling {
			e := &exchange{Write: w}
			rec.writes = append(rec.writes, e)
			return &network.Ruling{Observe: func(answer network.Response) { e.answer.Store(&answer) }}
		},
	})
	return rec, outcome
}

// find returns the recording's part in the write that another run made, or nil.
func (r *recording) find(w *tamper.Write) *exchange {
	if i := slices.IndexFunc(r.writes, func(e *exchange) bool { return e.is(w) }); i >= 0 {
		return r.writes[i]
	}
	return nil
}

// is does not compare the paths' text, which holds ids.
func (e *exchange) is(w *tamper.Write) bool {
	return e.Key == w.Key && e.Method == w.Method && len(segments(e.URL)) == len(segments(w.URL))
}
