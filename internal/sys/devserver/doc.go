// Package devserver runs the app under test: named servers through a [Manager],
// and a suite's webServer through [Ensure].
//
// A command runs through the shell in a process group of its own. The group
// ends when the command does, when it is stopped, or when this process dies.
// No other process is ever signalled.
package devserver
