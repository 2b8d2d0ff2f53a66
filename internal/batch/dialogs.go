package batch

import (
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/wording"
)

// A dialogLog accepts dialogs, which arrive on the browser's goroutine, and lists them.
type dialogLog struct {
	secrets *secret.Masker

	mu     sync.Mutex
	step   int
	listed []Dialog
	more   int
}

func (l *dialogLog) beginStep(number int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.step = number
}

func (l *dialogLog) accept(d browser.Dialog) browser.DialogAnswer {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.listed) < maxDialogs {
		message := wording.Clip(strings.ToValidUTF8(l.secrets.Mask(d.Message), "\uFFFD"), maxDialogBytes)
		l.listed = append(l.listed, Dialog{Step: l.step, Type: d.Type, Message: message, Answer: "accepted"})
	} else {
		l.more++
	}
	return browser.DialogAnswer{Accept: true, Text: d.DefaultPrompt}
}

func (l *dialogLog) addTo(r *Receipt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r.Dialogs = l.listed
	r.MoreDialogs = l.more
}
