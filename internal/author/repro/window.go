package repro

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
)

//go:embed question.js
var questionScript string

// codeNeedsHuman is the code for a question that nobody could see.
const codeNeedsHuman = "ISSUES_RESOLVE_NEEDS_HUMAN"

const answerTimeout = 150 * time.Second

// InWindow returns an Ask that shows the question in a browser process of its
// own. That has no connection's name and no debugging port, so no tool can reach it.
func InWindow(pool *browser.Pool) (Ask, error) {
	if !chromium.HasDisplay() {
		return nil, fault.Coded(codeNeedsHuman, "only a person closes an issue, and there is no display to ask on; "+
			"say what you found with the comment action, and they can run: seqtest issue resolve ID")
	}
	return func(ctx context.Context, issue issues.Issue) (Answer, error) {
		instance, err := pool.NewInstance(ctx, browser.InstanceOptions{Headed: true, Args: []string{"--window-size=720,720"}})
		if err != nil {
			return Answer{}, fault.Coded(codeNeedsHuman, "the question cannot be shown; use the comment action instead: %w", err)
		}
		defer instance.Close()
		page, err := instance.NewPage(ctx)
		if err != nil {
			return Answer{}, err
		}
		return askOn(ctx, page, issue, answerTimeout)
	}, nil
}

func askOn(ctx context.Context, page *browser.Page, issue issues.Issue, limit time.Duration) (answer Answer, err error) {
	shown, err := jsonv.Of(issue)
	if err != nil {
		return answer, err
	}
	if _, err := page.Evaluate(ctx, fmt.Sprintf("(%s\n)(%s)", questionScript, shown), "", false); err != nil {
		return answer, err
	}
	err = page.Poll(ctx, limit, 100*time.Millisecond, func(ctx context.Context) (bool, error) {
		given, err := page.Evaluate(ctx, "window.answer ?? null", "", false)
		if err != nil || given.Value.Kind() != jsonv.Object {
			return false, err
		}
		return true, given.Value.Decode(&answer)
	})
	switch {
	case errors.Is(err, browser.ErrNotYet):
		return answer, fault.Coded("ISSUES_RESOLVE_TIMEOUT", "nobody answered in %v, so the issue is unchanged", limit)
	case err != nil:
		return answer, noAnswer(err)
	}
	return answer, nil
}
