package mcp

import (
	"context"
	"strings"

	"github.com/seqtest/seqtest/internal/author/library"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

type runAllParams struct {
	Folder            string   `json:"folder" doc:"Only those under it."`
	Tags              []string `json:"tags" doc:"Any of these."`
	ContinueOnFailure bool     `json:"continueOnFailure" default:"true" doc:"Go on after one."`
	Global            bool     `json:"global" doc:"Use ~/.seqtest/sequences."`
	runSettings
}

type suiteEntry struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"`
	Case        string   `json:"case,omitempty"`
	Tags        []string `json:"tags"`
	Reason      string   `json:"reason,omitempty"`
	Quarantined bool     `json:"quarantined,omitempty"`
	*runResult
}

func (s *Server) runAll(ctx context.Context, p runAllParams) (reply, error) {
	location, filter := library.Project, suite.Filter{Tags: p.Tags}
	if p.Global {
		location = library.Global
	}
	if p.Folder != "" {
		filter.Folders = []string{p.Folder}
	}
	selection, err := s.library.Select(location, filter)
	if err != nil {
		return reply{}, err
	}
	options := runner.SuiteOptions{Run: p.options(), FailFast: !p.ContinueOnFailure}
	options.Run.RequireVariables = true
	if err := s.checkVariables(p.runSettings, selection.Tree, selection.Sequences...); err != nil {
		return reply{}, err
	}
	if p.ConnectionReason != "" || len(p.Connections) > 0 { // they share live browsers, so they take turns
		options.Session, options.Parallel = s.session, 1
	} else if options.FailFast {
		options.Parallel = 1
	}
	all := s.engine.RunSuite(ctx, selection.Tree, selection.Sequences, options)

	data := struct {
		Success    bool          `json:"success"`
		Summary    string        `json:"summary"`
		DurationMs result.Millis `json:"durationMs"`
		Results    []suiteEntry  `json:"results"`
	}{Success: all.ExitCode() == result.ExitPass, Summary: reporters.Summary(all), DurationMs: all.DurationMs}
	r := reply{warnings: selection.Warnings}
	var failures []string
	for i := range all.Sequences {
		outcome := &all.Sequences[i]
		data.Results = append(data.Results, suiteEntry{outcome.Name, outcome.Path, outcome.Case, append([]string{}, outcome.Tags...), outcome.Reason, outcome.Quarantined, resultOf(outcome)})
		if r.warnings = append(r.warnings, runWarnings(outcome)...); outcome.Failed() {
			failures = append(failures, outcome.Error)
		}
		if p.Record {
			s.rememberRun(selection.Sequences[i], outcome, p.ConnectionReason)
		}
	}
	if r.data = data; !data.Success {
		r.text = strings.Join(failures, "\n")
		return r, fault.Coded("RUN_FAILED", "%s", data.Summary)
	}
	r.text = data.Summary
	return r, nil
}
