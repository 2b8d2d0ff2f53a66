package batch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

const (
	maxReadBytes   = 2000
	maxOutputBytes = 12000
	maxErrorBytes  = 500
	maxDialogs     = 100
	maxDialogBytes = 200
)

// A Receipt says how far a batch came.
type Receipt struct {
	Status         string       `json:"status"` // completed or failed
	CompletedSteps int          `json:"completedSteps"`
	Results        []Result     `json:"results"`
	Checkpoints    []Checkpoint `json:"checkpoints"`
	Dialogs        []Dialog     `json:"dialogs,omitempty"`
	MoreDialogs    int          `json:"moreDialogs,omitempty"` // were answered after those
	DurationMs     int64        `json:"durationMs"`
	*Failure                    // nil if it completed
}

// A Failure is why a batch stopped.
type Failure struct {
	FailedStep int    `json:"failedStep"` // from 1; 0 is the preflight
	Error      string `json:"error"`
	// OutcomeUnknown says that the step had begun to send input, and so may have taken effect.
	OutcomeUnknown bool `json:"outcomeUnknown"`
}

// A Result is what a read step found.
type Result struct {
	Step      int         `json:"step"`
	Name      string      `json:"name,omitempty"`
	Value     jsonv.Value `json:"value"`
	Truncated bool        `json:"truncated"`
}

// A Checkpoint is a named step that was reached.
type Checkpoint struct {
	Step int    `json:"step"`
	Name string `json:"name"`
}

// A Dialog is an alert, confirm, prompt or beforeunload that the batch answered.
type Dialog struct {
	Step    int    `json:"step"` // the one under way; 0 is the preflight
	Type    string `json:"type"`
	Message string `json:"message"`
	Answer  string `json:"answer"`
}

// JSON returns the receipt as compact JSON, in the form that its limits are measured in.
func (r Receipt) JSON() string { return compact(r) }

func compact(v any) string {
	value, _ := jsonv.Of(v) // a receipt holds nothing that JSON cannot
	return value.String()
}

// gather replaces the results and checkpoints, unless they are too large.
func (r *Receipt) gather(results []Result, checkpoints []Checkpoint) error {
	if size := len(compact(results)) + len(compact(checkpoints)); size > maxOutputBytes {
		return fmt.Errorf("results and checkpoints would take %d bytes, and the limit is %d; read less in one batch", size, maxOutputBytes)
	}
	r.Results, r.Checkpoints = results, checkpoints
	return nil
}

func (r *run) fail(number int, err error, sent bool) {
	text := err.Error()
	if f, ok := errors.AsType[*fault.Error](err); ok {
		for _, detail := range f.Details {
			if detail.Label != "hint" { // hints are about sequences
				text += "; " + detail.Label + ": " + detail.Text
			}
		}
	}
	r.receipt.Status = "failed"
	r.receipt.Failure = &Failure{number, validHead(r.secrets.Mask(text), maxErrorBytes), sent}
}

// validHead is the head of text as JSON will carry it, so that the limit holds there too.
func validHead(text string, limit int) string {
	return wording.Head(strings.ToValidUTF8(text, "\uFFFD"), limit)
}
