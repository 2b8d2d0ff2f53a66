package reporters

import (
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/step/artifact"
	"github.com/seqtest/seqtest/result"
)

// dropReplacedEvidence takes out of saved results the paths at which a later run has put its own evidence.
func dropReplacedEvidence(suite *result.Suite) {
	if suite.StartedAt.IsZero() {
		return
	}
	ended := suite.StartedAt.Add(suite.DurationMs.Duration() + time.Millisecond) // the duration is rounded
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		e := evidenceFilter{ended: ended}
		seq.Artifacts = e.artifacts(seq.Artifacts)
		for j := range seq.Attempts {
			seq.Attempts[j].Artifacts = e.artifacts(seq.Attempts[j].Artifacts)
		}
		e.pictures(seq.Steps)
		e.pictures(seq.Teardown)
		if seq.Opening != nil {
			e.picture(seq.Opening)
		}
		if e.dropped {
			seq.Warnings = append(seq.Warnings, "a later run has replaced its evidence; give each run its own --artifacts to keep it")
		}
	}
}

type evidenceFilter struct {
	ended   time.Time
	dropped bool
}

func (e *evidenceFilter) drops(path string) bool {
	replaced := path != "" && artifact.ClaimedAt(path).After(e.ended)
	e.dropped = e.dropped || replaced
	return replaced
}

func (e *evidenceFilter) artifacts(all []result.Artifact) []result.Artifact {
	return slices.DeleteFunc(all, func(a result.Artifact) bool { return e.drops(a.Path) })
}

func (e *evidenceFilter) pictures(steps []result.Step) {
	for i := range steps {
		e.picture(&steps[i])
	}
}

func (e *evidenceFilter) picture(step *result.Step) {
	if e.drops(step.Picture) {
		step.Picture = ""
	}
	e.pictures(step.Steps)
}
