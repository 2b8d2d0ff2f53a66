package browser

import "github.com/seqtest/seqtest/internal/browser/pagejs"

// ScriptError is [pagejs.ScriptError].
type ScriptError = pagejs.ScriptError
