// Package browser drives Chromium over the DevTools protocol. It is the only
// importer of rod, whose client and types it uses.
//
// A [Pool] owns processes, an [Instance] is one cookie jar with its storage, and
// a [Page] is a tab. Nothing here sleeps or outlasts its context: input waits
// until its element can take it, and then for the work that it started. Input
// that was sent is never sent again. No process outlives ours.
package browser
