// Package capture takes pictures of a page, prints it, and gathers the evidence
// of a failure.
//
// Evidence is taken as far as it can be from a page that is paused, hung or
// crashed, and says what is missing. Nothing here is masked.
package capture
