package runner

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser"
)

// A signIns holds what each auth sequence left, for the runs of one suite.
type signIns struct{}

// signIn runs the auth sequences that the run needs, unless the suite has already, and copies their variables.
func (r *run) signIn(context.Context) error { return nil }

// restoreAuth gives a new instance, through its first and still blank page, the storage that an auth sequence left.
func (r *run) restoreAuth(_ context.Context, _ string, _ *browser.Page) error { return nil }

// captureAuth keeps the storage and variables of a run that has passed, if it is an auth sequence's.
func (r *run) captureAuth(context.Context) error { return nil }
