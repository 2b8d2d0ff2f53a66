// Package redact readies the parts of a result to be shown: it masks their secrets, and only then
// clips what is long, since half a secret would not be recognised.
package redact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

const (
	maxSummary = 160
	maxMessage = 600
	maxInput   = 200
	maxDetail  = 2000
	// maxOutput is how many bytes of a step's output a result keeps.
	maxOutput = 2000
	// maxOutline is that for an outline of a page, which is there to be read.
	maxOutline = 20_000
)

// Text masks text, and clips it to a limit.
func Text(secrets *secret.Masker, text string, limit int) string {
	return abridge(secrets.Mask(text), limit)
}

func abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s (%d bytes)", wording.Clip(text, limit), len(text))
}

func oneLine(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return wording.OneLine(text)
}

// Failure masks and clips a failure in place, and returns it.
func Failure(secrets *secret.Masker, failure *result.Failure) *result.Failure {
	secrets.Scrub(failure)
	failure.Step = abridge(oneLine(failure.Step), maxSummary)
	failure.Message = abridge(failure.Message, maxMessage)
	for i := range failure.Details {
		failure.Details[i].Text = abridge(failure.Details[i].Text, maxDetail)
	}
	return failure
}

// Steps returns a copy of the steps, masked and clipped.
func Steps(secrets *secret.Masker, steps []result.Step) []result.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		s := &steps[i]
		s.Summary = abridge(oneLine(secrets.Mask(s.Summary)), maxSummary)
		s.Input = Text(secrets, s.Input, maxInput)
		s.Output = Text(secrets, s.Output, outputLimit(s.Output))
		s.Notes = Texts(secrets, s.Notes)
		s.Steps = Steps(secrets, s.Steps)
	}
	return steps
}

// OutlineKey starts the last member of an output that has an outline of a page.
const OutlineKey = `"outline":"`

func outputLimit(output string) int {
	if strings.Contains(output, OutlineKey) {
		return maxOutline
	}
	return maxOutput
}

// EarlyOutput cuts a step's output as the step ends, to keep memory flat.
// It leaves a margin, so that [Steps] can mask the whole of a secret that is learnt later.
func EarlyOutput(secrets *secret.Masker, output string) string {
	return Text(secrets, output, outputLimit(output)+3*maxOutput)
}

// Texts returns a copy of notes or warnings, masked and clipped.
func Texts(secrets *secret.Masker, texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = Text(secrets, text, maxDetail)
	}
	return texts
}
