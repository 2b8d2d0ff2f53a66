package runner

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/retarget"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/suite"
)

// ErrStartFrom is wrapped by the error for a first step that the sequence does not have.
var ErrStartFrom = errors.New("cannot start from that step")

// CheckOptions refuses options that seq cannot be run with.
func (e *Engine) CheckOptions(tree *suite.Suite, seq *suite.Sequence, o RunOptions) error {
	return checkOptions(e.Plan(tree, seq), seq, o.withDefaults())
}

func checkOptions(plan []PlannedStep, seq *suite.Sequence, o RunOptions) error {
	switch {
	case o.StartFrom < 1 || o.StartFrom > len(seq.Steps):
		return fmt.Errorf("%w: startFrom is %d, and the steps are 1 to %d", ErrStartFrom, o.StartFrom, len(seq.Steps))
	case o.StepTo != 0 && o.StepTo < o.StartFrom:
		return fmt.Errorf("stepTo is %d, which is before the first step to run, %d", o.StepTo, o.StartFrom)
	case o.Strict != "" && o.Strict != "errors" && o.Strict != "warnings":
		return fmt.Errorf(`strict must be "errors" or "warnings", not %q`, o.Strict)
	}
	if _, err := retarget.New(o.BaseURL, o.KeepOrigins); err != nil {
		return err
	}
	if _, err := ResolveArgs(seq, o.Args, o.ArgTexts); err != nil {
		return err
	}
	_, err := checkMapping(plan, o.Connections)
	return err
}

// checkMapping returns the mapping of recorded references to live ones, normalised.
func checkMapping(plan []PlannedStep, given map[string]string) (map[string]string, error) {
	mapping := map[string]string{}
	if len(given) == 0 {
		return mapping, nil
	}
	used := references(plan)
	if recorded := suite.NormalizeReference(plan[0].Sequence.RecordedConnection); recorded != "" && !slices.Contains(used, recorded) {
		used = append(used, recorded)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		from, to := suite.NormalizeReference(key), suite.NormalizeReference(given[key])
		if !slices.Contains(used, from) {
			return nil, fmt.Errorf("connections maps %q, which the sequence does not use; %s", key, wording.Choices("it uses", used))
		}
		if to == "" {
			return nil, fmt.Errorf("connections maps %q to no name", key)
		}
		mapping[from] = to
	}
	for i := range plan {
		for _, c := range plan[i].Sequence.Connections {
			if to := mapping[c.Reference]; c.Profile != "" && to != "" && to != c.Reference {
				return nil, fmt.Errorf("connections may not rebind %q: its profile %q is an identity", c.Reference, c.Profile)
			}
		}
	}
	taken := map[string]string{}
	for _, from := range used {
		to := from
		if mapping[from] != "" {
			to = mapping[from]
		}
		if other := taken[to]; other != "" {
			return nil, fmt.Errorf("connections would put %q and %q on the one browser %q, where they could not test each other", other, from, to)
		}
		taken[to] = from
	}
	return mapping, nil
}

// preflight finds what would stop a step for certain, before any has changed state.
func (r *run) preflight() error {
	var texts []RecordedText
	if r.options.RequireVariables && r.options.Variables == nil {
		texts = RecordedTexts(r.top.seq)
	}
	if len(texts) > 0 {
		err := fault.New("it did not run: it has recorded text, and no variables were given")
		for _, t := range texts {
			err = err.With("key", fmt.Sprintf("%s = %q", t.Key, t.Text))
		}
		return err
	}
	for i := range r.plan {
		s := &r.plan[i]
		var err error
		if s.Needs.Command && !r.settings.AllowCommands {
			err = fmt.Errorf("%s starts a program, which needs --allow-commands or Options.AllowCommands", s.Def.Name())
		}
		for _, token := range s.tokens() {
			if token.Kind == interp.Env && err == nil {
				_, err = r.env(token.Name)
			}
		}
		if err != nil {
			return &placedError{file: r.engine.File(s.Sequence), line: s.Line, err: err}
		}
	}
	return nil
}

// env reads a secret.
func (r *run) env(name string) (string, error) {
	value := os.Getenv(name)
	if value == "" {
		return "", fmt.Errorf("the environment variable %s is not set, or is empty", name)
	}
	r.engine.secrets.Add(value)
	return value, nil
}
