// Package reporters renders results: as text in the manner of go test, as
// test2json events, JUnit XML, JSON, GitHub annotations and an HTML page.
//
// Results arrive with their secrets masked. Whatever else the app put in them
// stays text here: it cannot drive a terminal, pose as a test result or a CI
// command, or break out of markup.
package reporters
