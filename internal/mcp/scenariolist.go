package mcp

import (
	"context"
	"strings"

	"github.com/seqtest/seqtest/internal/author/library"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/scenario"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/suite"
)

type listedScenario struct {
	Name        string           `json:"name"`
	Scope       library.Location `json:"scope"`
	Description string           `json:"description,omitempty"`
	Tags        []string         `json:"tags"`
	Params      []jsonv.Value    `json:"params"`
	Cases       []string         `json:"cases,omitempty"`
	Helper      bool             `json:"helper,omitempty"`
	Error       string           `json:"error,omitempty"`
}

type scenarioScope struct {
	Scope string `json:"scope" enum:"project,global" doc:"Default both."`
}

// A catalogue is the files that scenario-run can run.
type catalogue struct {
	sequences []*suite.Sequence
	scopes    map[*suite.Sequence]library.Location
}

func (s *Server) catalogue(scope string) (catalogue, error) {
	c := catalogue{scopes: map[*suite.Sequence]library.Location{}}
	for _, location := range []library.Location{library.Project, library.Global} {
		if scope != "" && scope != string(location) {
			continue
		}
		files, err := s.library.Files(location)
		if err != nil {
			return c, err
		}
		for _, seq := range files {
			c.sequences, c.scopes[seq] = append(c.sequences, seq), location
		}
	}
	return c, nil
}

func (s *Server) listScenarios(_ context.Context, p scenarioScope) (reply, error) {
	c, err := s.catalogue(p.Scope)
	return c.describe(c.sequences), err
}

type scenarioQuery struct {
	Query string `json:"query" required:"true"`
	Limit int    `json:"limit" default:"10" min:"1"`
}

func (s *Server) searchScenarios(_ context.Context, p scenarioQuery) (reply, error) {
	if strings.TrimSpace(p.Query) == "" {
		return reply{}, fault.Coded(fault.InvalidParameter, `"query" is empty`)
	}
	c, err := s.catalogue("")
	found := scenario.Search(c.sequences, p.Query)
	return c.describe(found[:min(len(found), p.Limit)]), err
}

func (c catalogue) describe(seqs []*suite.Sequence) reply {
	list, lines := []listedScenario{}, []string{wording.Count(len(seqs), "scenario")}
	for _, seq := range seqs {
		listed := listedScenario{
			Name: seq.Name, Scope: c.scopes[seq], Description: seq.Description, Helper: seq.IsHelper(), Cases: library.CaseNames(seq),
			Tags: append([]string{}, seq.Tags...), Params: append([]jsonv.Value{}, seq.Document.Get("params").Items()...),
		}
		var params []string
		for _, param := range seq.Params {
			params = append(params, param.Name)
		}
		line := seq.Name + "(" + strings.Join(params, ", ") + ") " + seq.Description
		if len(seq.Errors) > 0 {
			listed.Error = library.Describe(seq.Path, seq.Errors[0])
			line += " Does not load: " + listed.Error
		}
		list, lines = append(list, listed), append(lines, strings.TrimSpace(line))
	}
	return reply{text: strings.Join(lines, "\n"), data: struct {
		Scenarios []listedScenario `json:"scenarios"`
	}{list}}
}
