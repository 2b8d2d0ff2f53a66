package scenario

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/scenario/recorded"
	"github.com/seqtest/seqtest/internal/scenario/sandbox"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/wording"
)

const compileTimeout = 30 * time.Second

// An Offer is what an agent asks to have cached.
type Offer struct {
	Script         string      `json:"script" doc:"An async function body."`
	FromCalls      jsonv.Value `json:"fromCalls" type:"boolean,array" doc:"Or make it from this pause's calls: true, or indices."`
	Reason         string      `json:"reason" doc:"Why a script whose assertion failed is replaced."`
	ResolvedCommit string      `json:"resolvedCommit" doc:"Default HEAD."`
	CoveredPaths   []string    `json:"coveredPaths" doc:"Globs, from the repository root, of the sources that it depends on."`
	Irreversible   bool        `json:"irreversible" doc:"It must never run twice."`
}

// A Done is what the agent did in a pause.
type Done struct {
	Calls      []recorded.Call
	Output     jsonv.Value       // what it reports
	Connection string            // the run's
	Secrets    map[string]string // those in its calls, by the variables that stand for them
	// MadeIDs returns the ids in a text that the app gave out in answer to its calls.
	MadeIDs func(text string) []string
	// Read makes a call that changes nothing, as the agent would.
	Read func(ctx context.Context, tool string, input jsonv.Value) recorded.Result
}

// A Receipt says what became of an offer. Its secrets are masked.
type Receipt struct {
	Step        string         `json:"step"`
	Script      string         `json:"script,omitempty"` // if it was made from calls
	Env         []string       `json:"env,omitempty"`    // the variables that a replay needs
	Trial       recorded.Trial `json:"trial"`
	Replacement *Replacement   `json:"replacement,omitempty"`
}

// A Kept is the outcome of [Pending.Keep].
type Kept struct {
	Answer   Answer
	Receipt  *Receipt // nil if nothing was saved
	Warnings []fault.Warning
}

