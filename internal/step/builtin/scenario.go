package builtin

import (
	"context"
	"errors"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/scenario"
	"github.com/seqtest/seqtest/internal/scenario/sandbox"
	"github.com/seqtest/seqtest/internal/step"
)

// A script's page is opened by its first call that needs one.
func scenarioSteps() []step.Def {
	return []step.Def{
		step.Define("script", "", "Runs JavaScript in a sandbox that can only call steps.", runScript).As(step.Flow).With(step.Scripted).Saving().
			NeedingBy(func(params jsonv.Value) step.Needs {
				return step.Needs{Network: strings.Contains(params.Get("script").Str(), "network") || !params.Get("file").IsZero()}
			}).
			Refusing(func(params jsonv.Value) error { return sandbox.CheckSyntax(params.Get("script").Str()) }),
		commandStep(),
		step.Define("llm-action", "", "Replays the script that an agent cached for an intent.", runAction).
			As(step.Flow).SelfTimed().With(step.Scripted | step.Agent).Needing(step.Needs{Network: true}),
		step.Define("include", "", "Runs another file's steps in its place.", runInclude).
			As(step.Flow).SelfTimed().With(step.Splices).Refusing(refuseLateFile),
	}
}

type scriptParams struct {
	Script           *string `json:"script" role:"script" literal:"true" doc:"An async function body with callTool, args, ctx, assert and console."`
	File             string  `json:"file" role:"scriptFile" literal:"true" doc:"Or a file that holds one, relative to the sequence's."`
	ConnectionReason string  `json:"connectionReason" doc:"The connection of its calls that name none."`
}

func (p scriptParams) Validate() error {
	switch {
	case (p.Script == nil) == (p.File == ""):
		return errors.New(`it needs one of "script" and "file"`)
	case p.Script != nil && strings.TrimSpace(*p.Script) == "":
		return errors.New(`"script" is empty`)
	}
	return nil
}

func runScript(ctx context.Context, h step.Host, p scriptParams) (any, error) {
	if p.Script == nil {
		return scenario.RunScriptFile(ctx, h, h.Path(p.File))
	}
	return scenario.RunScript(ctx, h, *p.Script)
}

type actionParams struct {
	Name   string `json:"name" required:"true" literal:"true" doc:"Its key in the cache; unique in the file."`
	Intent string `json:"intent" required:"true" literal:"true" doc:"What to do and check, in plain words."`
}

func (p actionParams) Validate() error {
	if strings.TrimSpace(p.Intent) == "" {
		return errors.New(`"intent" is empty`)
	}
	return nil
}

func runAction(ctx context.Context, h step.Host, p actionParams) (any, error) {
	return scenario.RunAction(ctx, h, p.Name, p.Intent)
}

type includeParams struct {
	Scenario string        `json:"scenario" role:"sequence" required:"true" doc:"The file's name."`
	Args     jsonv.Value   `json:"args" large:"true" type:"object" doc:"Values for its params."`
	As       step.Variable `json:"as" doc:"The variable that holds all of its variables; it then sees no others."`
}

func refuseLateFile(params jsonv.Value) error {
	if step.HasToken(params.Get("scenario").Str()) {
		return errors.New(`"scenario" cannot hold a token: files are included before the run`)
	}
	return nil
}

func runInclude(ctx context.Context, h step.Host, p includeParams) (any, error) {
	return nil, h.Run(ctx, step.Nested{Name: p.Scenario, Args: jsonv.NewObject(p.Args.Members()...), Root: string(p.As), Spliced: true})
}
