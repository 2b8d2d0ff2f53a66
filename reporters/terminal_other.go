//go:build !windows

package reporters

import "os"

func enableEscapes(*os.File) bool { return true }
