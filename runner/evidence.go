package runner

import "context"

// collectEvidence saves what a failed run's pages hold.
func (r *run) collectEvidence(context.Context) {}
