package debugsteps

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/debug"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/wording"
)

// sourceSteps read the app's code, and its state while it is paused.
func sourceSteps() []step.Def {
	return []step.Def{
		debugStep("inspect", "getCallStack", "Reads the call stack; fails unless paused.",
			func(_ context.Context, d debugging, _ none) (any, error) { return debug.CurrentPause(d.page) }).Saving(),
		debugStep("inspect", "getVariables", "Reads what a call frame can see; fails unless paused.", runGetVariables).Saving(),
		debugStep("inspect", "searchCode", "Reads the lines of loaded scripts that match.", runSearchCode).Saving(),
		debugStep("inspect", "searchFunctions", "Reads the lines of loaded scripts that define a function.", runSearchFunctions).Saving(),
		debugStep("getSourceCode", "", "Reads lines of a loaded script; fails on an unknown one.", runGetSource).Saving(),
	}
}

type getVariablesParams struct {
	CallFrameID   string          `json:"callFrameId" required:"true" doc:"One from getCallStack; any other stands for the top frame."`
	IncludeGlobal bool            `json:"includeGlobal" doc:"Read the global object too."`
	Filter        jsregex.Pattern `json:"filter" doc:"A regex that names must match."`
	MaxTokens     int             `json:"maxTokens" default:"1000" min:"1" doc:"Roughly how long the output may be."`
	Expansion
}

const bytesPerToken = 4

func runGetVariables(ctx context.Context, d debugging, p getVariablesParams) (any, error) {
	all, err := debug.Variables(ctx, d.page, p.CallFrameID, p.IncludeGlobal)
	if err != nil {
		return nil, err
	}
	read := struct {
		Variables []debug.Variable `json:"variables"`
		Omitted   int              `json:"omitted,omitempty"` // for lack of room
	}{Variables: []debug.Variable{}}
	if !p.ExpandObjects {
		p.MaxDepth = 0
	}
	room := p.MaxTokens * bytesPerToken
	for _, v := range all {
		if wanted, err := passes(p.Filter, v.Name); err != nil {
			return nil, err
		} else if !wanted {
			continue
		}
		label := len(v.Name) + len(v.Scope) + len(`{"name":"","scope":"","value":},`)
		err := debug.ErrTooLarge
		for depth := min(p.MaxDepth, 20); depth >= 0 && room > label && errors.Is(err, debug.ErrTooLarge); depth-- {
			err = v.Read(ctx, depth, room-label)
		}
		switch {
		case errors.Is(err, debug.ErrTooLarge):
			read.Omitted++
		case err != nil:
			return nil, err
		default:
			read.Variables, room = append(read.Variables, v), room-label-len(v.Value.String())
		}
	}
	return read, nil
}

// passes is true of any text if there is no filter.
func passes(filter jsregex.Pattern, text string) (bool, error) {
	if filter.Regexp == nil {
		return true, nil
	}
	return filter.Match(text)
}

type codeSearch struct {
	CaseSensitive bool            `json:"caseSensitive" doc:"Tell upper case from lower."`
	URLFilter     jsregex.Pattern `json:"urlFilter" doc:"A regex that a script's URL must match."`
}

type searchCodeParams struct {
	Pattern string `json:"pattern" required:"true" doc:"What a line must hold."`
	IsRegex bool   `json:"isRegex" default:"true" doc:"The pattern is a regex."`
	Limit   int    `json:"limit" default:"100" min:"1" doc:"The most lines to read."`
	codeSearch
}

func runSearchCode(ctx context.Context, d debugging, p searchCodeParams) (any, error) {
	if !p.IsRegex {
		p.Pattern = regexp.QuoteMeta(p.Pattern)
	}
	return p.search(ctx, d, p.Pattern, p.Limit)
}

type searchFunctionsParams struct {
	FunctionName string `json:"functionName" required:"true" doc:"The whole name of a function, method or class."`
	Limit        int    `json:"limit" default:"50" min:"1" doc:"The most lines to read."`
	codeSearch
}

// definition matches a declaration, an assignment of a function, and a method.
const definition = `\b(?:function[\s*]+|class\s+)NAME(?![\w$])` +
	`|(?<![\w$])NAME\s*[:=]\s*(?:async\b\s*)?(?:function\b|(?:\((?:[^()]|\([^()]*\))*\)|[\w$]+)\s*=>)` +
	`|(?<![\w$.])NAME\s*\((?:[^()]|\([^()]*\))*\)\s*\{`

func runSearchFunctions(ctx context.Context, d debugging, p searchFunctionsParams) (any, error) {
	return p.search(ctx, d, strings.ReplaceAll(definition, "NAME", regexp.QuoteMeta(p.FunctionName)), p.Limit)
}

type sourceLine struct {
	URL    string `json:"url,omitempty"`
	Number int    `json:"lineNumber"`
	Text   string `json:"text"`
}

func newSourceLine(url string, index int, text string) sourceLine {
	const longest = 500
	text = wording.Clip(text, longest)
	return sourceLine{url, index + 1, text}
}

func (s codeSearch) search(ctx context.Context, d debugging, pattern string, limit int) (any, error) {
	flags := "i"
	if s.CaseSensitive {
		flags = ""
	}
	re, err := jsregex.Compile(pattern, flags)
	if err != nil {
		return nil, err
	}
	found := struct {
		Matches []sourceLine `json:"matches"`
		More    bool         `json:"more,omitempty"`
	}{Matches: []sourceLine{}}
	for _, url := range d.Scripts() {
		if wanted, err := passes(s.URLFilter, url); err != nil {
			return nil, err
		} else if !wanted || s.URLFilter.Regexp == nil && debug.IsNodeInternal(url) {
			continue
		}
		lines, err := d.Source(ctx, url)
		if err != nil && !errors.Is(err, debug.ErrNoScript) {
			return nil, err
		}
		for i, line := range lines {
			matched, err := re.Match(line)
			switch {
			case err != nil || ctx.Err() != nil:
				return nil, errors.Join(err, context.Cause(ctx))
			case matched && len(found.Matches) == limit:
				found.More = true
				return found, nil
			case matched:
				found.Matches = append(found.Matches, newSourceLine(url, i, strings.TrimSpace(line)))
			}
		}
	}
	return found, nil
}

type getSourceParams struct {
	scriptURL
	StartLine int `json:"startLine" min:"1" doc:"The first line; alone, it gives ten."`
	EndLine   int `json:"endLine" min:"1" doc:"The last line."`
}

func (p getSourceParams) Validate() error {
	if p.EndLine > 0 && p.EndLine < p.StartLine {
		return errors.New(`"endLine" is before "startLine"`)
	}
	return nil
}

func runGetSource(ctx context.Context, d debugging, p getSourceParams) (any, error) {
	url, err := d.FindScript(p.URL)
	if err != nil {
		return nil, err
	}
	lines, err := d.Source(ctx, url)
	if err != nil {
		return nil, err
	}
	end := len(lines)
	switch {
	case p.StartLine > end:
		return nil, fmt.Errorf("%s has only %d lines", url, end)
	case p.EndLine > 0:
		end = min(end, p.EndLine)
	case p.StartLine > 0:
		end = min(end, p.StartLine+9)
	}
	read := struct {
		URL        string       `json:"url"`
		TotalLines int          `json:"totalLines"`
		Lines      []sourceLine `json:"lines"`
	}{URL: url, TotalLines: len(lines)}
	for i := max(0, p.StartLine-1); i < end; i++ {
		read.Lines = append(read.Lines, newSourceLine("", i, lines[i]))
	}
	return read, nil
}
