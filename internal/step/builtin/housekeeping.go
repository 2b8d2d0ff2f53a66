package builtin

import "github.com/seqtest/seqtest/internal/step"

// housekeepingSteps are the calls that tended the recording host. One is ignored
// only where skipping it cannot hide a check.
func housekeepingSteps() []step.Def {
	var defs []step.Def
	ignore := func(tool string, actions ...string) {
		for _, action := range actions {
			defs = append(defs, step.Ignore(tool, action, "It only concerned the host that recorded it."))
		}
	}
	refuse := func(tool, reason string, actions ...string) {
		for _, action := range actions {
			defs = append(defs, step.Refuse(tool, action, reason))
		}
	}
	for _, tool := range []string{"getChromeStatus", "resetChromeLauncher", "setDebugLogging", "getDebugLoggingStatus", "dashboard"} {
		ignore(tool, "")
	}
	ignore("server", "list", "logs", "clearLogs", "listMonitored", "unmonitorPort", "setAutoRun", "acknowledgePort",
		"acknowledgeStartup", "extendStartup", "cancelPendingRestart")
	refuse("server", "seqtest keeps no list of servers or ports to watch; use webServer in seqtest.json", "remove", "monitorPort")
	ignore("config", "status", "show", "listTools", "listProfiles", "backup")
	refuse("config", "a sequence may not change the runner's configuration or profiles",
		"useLocal", "useGlobal", "reset", "cloneFromGlobal", "reload", "restart", "resetProfile")
	ignore("replay", "history", "list", "get", "listSaved", "status", "load")
	refuse("replay", `of the actions that build or control runs, a sequence may hold only "run"`, step.OtherActions)
	ignore("issues", "list")
	refuse("issues", "a sequence may not change issues", step.OtherActions)
	ignore("message", "sessions")
	refuse("message", "there is no other session to exchange messages with", "send", "read", "reply")
	refuse("loadSourceMaps", "breakpoints are set on scripts as they are served, so later steps would name the wrong lines", "")
	return defs
}
