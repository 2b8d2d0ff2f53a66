package fault

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/result"
)

// Failure renders err, with no position yet. callers are the steps that led there, innermost first.
func Failure(err error, callers []string) *result.Failure {
	cause := From(err)
	message, more, _ := strings.Cut(cause.Error(), "\n")
	cause = cause.With("more", more)
	for _, caller := range callers {
		cause = cause.With("in", caller)
	}
	SortHintsLast(cause.Details)
	return &result.Failure{Message: message, Details: cause.Details, Class: cause.Class, OutcomeUnknown: cause.OutcomeUnknown, Code: cause.Code}
}

// SortHintsLast keeps the order of the rest.
func SortHintsLast(details []result.Detail) {
	slices.SortStableFunc(details, func(a, b result.Detail) int { return isHint(a) - isHint(b) })
}

func isHint(d result.Detail) int {
	if d.Label == "hint" {
		return 1
	}
	return 0
}
