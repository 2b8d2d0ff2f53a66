package runs

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// A Parity makes a session's runs go as they will in CI, and says where one cannot.
type Parity struct {
	CI        config.Config // the settings as the command line has them
	Engine    *runner.Engine
	Session   *runner.Session
	App       *app.Background          // nil if there is no webServer
	Passwords func() map[string]string // those typed in the session, by variable
	EnvNames  func() []string          // those that the files name
}

const notCIPrefix = "this is not CI's verdict: "

// NotCI returns the warning that a run's verdict may not be CI's, for a reason.
func NotCI(format string, args ...any) fault.Warning {
	return fault.Warning{Code: "NOT_CI_VERDICT", Message: notCIPrefix + fmt.Sprintf(format, args...)}
}

// NotCIForEach is [NotCI] for several reasons.
func NotCIForEach(reasons []string) (warnings []fault.Warning) {
	for _, reason := range reasons {
		warnings = append(warnings, NotCI("%s", reason))
	}
	return warnings
}

// WarningsOf gives an outcome's warnings their codes.
func WarningsOf(outcome *result.Sequence) (warnings []fault.Warning) {
	for _, message := range outcome.Warnings {
		if reason, ok := strings.CutPrefix(message, notCIPrefix); ok {
			warnings = append(warnings, NotCI("%s", reason))
		} else {
			warnings = append(warnings, fault.Warning{Code: "SEQUENCE_WARNING", Message: message})
		}
	}
	return warnings
}

// Prepare gives a run a clean context, the app and the session's passwords.
func (p *Parity) Prepare(o *runner.RunOptions) *Env {
	env := &Env{given: o.Variables, typed: p.Passwords(), supplied: map[string]bool{}, shadowed: map[string]bool{}}
	secrets := p.Session.Secrets().Root() // the engine's, since each run of a suite has a session of its own
	for _, name := range p.EnvNames() {
		secrets.AddUnused(env.given[name])
		secrets.AddUnused(env.typed[name])
	}
	o.Isolated = true
	o.Getenv = env.get
	if p.UsesApp(*o) {
		o.App = p.App
	}
	return env
}

// UsesApp reports whether there is a webServer, and the call has not sent the run elsewhere.
func (p *Parity) UsesApp(o runner.RunOptions) bool {
	if p.App == nil {
		return false
	}
	origin := browser.WebOrigin(o.BaseURL)
	return origin == "" || origin == browser.WebOrigin(p.CI.WebServer.URL) || origin == browser.WebOrigin(p.CI.BaseURL)
}

// OfCall warns of what a call gave, or the settings say, that sets its runs apart from CI's.
func (p *Parity) OfCall(o runner.RunOptions) (warnings []fault.Warning) {
	for _, name := range append([]string{o.Connection}, slices.Sorted(maps.Values(o.Connections))...) {
		if _, err := p.Session.Page(name); name != "" && err == nil {
			warnings = append(warnings, NotCI("it runs on the live connection %q, with its page and cookies; name none for a clean context", name))
		}
	}
	warnings = append(warnings, callGave(map[string]bool{
		"startUrl":        o.StartURL != "",
		"startFrom":       o.StartFrom > 1,
		"stepTimeout":     o.StepTimeout != 0 && o.StepTimeout != p.CI.StepTimeout,
		"totalTimeout":    o.TotalTimeout != 0 && o.TotalTimeout != p.CI.TotalTimeout,
		"teardownTimeout": o.TeardownTimeout != 0 && o.TeardownTimeout != p.CI.TeardownTimeout,
		"strict":          o.Strict != "" && o.Strict != p.CI.Strict,
		"requireSockets":  o.RequireSockets && !p.CI.RequireSockets,
	})...)
	if p.CI.Isolation == "none" {
		warnings = append(warnings, NotCI(`with the isolation "none", CI runs every sequence in one tab`))
	}
	return warnings
}

