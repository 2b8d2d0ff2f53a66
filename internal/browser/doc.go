// Package browser drives tabs. A [Pool] owns processes, an [Instance] is one cookie
// jar with its storage, and a [Page] is a tab: it navigates, finds and reads
// elements, takes input, and settles.
//
// Input waits until its element can take it, and then for the work that it started.
// Input that was sent is never sent again. No fixed delay stands in for readiness.
// Timers bound waits, space out polls and retries, and pace input that is meant to
// take time: a drag, a swipe, or typing with a delay. Only cleaning up, such as
// letting go of a button, outlasts its context, and that has a limit of its own.
//
// Packages cdp, chromium and pagejs are below this one. The other subpackages are
// above it, and attach to a page as [Feature] describes. No package outside this
// tree imports rod.
package browser
