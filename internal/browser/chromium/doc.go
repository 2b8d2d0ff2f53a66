// Package chromium finds, starts and ends browser processes, and keeps their
// folders. It never downloads a browser, and knows nothing of pages.
//
// No browser that it starts outlives our process. A temporary folder that a
// killed run left is removed by [Sweep], and a profile is open in one browser at
// a time, across processes.
package chromium
