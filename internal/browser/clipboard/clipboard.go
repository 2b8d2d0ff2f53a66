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
type Board struct{ held atomic.Pointer[content] }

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
	for _, f := range p.Frames() {
		var isUnseen bool
		if f.Call(ctx, pagejs.FocusIsUnseen, &isUnseen) == nil && isUnseen {
			b.held.Store(unseen)
		}
	}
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
	if own := b.content(); len(own) > 0 || p.Windowless() && b.held.Load() != unseen {
		tellDocuments(ctx, p, pagejs.ExpectPaste, own)
	}
	select {
	case pasteTurn <- struct{}{}:
		return sync.OnceFunc(func() { <-pasteTurn })
	case <-time.After(turnPatience):
	case <-ctx.Done():
	}
	return func() {}
}

func tellDocuments(ctx context.Context, p *browser.Page, fn pagejs.Func, own content) {
	_ = p.Top().Call(ctx, fn, nil, own) // a document that is gone, or runs no scripts, has no use for it
	for _, f := range p.Frames() {
		if !f.IsTop() {
			_ = f.Call(ctx, fn, nil, own)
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
	case "seqtest.clipboardWanted":
		go tellDocuments(s.Context(), p, pagejs.GiveClipboard, l.board.Load().content())
	}
}
