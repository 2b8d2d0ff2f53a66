package scenario

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/scenario/sandbox"
	"github.com/seqtest/seqtest/result"
)

const compileTimeout = 30 * time.Second

// Pending is the data of a pause at an agent step. Its secrets are masked.
type Pending struct {
	Name, Intent string
	Args         jsonv.Value
	Why          string // that no cached script did the work
	// The rest is set if a cached script failed.
	PriorScript    string
	Class          string
	OutcomeUnknown bool

	action *action
}

// An Answer is the data of the resume of such a pause.
type Answer struct {
	Output jsonv.Value
	Cache  *Realization // which [Pending.Save] has accepted
	Wrote  bool         // a call of the agent's was a write; see [step.Writes]
}

func (a *action) pending(prior *Realization, why *fault.Error) *Pending {
	secrets := a.host.Secrets()
	p := &Pending{Name: a.name, Intent: secrets.Mask(a.intent), Args: secrets.Value(a.host.Args()), action: a}
	failure := &result.Failure{Message: why.Error(), Details: why.Details}
	secrets.Scrub(failure)
	for i := range failure.Details {
		text := &failure.Details[i].Text
		*text = strings.ToValidUTF8((*text)[:min(len(*text), 2000)], "")
	}
	p.Why = failure.String()
	if prior != nil {
		p.PriorScript, p.Class, p.OutcomeUnknown = secrets.Mask(prior.Script), why.Class, why.OutcomeUnknown
	}
	return p
}

// Save checks a realization, without running it, and caches it. If it is refused
// the cache stays as it was. r may be nil. The run must still be paused.
func (p *Pending) Save(ctx context.Context, r *Realization) (warnings []string, err error) {
	a := p.action
	if r == nil {
		return []string{fmt.Sprintf("no script was cached for %q, so go test and the CLI will fail at it", a.name)}, nil
	}
	if err := a.vet(ctx, r); err != nil {
		return nil, errors.New(a.host.Secrets().Mask(err.Error()))
	}
	if err := a.cache.save(ctx, a.name, a.intent, *r); err != nil {
		return nil, err
	}
	if r.ResolvedCommit == "" || len(r.CoveredPaths) == 0 {
		warnings = append(warnings, fmt.Sprintf("the cache of %q has no baseline (resolvedCommit and coveredPaths), so its staleness is unknown", a.name))
	}
	return warnings, nil
}

func (a *action) vet(ctx context.Context, r *Realization) error {
	switch {
	case a.cache == "":
		return errors.New("the sequence is only in memory; save it, then run it again")
	case strings.TrimSpace(r.Script) == "":
		return errors.New("the script is empty")
	}
	// The name of a variable may spell a short secret.
	bare := r.Script
	for _, token := range interp.Tokens(bare) {
		if token.Kind == interp.Env {
			bare = strings.ReplaceAll(bare, token.Text, " ")
		}
	}
	if a.host.Secrets().Contains(bare) {
		return errors.New("the script holds a secret's value; write {{env:NAME}} in the call's input instead")
	}
	for _, glob := range r.CoveredPaths {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("coveredPaths: %q is not a glob", glob)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, compileTimeout)
	defer cancel()
	if err := sandbox.Compile(ctx, r.Script); err != nil {
		return fmt.Errorf("the script does not compile: %w", err)
	}
	return nil
}
