//go:build !linux

package proc

// AsBatch only calls start: Linux alone has a policy for batch work.
func AsBatch(start func()) { start() }