// OfValues warns of the values that a call gave and the settings do not. Of its
// variables, presets are those that name no {{env:}} token; [Env] tells of the rest.
func (p *Parity) OfValues(o runner.RunOptions, presets map[string]string) []fault.Warning {
	return callGave(map[string]bool{
		"args": slices.ContainsFunc(o.Args.Members(), func(m jsonv.Member) bool {
			text, set := p.CI.Args[m.Key]
			return !set || text != m.Value.Text()
		}),
		"baseUrl": o.BaseURL != "" && o.BaseURL != p.CI.BaseURL,
		"variables": !maps.Equal(config.Overlay(p.CI.Vars, presets), p.CI.Vars) ||
			o.Variables != nil && p.CI.RequireVars && p.CI.Vars == nil,
	})
}

// callGave warns of the parameters that are marked as differing.
func callGave(differs map[string]bool) []fault.Warning {
	maps.DeleteFunc(differs, func(_ string, does bool) bool { return !does })
	if len(differs) == 0 {
		return nil
	}
	return []fault.Warning{NotCI("the call gave %s, which CI does not have", strings.Join(slices.Sorted(maps.Keys(differs)), ", "))}
}

// OfProgram warns of what a sequence takes from this server that CI would not give it.
func (p *Parity) OfProgram(program *plan.Program) (warnings []fault.Warning) {
	if program.Sequence.Rules == 0 && p.CI.Rules != rules.First && p.CI.Source("rules") == config.FromFlag {
		warnings = append(warnings, NotCI(`a file that names no rule set follows this server's --rules; give it "rules": %d`, p.CI.Rules))
	}
	managesServers := slices.ContainsFunc(program.AllSteps, func(s *plan.Step) bool { return s.Tool == "server" })
	if managesServers && len(p.Engine.Servers().List()) > 0 {
		warnings = append(warnings, NotCI("its server steps find the servers that this session has started"))
	}
	return warnings
}

// ofAlone warns of what a suite would do with a sequence that a run of it alone does not.
func ofAlone(seq *suite.Sequence) (warnings []fault.Warning) {
	if seq.Skip != "" {
		warnings = append(warnings, NotCI("CI skips the sequence: %s", seq.Skip))
	} else if seq.Quarantine != "" {
		warnings = append(warnings, NotCI("the sequence is in quarantine, so its failure does not fail CI: %s", seq.Quarantine))
	}
	return warnings
}

// OfOutcome warns if CI would go on from this outcome to more attempts.
func (p *Parity) OfOutcome(outcome *result.Sequence) []fault.Warning {
	switch {
	case outcome.Failed() && !outcome.Unloadable && p.CI.Retries > 0 && !p.CI.FailOnFlaky:
		return []fault.Warning{NotCI("it ran once, and CI has retries: %d", p.CI.Retries)}
	case outcome.Verdict == result.Pass && p.CI.Count > 1:
		return []fault.Warning{NotCI("it ran once, and CI has count: %d", p.CI.Count)}
	}
	return nil
}

// An Env gives the runs of one call their {{env:}} values: the call's variables,
// else the process's environment, else the passwords typed in the session.
type Env struct {
	given, typed map[string]string

	mu       sync.Mutex
	supplied map[string]bool // read, and not from the environment
	shadowed map[string]bool // read from the environment, though another value was typed
}

func (e *Env) get(name string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	set, typed := os.Getenv(name), e.typed[name]
	switch given := e.given[name]; {
	case given != "":
		e.supplied[name] = true
		return given
	case set == "" && typed != "":
		e.supplied[name] = true
		return typed
	case typed != "" && typed != set:
		e.shadowed[name] = true
	}
	return set
}

// Warnings names the variables that CI must set for the runs to go as they did.
func (e *Env) Warnings() (warnings []fault.Warning) {
	e.mu.Lock()
	defer e.mu.Unlock()
	names := func(set map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(set)), ", ") }
	if len(e.supplied) > 0 {
		warnings = append(warnings, fault.Warning{Code: "CI_NEEDS_ENV", Message: "CI must set " + names(e.supplied) + ", which this session supplied"})
	}
	if len(e.shadowed) > 0 {
		message := "the environment's " + names(e.shadowed) + ` was used, and not the password typed here; "variables" overrides it`
		warnings = append(warnings, fault.Warning{Code: "ENV_OVERRIDES_PASSWORD", Message: message})
	}
	return warnings
}
