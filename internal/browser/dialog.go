package browser

import (
	"context"
	"maps"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Dialog is an alert, confirm, prompt or beforeunload.
type Dialog struct {
	Type          string `json:"type"`
	Message       string `json:"message"`
	DefaultPrompt string `json:"defaultPrompt"`
}

// A DialogAnswer closes a dialog.
type DialogAnswer struct {
	Accept bool
	Text   string // for a prompt
}

// AnswerDialogs has answer decide each dialog until restore is called. It must return at once.
// Otherwise dialogs are accepted.
func (p *Page) AnswerDialogs(answer func(Dialog) DialogAnswer) (restore func()) {
	p.state.Update(func() { p.answer = answer })
	return func() { p.state.Update(func() { p.answer = nil }) }
}

// AwaitDialog waits until answered, which is asked again after each dialog. Past the limit it returns [ErrNotYet].
func (p *Page) AwaitDialog(ctx context.Context, limit time.Duration, answered func() bool) error {
	return p.expect(ctx, limit, answered)
}

func (p *Page) answerDialog(s *cdp.Session, e *cdp.Event) {
	if p.instance.attended.Load() > 0 {
		return
	}
	var d Dialog
	e.Decode(&d)
	p.state.Lock()
	decide := p.answer
	p.state.Unlock()
	answer := DialogAnswer{true, d.DefaultPrompt}
	if decide != nil {
		answer = decide(d)
	}
	verb := "accepted"
	if !answer.Accept {
		verb = "dismissed"
		if d.Type == "beforeunload" { // the navigation that asked is off, which is not announced
			p.state.Update(func() { maps.DeleteFunc(p.nav.loading, func(_ string, l load) bool { return !l.started }) })
		}
	}
	p.Remark("%s the %s dialog %q", verb, d.Type, d.Message)
	s.Tell(proto.PageHandleJavaScriptDialog{Accept: answer.Accept, PromptText: answer.Text})
}
