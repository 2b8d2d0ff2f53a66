//go:build unix && !linux

package proc

// onlyZombies is false here: these systems reap orphans promptly.
func onlyZombies(int) bool { return false }
