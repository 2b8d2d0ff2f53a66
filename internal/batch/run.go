package batch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/secret"
)

const (
	readyTimeout  = 5 * time.Second // for an element to be able to take input
	settleTimeout = 2 * time.Second // for the work that input starts
)

var errMoved = errors.New("the page navigated or its URL changed; inspect it and send the remaining steps as a new batch")

type run struct {
	page    *browser.Page
	start   browser.Mark
	receipt Receipt
	dialogs dialogLog
	secrets *secret.Masker
}

// Run carries out the steps on a page, all within the timeout. The receipt has the secrets masked.
func (b Batch) Run(ctx context.Context, page *browser.Page, timeout time.Duration, secrets *secret.Masker) Receipt {
	began := time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the batch's deadline of %d ms passed", timeout.Milliseconds()))
	defer cancel()
	r := run{page: page, secrets: secrets, start: page.Mark(), receipt: Receipt{Status: "completed", Results: []Result{}, Checkpoints: []Checkpoint{}}}
	r.dialogs.secrets = secrets
	defer page.AnswerDialogs(r.dialogs.accept)()
	r.all(ctx, b.steps)
	r.dialogs.addTo(&r.receipt)
	r.receipt.DurationMs = time.Since(began).Milliseconds()
	return r.receipt
}

func (r *run) all(ctx context.Context, steps []step) {
	selectors := make([]browser.Selector, len(steps))
	for i, s := range steps {
		if s.Selector == nil {
			continue
		}
		var err error
		if selectors[i], err = r.preflight(ctx, *s.Selector); err != nil {
			r.fail(0, fmt.Errorf("step %d: %w", i+1, err), false)
			return
		}
	}
	for i, s := range steps {
		r.dialogs.beginStep(i + 1)
		if sent, err := r.one(ctx, i+1, s, selectors[i]); err != nil {
			label := s.Action
			if s.Selector != nil {
				label += " " + quote(r.secrets.Mask(*s.Selector))
			}
			r.fail(i+1, fmt.Errorf("%s: %w", label, err), sent)
			return
		}
		r.receipt.CompletedSteps++
	}
}

func (r *run) preflight(ctx context.Context, text string) (browser.Selector, error) {
	sel, err := browser.ParseSelector(text)
	if err != nil {
		return sel, err
	}
	if !selector.IsPlainCSS(text) {
		return sel, fmt.Errorf("invalid selector %s: a batch takes plain CSS, in the top document", quote(r.secrets.Mask(text)))
	}
	return sel, r.page.CheckSelector(ctx, sel)
}

// one runs a step, and reports whether it began to send input.
func (r *run) one(batch context.Context, number int, s step, sel browser.Selector) (sent bool, err error) {
	// Until a step sends input, a navigation ends it, so that it cannot act on
	// another page. From then on the navigation may be the step's own doing.
	ctx, cancel := context.WithCancelCause(batch)
	defer cancel(nil)
	var mu sync.Mutex
	stopIfMoved := func(sending bool) {
		mu.Lock()
		defer mu.Unlock()
		if (sending || !sent) && r.page.Moved(r.start) {
			cancel(errMoved)
		}
		if sending && ctx.Err() == nil {
			sent = true
		}
	}
	if stopIfMoved(false); ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	r.page.AfterMove(ctx, r.start, func() { stopIfMoved(false) })

	switch s.Action {
	case "checkpoint":
		err = r.receipt.gather(r.receipt.Results, append(r.receipt.Checkpoints, Checkpoint{number, r.secrets.Mask(s.Name)}))
	case "read":
		err = r.read(ctx, number, s, sel)
	case "wait":
		err = r.wait(ctx, s, sel)
	default:
		err = r.input(ctx, s, browser.Target{
			Selector: sel, Strict: true, Existing: true, Timeout: readyTimeout, OnSend: func() { stopIfMoved(true) },
		})
	}
	mu.Lock()
	defer mu.Unlock()
	if err != nil && !sent && r.page.Moved(r.start) {
		err = errMoved
	}
	return sent, err
}

func (r *run) input(ctx context.Context, s step, target browser.Target) (err error) {
	mark := r.page.Mark()
	settle := func() error {
		_, err := r.page.Settle(ctx, mark, settleTimeout)
		return err
	}
	switch s.Action {
	case "fill":
		_, err = r.page.Type(ctx, target, browser.Typing{Text: *s.Value}, settle)
		return err
	case "check":
		_, err = r.page.Check(ctx, target, s.Checked == nil || *s.Checked, settle)
		return err
	case "select":
		_, err = r.page.Select(ctx, target, browser.Choice{Values: []string{*s.Value}, ByValue: true})
	case "click":
		_, err = r.page.Click(ctx, target, browser.Click{})
	case "press":
		err = r.page.Press(ctx, target, s.Key)
	}
	if err != nil {
		return err
	}
	return settle()
}
