// Package devicesteps holds the steps for what a person's device has beside its browser: a clipboard and an authenticator.
package devicesteps

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// Defs returns the steps.
func Defs() []step.Def {
	return []step.Def{
		step.OnPage("clipboard", "read", "Gives the text that the run has copied last, or an empty one.", runRead).With(step.Observes),
		step.OnPage("clipboard", "write", "Puts text on the run's clipboard, for a page to paste.", runWrite).With(step.Prepares),
		step.OnPage("webauthn", "add", "Gives the tab a virtual authenticator, which makes and uses passkeys with no prompt.", runAdd).
			With(step.Prepares | step.NamesHost),
	}
}

type readParams struct {
	SaveAs step.Variable `json:"saveAs" role:"variable" check:"true" doc:"Stores the text."`
}

func runRead(ctx context.Context, h step.Host, page *browser.Page, p readParams) (any, error) {
	text, err := h.State().Clipboard.Read(ctx, page)
	if err != nil {
		return nil, err
	}
	value := jsonv.NewString(text)
	return jsonv.NewObject().With("text", value), h.Save(string(p.SaveAs), value, "the clipboard")
}

type writeParams struct {
	Text string `json:"text" required:"true" doc:"Plain text."`
}

func runWrite(ctx context.Context, h step.Host, page *browser.Page, p writeParams) (any, error) {
	return nil, h.State().Clipboard.Write(ctx, page, p.Text)
}
