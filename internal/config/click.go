package config

import "github.com/seqtest/seqtest/internal/lang/jsregex"

// ClickValidation says what makes a click that was sent fail. A fail mode is "error" or "warn".
type ClickValidation struct {
	Enabled                bool              `json:"enabled" default:"true" doc:"Validate clicks at all."`
	ValidateNavigation     bool              `json:"validateNavigation" default:"true" doc:"Fail a click that leads to a browser error page."`
	FailOnConsoleErrors    bool              `json:"failOnConsoleErrors" default:"true" doc:"Look for new console errors and uncaught exceptions."`
	ConsoleErrorsFailMode  string            `json:"consoleErrorsFailMode" enum:"error,warn" doc:"What such an error does. Unless this or failOnConsoleErrors is set, it fails under rule set 1 and warns under rule set 2."`
	RequireDOMChanges      bool              `json:"requireDomChanges" doc:"A click must change the DOM."`
	DOMChangesFailMode     string            `json:"domChangesFailMode" default:"warn" enum:"error,warn" doc:"What an unchanged DOM does."`
	ValidateNetworkPayload bool              `json:"validateNetworkPayload" doc:"No POST that a click starts may get a 4xx status."`
	NetworkFailMode        string            `json:"networkFailMode" default:"warn" enum:"error,warn" doc:"What such a status does."`
	Ignore                 []jsregex.Pattern `json:"ignore" doc:"Regexes that excuse a console error."`
	PostClickDelayMs       float64           `json:"postClickDelayMs" doc:"Ignored: a click waits for the work that it started."`
}
