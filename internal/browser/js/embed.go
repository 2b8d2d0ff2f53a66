// Package js holds whole scripts as they are written. Package pagejs assembles
// and names them, and has the modules in which new code for the page script goes.
package js

import "embed"

// Files holds each script under its file name.
//
//go:embed *.js
var Files embed.FS