func (k *Kept) warn(code, format string, args ...any) {
	k.Warnings = append(k.Warnings, fault.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// Keep tries an offer and caches it. If it is refused the cache stays as
// it was. offer may be nil. The run must still be paused.
func (p *Pending) Keep(ctx context.Context, offer *Offer, done Done) (Kept, error) {
	a := p.action
	kept := Kept{Answer: Answer{Output: done.Output}}
	switch {
	case offer == nil:
		kept.warn("NOT_CACHED", "no script was cached for %q, so go test and the CLI will fail at it", a.name)
		return kept, nil
	case p.Class == fault.Defect && offer.Script == p.prior:
		return kept, nil // it has just been tried, and the run fails by it
	}
	secrets := a.host.Secrets().Child()
	for _, text := range done.Secrets {
		secrets.Add(text)
	}
	if err := a.keep(ctx, offer, a.work(done, offer), secrets, &kept); err != nil {
		return Kept{}, errors.New(secrets.Mask(err.Error()))
	}
	for _, id := range done.MadeIDs(kept.Answer.saved.Script) {
		kept.warn("RECORDED_ID", "the script of %q holds the id %s, which may differ on another database; "+
			"reach its record by a link, or store the id with saveAs and read it from ctx", a.name, id)
	}
	secrets.Scrub(&kept.Warnings)
	secrets.Scrub(&kept.Receipt.Trial.Unproven)
	kept.Receipt.Script = secrets.Mask(kept.Receipt.Script)
	return kept, nil
}

func (a *action) work(done Done, offer *Offer) *recorded.Work {
	return &recorded.Work{
		Calls:        slices.Concat(a.priorCalls, done.Calls),
		Table:        a.host.State().Table,
		Args:         a.host.Args(),
		Vars:         a.varsBefore,
		Connection:   done.Connection,
		Secrets:      done.Secrets,
		Rules:        a.host.Rules(),
		LiveRules:    rules.Of(a.host.Settings().Rules),
		Irreversible: offer.Irreversible,
		ResolveURL:   a.host.ResolveURL,
		Read:         done.Read,
	}
}

func (a *action) keep(ctx context.Context, offer *Offer, work *recorded.Work, secrets *secret.Masker, kept *Kept) error {
	if a.cache == "" {
		return errors.New("the sequence is only in memory; save it, then run it again")
	}
	script, err := offer.script(work, kept.Answer.Output)
	if err != nil {
		return err
	}
	if holdsSecret(script, work.Fields(), secrets) {
		return errors.New("the script holds a secret's value; write {{env:NAME}} in the call's input instead")
	}
	if err := vet(ctx, script, offer); err != nil {
		return err
	}
	old, err := a.cache.entry(a.name)
	if err != nil {
		old = nil // a broken entry is replaced, and save reports a broken file
	}
	replacement, err := a.replacement(old, script, offer.Reason, secrets)
	if err != nil {
		return err
	}
	trial, err := a.try(ctx, work, script, kept.Answer.Output)
	if err != nil {
		return err
	}

	e := &entry{Script: script, Intent: a.intent, ResolvedCommit: offer.ResolvedCommit, CoveredPaths: offer.CoveredPaths, Irreversible: offer.Irreversible}
	if old != nil {
		e.Replacements = old.Replacements
	}
	if replacement != nil {
		e.Replacements = append(e.Replacements, *replacement)
	}
	covered := a.setBaseline(ctx, e, kept)
	if err := a.cache.save(ctx, a.name, *e); err != nil {
		return err
	}
	if covered != nil {
		a.warnOfNote(a.notes().setGreen(e, covered))
	}
	if replacement != nil {
		a.warnOfNote(a.notes().clearAssertions(a.cache, a.name))
	}

	kept.Answer.saved, kept.Answer.replacement = e, replacement
	kept.Receipt = &Receipt{Step: a.name, Env: envOf(script), Trial: trial, Replacement: replacement}
	if offer.Script == "" {
		kept.Receipt.Script, kept.Answer.set = script, trial.Set
	}
	for _, note := range trial.Fragile {
		kept.warn("FRAGILE_SELECTOR", "the script of %q: %s", a.name, note)
	}
	if len(trial.Unproven) > 0 {
		kept.warn("CACHE_UNPROVEN", "the script of %q is saved, but only a run will prove it: %s", a.name, strings.Join(trial.Unproven, "; "))
	}
	return nil
}

func (o *Offer) script(work *recorded.Work, reported jsonv.Value) (string, error) {
	fromCalls := o.FromCalls.Bool() || o.FromCalls.Kind() == jsonv.Array
	switch {
	case fromCalls && o.Script != "":
		return "", errors.New(`give "script" or "fromCalls", not both`)
	case !fromCalls && strings.TrimSpace(o.Script) == "":
		return "", errors.New(`the script is empty; give "script" or "fromCalls"`)
	case !fromCalls:
		return o.Script, nil
	case o.FromCalls.Kind() == jsonv.Array && len(o.FromCalls.Items()) == 0:
		return "", errors.New(`"fromCalls" is an empty list`)
	}
	var indices []int
	for _, item := range o.FromCalls.Items() {
		index := int(item.Num())
		if item.Kind() != jsonv.Number || float64(index) != item.Num() {
			return "", fmt.Errorf(`"fromCalls" has %s, which is not the index of a call`, item)
		}
		indices = append(indices, index)
	}
	return work.Script(indices, reported)
}

// holdsSecret passes over the names of variables and the selectors of fields, which may spell a weak password.
func holdsSecret(script string, fields []string, secrets *secret.Masker) bool {
	for _, token := range interp.Tokens(script) {
		if token.Kind == interp.Env {
			script = strings.ReplaceAll(script, token.Text, " ")
		}
	}
	for _, selector := range fields {
		if secrets.Mask(selector) == "***" {
			continue
		}
		for _, literal := range []string{jsonv.NewString(selector).String(), "'" + selector + "'", "`" + selector + "`"} {
			script = strings.ReplaceAll(script, literal, " ")
		}
	}
	return len(secrets.Copies(script)) > 0
}

// envOf returns the environment variables that a script reads.
func envOf(script string) (names []string) {
	for _, token := range interp.Tokens(script) {
		if token.Kind == interp.Env && !slices.Contains(names, token.Name) {
			names = append(names, token.Name)
		}
	}
	return names
}

func vet(ctx context.Context, script string, offer *Offer) error {
	if sandbox.ScriptOnlyDefines(script) {
		return errors.New("the script only defines a function, which nothing calls")
	}
	if _, err := coverOf(offer.CoveredPaths); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, compileTimeout)
	defer cancel()
	if err := sandbox.Compile(ctx, script); err != nil {
		return fmt.Errorf("the script does not compile: %w", err)
	}
	return nil
}

// replacement returns the record of why a script gives way to another, or nil if none is needed or given.
func (a *action) replacement(old *entry, script, reason string, secrets *secret.Masker) (*Replacement, error) {
	if old != nil && old.Script == script {
		return nil, nil
	}
	failure := a.failedAssertion(old)
	if failure == "" && old != nil && assertionsIn(script) < assertionsIn(old.Script) {
		failure = a.failedStep
	}
	failure = wording.Clip(secrets.Mask(failure), maxFailure)
	reason = strings.Join(strings.Fields(secrets.Mask(reason)), " ")
	switch {
	case reason == "" && failure != "":
		return nil, fmt.Errorf("an assertion of the cached script failed (%s), which may be a defect in the app: "+
			"report that or, if the expectation has changed, say why in cache.reason", failure)
	case reason == "" || old == nil && failure == "":
		return nil, nil
	}
	return &Replacement{Reason: reason, Failure: failure}, nil
}

var assertion = regexp.MustCompile(`\bassert\b`)

// assertionsIn counts both the assert steps and the script's own.
func assertionsIn(script string) int { return len(assertion.FindAllString(script, -1)) }

// try gives the script as long as a replay would.
func (a *action) try(ctx context.Context, work *recorded.Work, script string, reported jsonv.Value) (recorded.Trial, error) {
	limit := a.host.Settings().StepTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("its trial passed the step timeout of %v", limit))
	defer cancel()
	return work.Try(ctx, script, reported)
}

// setBaseline notes in e what its covered files hold now, and returns that, or nil if it cannot be known.
func (a *action) setBaseline(ctx context.Context, e *entry, kept *Kept) content {
	if len(e.CoveredPaths) == 0 {
		kept.warn("NO_BASELINE", "the cache of %q has no coveredPaths, so its staleness is unknown", a.name)
		return nil
	}
	history := openHistory(ctx, filepath.Dir(string(a.cache)))
	covered, err := history.content(ctx, e.CoveredPaths)
	switch {
	case err != nil && e.ResolvedCommit == "":
		kept.warn("NO_BASELINE", "the staleness of the cache of %q is unknown: %v", a.name, err)
		return nil
	case err != nil:
		return nil
	}
	if idle := covered.unmatched(e.CoveredPaths); len(idle) > 0 {
		kept.warn("NO_BASELINE", "the coveredPaths %q of %q match no file; they go from the repository's root, and leave out what git ignores", idle, a.name)
	}
	if e.ResolvedCommit == "" {
		e.ResolvedCommit = history.head(ctx)
	}
	e.CoveredDigest = covered.digest()
	return covered
}
