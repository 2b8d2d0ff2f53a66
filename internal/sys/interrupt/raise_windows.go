package interrupt

import (
	"os"

	"golang.org/x/sys/windows"
)

// Raise exits with the status that a console's signal gives. Windows cannot send one to a single process.
func Raise(os.Signal) {
	status := windows.STATUS_CONTROL_C_EXIT
	os.Exit(int(status))
}
