package runner

import "context"

// collectEvidence saves what a failed run's pages hold.
func (r *run) collectEvidence(context.Context) {}

// trace takes a picture of the step's page, if tracing is on.
func (h *host) trace(context.Context) {}

// addNearMisses lists the elements that a selector which matched nothing may have meant.
func (h *host) addNearMisses(_ context.Context, err error) error { return err }
