// Package debug is the JavaScript debugger of a page or a Node process:
// breakpoints, logpoints, stepping, sources and the variables of a pause.
//
// It is off until [Enable] is called. It never leaves a page stopped in seqtest's
// own scripts, and it marks the page as paused, so that whatever needs the page to
// run ends with [browser.ErrPaused] and does not hang.
package debug
