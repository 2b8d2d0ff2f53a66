package scenario

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/suite"
)

// A Step is one of a scenario's steps, with its includes spliced in.
type Step struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Intent string `json:"-"`
	Path   []int  `json:"-"`
}

// maxSteps bounds the list, since includes can multiply.
const maxSteps = 10000

// Steps returns the steps of a sequence that has loaded.
func Steps(tree *suite.Suite, seq *suite.Sequence) []Step { return splice(nil, tree, seq, nil) }

func splice(steps []Step, tree *suite.Suite, seq *suite.Sequence, path []int) []Step {
	for i, s := range seq.Steps {
		listed := Step{Name: s.Name, Type: s.Tool, Intent: s.Params.Get("intent").Str(), Path: append(slices.Clip(path), i+1)}
		if s.Tool == "include" && len(steps) < maxSteps {
			if part, err := tree.Find(s.Params.Get("scenario").Str()); err == nil && len(part.Errors) == 0 {
				steps = splice(steps, tree, part, listed.Path)
				continue
			}
		}
		if listed.Name == "" {
			listed.Name = strings.TrimSpace(s.Tool + " " + s.Params.Get("action").Str())
		}
		if !slices.Contains([]string{"script", "command", "llm-action", "include"}, s.Tool) {
			listed.Type = "tool-call"
		}
		steps = append(steps, listed)
	}
	return steps
}

// IndexOf returns the position of the step that is at path, holds it or is the first within it.
func IndexOf(steps []Step, path []int) int {
	return slices.IndexFunc(steps, func(s Step) bool {
		n := min(len(s.Path), len(path))
		return slices.Equal(s.Path[:n], path[:n])
	})
}
