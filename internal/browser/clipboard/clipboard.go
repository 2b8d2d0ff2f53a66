// Package clipboard gives each run a clipboard of its own. The browser has one for all its
// contexts, so what is in that may be an earlier sequence's, or that of one which runs beside.
// The page script reports what a page copies, and is given the run's content to paste or read.
package clipboard

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// content holds texts by their media type. A picture, and the markup of a selection, have an empty one.
type content map[string]string

const plainText = "text/plain"

// unseen stands for what only the browser knows.
var unseen = &content{}

// A Board is one run's clipboard. The zero value is empty, and ready.
type Board struct {
	held     atomic.Pointer[content]
	selected atomic.Pointer[string] // what a middle click pastes on Linux
}

func (b *Board) content() content {
	if held := b.held.Load(); held != nil {
		return *held
	}
	return content{}
}

// Text returns the plain text that pages are known to have copied last.
func (b *Board) Text() (string, error) {
	if b.held.Load() == unseen {
		return "", errors.New("the last copy was in a frame that may run no scripts, so it can be pasted but not read")
	}
	return b.content()[plainText], nil
}

// AfterCopyKey notes a copy that no document could report.
func (b *Board) AfterCopyKey(ctx context.Context, p *browser.Page) {
	if _, found := aroundUnseenFocus(ctx, p); found {
		b.held.Store(unseen)
	}
}

// aroundUnseenFocus returns the document around the frame that has the focus, if that may run no scripts.
func aroundUnseenFocus(ctx context.Context, p *browser.Page) (around browser.Frame, found bool) {
	for _, f := range p.Frames() {
		if f.Call(ctx, pagejs.FocusIsUnseen, &found) == nil && found {
			return f, true
		}
	}
	return around, false
}

// Read is Text, once all that the page has reported so far has arrived.
func (b *Board) Read(ctx context.Context, p *browser.Page) (string, error) {
	if _, err := p.Location(ctx); err != nil {
		return "", err
	}
	return b.Text()
}

// Write replaces the content, after all that the page has reported so far.
func (b *Board) Write(ctx context.Context, p *browser.Page, text string) error {
	if _, err := p.Location(ctx); err != nil {
		return err
	}
	b.held.Store(&content{plainText: text})
	return nil
}

// pasteTurn is held by the run that is pasting, whose content another's paste would replace.
var pasteTurn = make(chan struct{}, 1)

// turnPatience bounds the wait for a paste whose page hangs. One out of turn still gets its own text.
const turnPatience = time.Second

// ExpectPaste tells the page's documents what the key that comes next is to paste. Call done after that key.
// A browser with a window has the system's clipboard, which is left to it until the run has copied something.
func (b *Board) ExpectPaste(ctx context.Context, p *browser.Page) (done func()) {
	own := b.content()
	if len(own) == 0 && (!p.Windowless() || b.held.Load() == unseen) {
		return takeTurn(ctx)
	}
	tellDocuments(ctx, p, pagejs.ExpectPaste, own)
	done = takeTurn(ctx)
	if f, found := aroundUnseenFocus(ctx, p); found { // no script hears the key there
		_, _ = f.Session.Evaluate(ctx, proto.RuntimeEvaluate{ // a document that has gone takes its frame with it
			Expression: pagejs.PutBack.String() + "()", ContextID: proto.RuntimeExecutionContextID(f.ContextID), UserGesture: true,
		})
	}
	return done
}

// ExpectMiddleClick has the click that comes next paste what the run has selected last, if it
// pastes at all. Call done after it. A browser with a window is left the system's selection.
func (b *Board) ExpectMiddleClick(ctx context.Context, p *browser.Page) (done func()) {
	if !p.Windowless() {
		return func() {}
	}
	own := content{}
	if text := b.selected.Load(); text != nil {
		own[plainText] = *text
	}
	tellDocuments(ctx, p, pagejs.ExpectPaste, own)
	return func() { tellDocuments(ctx, p, pagejs.EndPaste) }
}

func takeTurn(ctx context.Context) (done func()) {
	select {
	case pasteTurn <- struct{}{}:
		return sync.OnceFunc(func() { <-pasteTurn })
	case <-time.After(turnPatience):
	case <-ctx.Done():
	}
	return func() {}
}

func tellDocuments(ctx context.Context, p *browser.Page, fn pagejs.Func, args ...any) {
	_ = p.Top().Call(ctx, fn, nil, args...) // a document that is gone, or runs no scripts, has no use for it
	for _, f := range p.Frames() {
		if !f.IsTop() {
			_ = f.Call(ctx, fn, nil, args...)
		}
	}
}

// A Link joins an instance to the board of the run that used it last. The zero value is ready.
type Link struct {
	listening sync.Once
	board     atomic.Pointer[Board]
}

// Join has the instance's pages copy to the board, and read from it.
func (l *Link) Join(instance *browser.Instance, b *Board) {
	l.board.Store(b)
	l.listening.Do(func() { instance.Listen(l.handle) })
}

func (l *Link) handle(p *browser.Page, s *cdp.Session, e *cdp.Event) {
	switch e.Method {
	case "seqtest.copied":
		copied := content{}
		e.Decode(&copied)
		l.board.Load().held.Store(&copied)
	case "seqtest.selected":
		var text string
		e.Decode(&text)
		l.board.Load().selected.Store(&text)
	case "seqtest.clipboardWanted":
		go tellDocuments(s.Context(), p, pagejs.GiveClipboard, l.board.Load().content())
	}
}
