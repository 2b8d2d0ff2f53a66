// Package js holds script files as they are written. Package pagejs assembles
// and names them, and is where a new script goes.
package js

import "embed"

// Files holds each script under its file name.
//
//go:embed *.js
var Files embed.FS
