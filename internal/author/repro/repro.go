// Package repro replays an issue's repro, and asks a person whether the issue is
// fixed. Nothing here lets a program give that answer. Errors have codes.
package repro

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// A Replayer runs repros.
type Replayer struct {
	Store   *issues.Store
	Engine  *runner.Engine
	Session *runner.Session
	Tree    *suite.Suite // the sequences that a repro may call
	Options runner.RunOptions
}

// WorkOn puts an issue in progress and replays it. The outcome is nil if the issue has neither repro nor startUrl.
func (r Replayer) WorkOn(ctx context.Context, id int) (issues.Issue, *result.Sequence, error) {
	issue, replay, err := r.prepare(id)
	if err != nil {
		return issue, nil, err
	}
	if issue, err = r.Store.Start(ctx, id); err != nil {
		return issue, nil, err
	}
	return issue, replay(ctx), nil
}

// An Answer is what a person said.
type Answer struct {
	Fixed   bool   `json:"fixed"`
	Comment string `json:"comment,omitempty"`
}

// An Ask puts the question to a person.
type Ask func(context.Context, issues.Issue) (Answer, error)

// Resolve replays an issue and, if that passes, records a person's answer.
func (r Replayer) Resolve(ctx context.Context, id int, ask Ask) (issues.Issue, Answer, error) {
	issue, replay, err := r.prepare(id)
	if err != nil {
		return issue, Answer{}, err
	}
	if outcome := replay(ctx); outcome != nil && outcome.Verdict != result.Pass {
		return issue, Answer{}, fault.Coded("ISSUES_REPLAY_FAILED", "%w", &ReplayError{outcome})
	}
	answer, err := ask(ctx, issue)
	if err != nil {
		return issue, Answer{}, err
	}
	issue, err = r.Store.Resolve(ctx, id, answer.Fixed, answer.Comment)
	return issue, answer, err
}

// A ReplayError is a repro that failed, so that nobody was asked.
type ReplayError struct{ Outcome *result.Sequence }

func (e *ReplayError) Error() string {
	return "the repro fails, so the issue is unchanged: " + e.Outcome.Error
}

// prepare finds whatever would stop a replay, before anything has changed.
func (r Replayer) prepare(id int) (issues.Issue, func(context.Context) *result.Sequence, error) {
	issue, err := r.Store.Get(id)
	if err != nil {
		return issue, nil, err
	}
	seq, err := r.sequenceOf(issue)
	if err != nil || seq == nil {
		return issue, func(context.Context) *result.Sequence { return nil }, err
	}
	tree, options := r.Tree.With(seq), r.Options
	for _, placed := range tree.Sequences {
		if placed.Path == seq.Path && placed.Name == seq.Name {
			seq = placed
		}
	}
	each := seq.EachCase()
	if len(each) > 1 {
		return issue, nil, fault.Coded(fault.InvalidParameter, "a repro is one run, and %s has %d cases; keep one", issue.SequenceFile, len(each))
	}
	seq = each[0]
	options.Variables = map[string]string{} // a repro types its recorded text, whatever requireVars says
	if len(seq.Errors) == 0 {               // otherwise the run reports them
		if err := r.Engine.CheckOptions(tree, seq, options); err != nil {
			return issue, nil, fault.Coded(fault.InvalidParameter, "%w", err)
		}
	}
	return issue, func(ctx context.Context) *result.Sequence { return r.Session.Run(ctx, tree, seq, options) }, nil
}

// sequenceOf returns the repro, else a visit to startUrl, else nil.
func (r Replayer) sequenceOf(issue issues.Issue) (*suite.Sequence, error) {
	doc, err := r.Store.Repro(issue)
	switch {
	case err != nil:
		return nil, err
	case !doc.IsZero():
		file, err := filepath.Abs(filepath.Join(r.Store.ReproDir(), issue.SequenceFile))
		seq := suite.Parse(filepath.ToSlash(file), doc, r.Engine.Table())
		seq.StartURL = cmp.Or(seq.StartURL, issue.StartURL)
		return seq, err
	case issue.StartURL == "":
		return nil, nil
	}
	visit := draft.Step{Tool: "navigate", Action: "goto", Params: &builtin.Goto{URL: issue.StartURL}}
	doc = format.File{Name: issue.ReproName(), Commands: []format.Command{visit.Command()}}.Document()
	doc = doc.Without("rules") // it is no file, so the option decides
	return suite.Parse("", doc, r.Engine.Table()), nil
}
