package builtin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/outline"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// The most characters of a page's text that go into an output, and into a file.
const (
	maxShownText = 20_000
	maxSavedText = 8_000_000
)

func contentSteps() []step.Def {
	type verifyParams struct {
		Checks jsonv.Value `json:"checks" ignored:""`
	}
	type parseParams struct {
		Name   jsonv.Value `json:"name" ignored:""`
		WaitMs jsonv.Value `json:"waitMs" ignored:""`
	}
	return []step.Def{
		step.OnPage("content", "extractText", "Reads the page's text: its outline, all of it, or one section.", runExtractText).Saving().ForAgents(),
		step.OnPage("content", "findInteractive", "Lists the page's controls. Each line ends in -> and the control's selector.", runFindInteractive).Saving().ForAgents(),
		step.Define("content", "verify", "Its layout findings never fail a run.", doNothing[verifyParams]).As(step.NoOp),
		step.Define("content", "parse", "it loads a Node plugin; use inspect evaluateExpression", doNothing[parseParams]).As(step.Refused),
	}
}

// doNothing runs an action that is listed with its parameters only so that its tool's other actions accept them.
func doNothing[P any](context.Context, step.Host, P) (any, error) { return nil, nil }

type extractTextParams struct {
	Mode    string `json:"mode" default:"outline" enum:"outline,full,section" doc:"outline: the headings, each with the start of its text."`
	Section string `json:"section" doc:"The heading to read from, in any case."`
	Search  string `json:"search" doc:"Keep only what has this text, in any case."`
	Save    bool   `json:"save" doc:"Also write the text among the run's artifacts."`
}

func (p extractTextParams) Validate() error {
	if p.Mode == "section" && strings.TrimSpace(p.Section) == "" {
		return errors.New(`mode "section" needs "section", the heading to read from`)
	}
	return nil
}

func runExtractText(ctx context.Context, h step.Host, page *browser.Page, p extractTextParams) (any, error) {
	options := outline.TextOptions{Mode: p.Mode, Section: p.Section, Search: p.Search, Limit: maxShownText}
	if p.Save {
		options.Limit = maxSavedText
	}
	text, err := outline.ReadText(ctx, page, options)
	if err != nil {
		return nil, err
	}
	var path string
	if p.Save {
		text.Text = h.Secrets().Mask(text.Text)
		if path, err = h.SaveArtifact(result.Text, "page text", numbered(h, "text", "md"), []byte(text.Text+"\n")); err != nil {
			return nil, err
		}
		if runes := []rune(text.Text); len(runes) > maxShownText {
			text.Text, text.Truncated = string(runes[:maxShownText])+"…", true
		}
	}
	return struct {
		Path string `json:"path,omitempty"`
		outline.Text
	}{path, text}, nil
}

// numbered returns a file name that no earlier step of the run was given.
func numbered(h step.Host, stem, extension string) string {
	return fmt.Sprintf("%s-%d.%s", stem, h.State().Files.Add(1), extension)
}

type findInteractiveParams struct {
	Types      []string `json:"types" enum:"link,button,text,email,password,number,tel,url,search,textarea,select,checkbox,radio,file,date,other" doc:"Only controls of these kinds."`
	Search     string   `json:"search" doc:"Keep only what has this text, in any case."`
	ShowHidden bool     `json:"showHidden" doc:"List hidden controls too."`
	Limit      int      `json:"limit" default:"50" min:"1" doc:"The most controls to list, up to 1000."`
}

func runFindInteractive(ctx context.Context, h step.Host, page *browser.Page, p findInteractiveParams) (any, error) {
	found, err := outline.Read(ctx, page, outline.Options{
		ControlsOnly: true, Types: p.Types, Search: p.Search, ShowHidden: p.ShowHidden, Limit: min(p.Limit, 1000), Secrets: h.Secrets(),
	})
	return struct {
		Total     *int   `json:"total,omitempty"`
		Truncated bool   `json:"truncated,omitempty"`
		Outline   string `json:"outline"`
	}{found.Total, found.Truncated, found.Text}, err
}
