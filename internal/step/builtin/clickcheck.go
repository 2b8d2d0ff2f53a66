package builtin

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/step"
)

// A clickWatch validates one click against the moment before it was sent.
type clickWatch struct {
	host     step.Host
	page     *browser.Page
	rules    config.ClickValidation
	excuses  []jsregex.Pattern
	mark     browser.Mark
	requests int // the number of the last one before the click
}

func watchClick(ctx context.Context, h step.Host, page *browser.Page, excuses []jsregex.Pattern) (*clickWatch, error) {
	rules := h.Settings().Click
	w := &clickWatch{host: h, page: page, rules: rules, excuses: slices.Concat(excuses, rules.Ignore)}
	h.Excuse(w.excuses)
	if rules.Enabled && rules.ValidateNetworkPayload {
		if err := network.LogRequests(ctx, page); err != nil {
			return nil, err
		}
	}
	w.begin()
	return w, nil
}

func (w *clickWatch) begin() {
	w.mark = w.page.Mark()
	if w.rules.ValidateNetworkPayload {
		if requests, _ := network.Requests(w.page); len(requests) > 0 {
			w.requests = requests[len(requests)-1].Number
		}
	}
}

func (w *clickWatch) validate(changed bool) error {
	if !w.rules.Enabled {
		return nil
	}
	if err := w.page.ErrorPage(); err != nil && w.rules.ValidateNavigation && w.page.Moved(w.mark) {
		return fault.New("after the click %w", err).OfKind(fault.Validation)
	}
	if w.rules.FailOnConsoleErrors {
		if err := w.checkConsole(); err != nil {
			return err
		}
	}
	if w.rules.RequireDOMChanges && !changed {
		if err := w.report(w.rules.DOMChangesFailMode, fault.New("the click changed nothing in the DOM")); err != nil {
			return err
		}
	}
	if w.rules.ValidateNetworkPayload {
		requests, _ := network.Requests(w.page)
		for _, r := range requests {
			if r.Number > w.requests && r.Method == http.MethodPost && r.Status/100 == 4 {
				return w.report(w.rules.NetworkFailMode, fault.New("the click's POST %s got status %d", r.URL, r.Status))
			}
		}
	}
	return nil
}

// explain adds the first error that the click logged to another failure of it.
func (w *clickWatch) explain(err error) error {
	if problems := w.page.Problems(w.mark, false); len(problems) > 0 {
		return fault.From(err).With("console", problems[0].Text)
	}
	return err
}

func (w *clickWatch) checkConsole() error {
	set := w.host.Rules()
	guarded := set.FailOnExceptions && w.host.Sequence() != nil // a live call has no guard to fail it
	var logged []browser.Message
	for _, m := range w.page.Problems(w.mark, false) {
		excused, err := matchesAny(w.excuses, m.Text)
		if err != nil {
			return err
		}
		if !excused && (!m.Uncaught || !guarded) {
			logged = append(logged, m)
		}
	}
	if len(logged) == 0 {
		return nil
	}
	mode := w.rules.ConsoleErrorsFailMode
	threw := slices.ContainsFunc(logged, func(m browser.Message) bool { return m.Uncaught })
	if mode == "warn" || mode == "" && set.ConsoleErrorsWarn && !threw {
		return w.report("warn", loggedByClick(logged))
	}
	if slices.ContainsFunc(logged, func(m browser.Message) bool { return !m.IsRejection() }) {
		return loggedByClick(logged)
	}
	for _, m := range logged {
		if err := w.host.FailUnless(m.Handled, loggedByClick([]browser.Message{m})); err != nil {
			return err
		}
	}
	return nil
}

func loggedByClick(logged []browser.Message) *fault.Error {
	first := logged[0]
	headline, _, _ := strings.Cut(first.Text, "\n")
	problem := fault.New("the click logged an error: %s", headline).OfKind(fault.Validation)
	if slices.ContainsFunc(logged, func(m browser.Message) bool { return m.Uncaught }) {
		problem.Class = fault.Defect
	}
	if headline == first.Text {
		logged = logged[1:]
		if first.URL != "" {
			problem = problem.With("at", fmt.Sprintf("%s:%d", first.URL, first.Line))
		}
	}
	for _, m := range logged[:min(len(logged), 4-len(problem.Details))] {
		problem = problem.With("console", m.Text)
	}
	return problem.With("hint", `if the error is expected, list it in "allowConsoleErrors"`)
}

func matchesAny(patterns []jsregex.Pattern, text string) (bool, error) {
	for _, pattern := range patterns {
		if matched, err := pattern.Match(text); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}

func (w *clickWatch) report(mode string, problem *fault.Error) error {
	if mode == "warn" {
		w.host.Warn("%v", problem)
		return nil
	}
	return problem.OfKind(fault.Validation)
}
