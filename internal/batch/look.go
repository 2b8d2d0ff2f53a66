package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
)

const waitInterval = 50 * time.Millisecond

var errPassword = errors.New("the value of a password field is never read")

// probe asks one question about the selector's match, of which there may not be several.
func (r *run) probe(ctx context.Context, sel browser.Selector, question, attribute string) (browser.Probe, error) {
	found, err := r.page.Probe(ctx, sel, browser.Question{Name: question, Attribute: attribute})
	switch {
	case r.page.Moved(r.start):
		return browser.Probe{}, errMoved
	case err != nil:
		return browser.Probe{}, err
	case found.Count > 1:
		return browser.Probe{}, fmt.Errorf("%d elements match, but exactly one must", found.Count)
	case found.Password && (question == "value" || strings.EqualFold(attribute, "value")):
		return browser.Probe{}, errPassword
	}
	return found, nil
}

func (r *run) read(ctx context.Context, number int, s step, sel browser.Selector) error {
	question := cmp.Or(s.Property, "text")
	if s.Attribute != "" {
		question = "attribute"
	}
	found, err := r.probe(ctx, sel, question, s.Attribute)
	switch {
	case err != nil:
		return err
	case found.Count == 0:
		return browser.ErrNoMatch
	case found.Why != "":
		return errors.New(found.Why)
	}
	result := Result{Step: number, Name: r.secrets.Mask(s.Name), Value: r.secrets.Value(found.Value)}
	if text := result.Value.Str(); len(text) > maxReadBytes {
		result.Value, result.Truncated = jsonv.NewString(validHead(text, maxReadBytes)), true
	} else if question == "checked" {
		result.Value = jsonv.NewBool(found.Holds)
	}
	return r.receipt.gather(append(r.receipt.Results, result), r.receipt.Checkpoints)
}

func (r *run) wait(ctx context.Context, s step, sel browser.Selector) error {
	var last string
	err := r.page.Poll(ctx, MaxTimeoutMs*time.Millisecond, waitInterval, func(ctx context.Context) (bool, error) {
		whyNot, err := r.look(ctx, s, sel)
		if err == nil {
			last = whyNot
		}
		return whyNot == "", err
	})
	if err != nil && ctx.Err() != nil && last != "" {
		return fmt.Errorf("%s, and %w", last, context.Cause(ctx))
	}
	return err
}

// look returns why a wait is not over, or "".
func (r *run) look(ctx context.Context, s step, sel browser.Selector) (whyNot string, err error) {
	state := cmp.Or(s.State, "visible")
	found, err := r.probe(ctx, sel, state, "")
	needsElement := state == "visible" || s.Text != nil || s.Value != nil
	switch {
	case err != nil:
		return "", err
	case found.Password && s.Value != nil:
		return "", errPassword
	case found.Count == 0 && needsElement:
		return browser.ErrNoMatch.Error(), nil
	case found.Count == 0 && found.Loading:
		return "the page is still loading", nil
	case found.Count == 0:
		return "", nil
	case !found.Holds:
		return "the element is not " + state, nil
	}
	if s.Text != nil {
		if found, err = r.probe(ctx, sel, "text", ""); found.Count == 0 || !strings.Contains(found.Value.Str(), *s.Text) {
			return fmt.Sprintf("the text %s does not contain %s", quote(found.Value.Str()), quote(*s.Text)), err
		}
	}
	if s.Value != nil {
		if found, err = r.probe(ctx, sel, "value", ""); found.Count == 0 || found.Why != "" || found.Value.Text() != *s.Value {
			return cmp.Or(found.Why, fmt.Sprintf("the value is %s, not %s", quote(found.Value.Text()), quote(*s.Value))), err
		}
	}
	return "", nil
}
