package builtin

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// confinedActions lists, by tool, the steps that are [step.Confined]. One that is not here keeps go test from caching a pass.
var confinedActions = map[string][]string{
	"navigate": {"goto", "reload", "back", "forward", "info"},
	"input": {
		"click", "type", "fill", "press", "hover", "focus", "focusNext", "focusPrevious", "mousemove",
		"select", "check", "upload", "drag", "scroll", "tap", "swipe", "pinch",
	},
	"inspect": {"evaluateExpression", "listTargets"},
	"storage": {
		"getCookies", "setCookie", "getLocalStorage", "setLocalStorage", "removeLocalStorage",
		"getSessionStorage", "setSessionStorage", "removeSessionStorage",
		"idbListDatabases", "idbListStores", "idbGet", "idbGetAll", "idbPut", "idbDelete", "clear",
	},
	"dom":        {"read", "querySelector", "getProperties", "hitTest", "snapshot"},
	"content":    {"extractText", "findInteractive"},
	"screenshot": {"viewport", "fullPage", "element", "pdf", "compare"},
	"console":    {"list", "recent", "search", "clear"},
	"network":    {"list", "search", "sockets", "setConditions", "route"},
	"clock":      {"set", "advance", "pause", "resume"},
	"clipboard":  {"read", "write"},
	"webauthn":   {"add"},
	"tab":        {"create", "rename", "switch", "close", "list"},
	"replay":     {"run"},
}

// confinedTools is the same for the tools that have no actions.
var confinedTools = []string{
	"wait", "assert", "request", "detectModals", "dismissModal",
	"launchChrome", "killChrome", "switchConnection", "listConnections", "disconnectDebugger",
	"conditional", "forEach", "retry", "include",
}

// withConfinement adds the trait to a step that is listed, or that does nothing.
func withConfinement(d step.Def) step.Def {
	listed := slices.Contains(confinedActions[d.Tool], d.Action) || d.Action == "" && slices.Contains(confinedTools, d.Tool)
	if !listed && d.Class != step.NoOp {
		return d
	}
	leaves := step.Given("baseUrl", "chromeArgs")
	return d.WithIf(step.Confined, func(params jsonv.Value) bool { return !leaves(params) })
}
