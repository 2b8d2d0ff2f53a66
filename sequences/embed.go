// Package sequences is the suite for the demo app, which "seqtest demo" runs.
package sequences

import "embed"

// FS holds every sequence, helpers included.
//
//go:embed */*.json*
var FS embed.FS
