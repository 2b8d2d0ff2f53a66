// Package cdp is the connection to a browser or a Node process, over the Chrome
// DevTools Protocol: the wire, a [Session] for each target, and JavaScript values.
// It knows nothing of pages.
//
// Requests reach the browser in the order in which they were started. Each event
// is handled before the next message is read, so a reply is never seen ahead of
// the events that preceded it, and a handler must not wait for the browser. When
// a session ends, its calls fail with the reason.
package cdp
