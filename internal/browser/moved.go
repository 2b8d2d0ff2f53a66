package browser

import (
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// ScriptError is [pagejs.ScriptError].
type ScriptError = pagejs.ScriptError

// These are package chromium's.
var (
	Find          = chromium.Find
	HasDisplay    = chromium.HasDisplay
	Reserved      = chromium.Reserved
	StartsProgram = chromium.StartsProgram
)
