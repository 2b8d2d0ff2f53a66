// Package capture takes pictures of a page, prints it, and gathers the evidence
// of a failure.
//
// Evidence is taken as far as it can be from a page that is paused, hung or
// crashed, and says what is missing. Text is not masked here. A picture is taken
// together with the places of the page's text, so that secrets can be painted over
// in the image, those that are learnt later included. The page never sees that.
package capture
