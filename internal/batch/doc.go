// Package batch runs a short list of strict steps on a page that is already
// open, and returns one receipt of bounded size. It sends no input unless every
// selector can be read, stops at the first failure or navigation, and never
// opens, reloads or closes anything.
package batch

// Advice is what the command's help and the tool's description tell their reader.
const Advice = `"completed" means that the steps ran, not that the server saved anything: end with a wait or read that shows it. ` +
	`After a failure or a navigation, inspect the page and send a smaller batch; nothing is rolled back. ` +
	`Do not use the page by hand while a batch runs. Split larger jobs into several batches.`
