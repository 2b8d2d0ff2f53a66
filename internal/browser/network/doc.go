// Package network watches and steers a page's traffic: the logs of requests and
// WebSockets, interception, throttling, and waits for a response or for quiet.
//
// Each of these is a [browser.Feature], so the protocol's Network and Fetch domains
// stay off in a page until something here needs them. A feature covers the page's
// frames and workers too, and interception also its popups.
package network
