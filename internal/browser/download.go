package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/browser/usage"
)

// MaxBody is the size in bytes of the largest response body, download or upload that is read.
const MaxBody = 64 << 20

// ErrBodyTooLarge is for a body over [MaxBody].
var ErrBodyTooLarge = errors.New("the body is larger than the limit of 64 MiB")

// downloadsTo says where the instance's downloads go; with no folder they are refused.
func (i *Instance) downloadsTo(dir string) proto.Request {
	// Events are switched for the whole browser, so no instance may turn them off.
	req := proto.BrowserSetDownloadBehavior{BrowserContextID: proto.BrowserBrowserContextID(i.contextID), DownloadPath: dir, EventsEnabled: true}
	switch {
	case dir != "":
		req.Behavior = proto.BrowserSetDownloadBehaviorBehaviorAllowAndName
	case i.Borrowed():
		req.Behavior = proto.BrowserSetDownloadBehaviorBehaviorDefault
	default:
		req.Behavior = proto.BrowserSetDownloadBehaviorBehaviorDeny
	}
	return req
}

// A Download is a file that the browser fetched.
type Download struct {
	Filename string
	Data     []byte
}

// A DownloadWatch takes the first download that begins in a page's instance.
type DownloadWatch struct {
	page     *Page
	dir      *chromium.TempDir
	unlisten func()
	armed    bool
	seen     downloadEvent
}

type downloadEvent struct {
	GUID, FrameID, SuggestedFilename, State string
	ReceivedBytes                           float64
}

// WatchDownload allows downloads until [DownloadWatch.Stop]; [DownloadWatch.Begin] must follow.
func (p *Page) WatchDownload(ctx context.Context) (*DownloadWatch, error) {
	dir, err := chromium.NewTempDir()
	if err != nil {
		return nil, err
	}
	p.instance.usage.Spoil(usage.Download)
	w := &DownloadWatch{page: p, dir: dir}
	w.unlisten = p.instance.Listen(w.handle)
	if err := p.main.Root().Call(ctx, p.instance.downloadsTo(dir.Path), nil); err != nil {
		w.Stop()
		return nil, err
	}
	return w, nil
}

// Begin says that the next download is the one.
func (w *DownloadWatch) Begin() { w.page.state.Update(func() { w.armed = true }) }

func (w *DownloadWatch) handle(_ *Page, _ *cdp.Session, e *cdp.Event) {
	var d downloadEvent
	switch e.Method {
	case "Browser.downloadWillBegin":
		e.Decode(&d)
		w.page.state.Update(func() {
			if w.armed && w.seen.GUID == "" {
				w.seen = d
			}
		})
	case "Browser.downloadProgress":
		e.Decode(&d)
		w.page.state.Update(func() {
			if d.GUID == w.seen.GUID {
				w.seen.State, w.seen.ReceivedBytes = d.State, d.ReceivedBytes
			}
		})
	}
}

// beginDownload gives the event, which the browser sends for all of its contexts, to the page whose frame it names.
func (b *process) beginDownload(root *cdp.Session, e *cdp.Event) {
	var d downloadEvent
	e.Decode(&d)
	pages := b.pages()
	if i := slices.IndexFunc(pages, func(p *Page) bool { return p.hasFrame(d.FrameID) }); i >= 0 {
		pages[i].handle(root, e)
		return
	}
	for _, p := range pages {
		p.instance.usage.Spoil("a download began that may have been its own")
	}
}

func (p *Page) hasFrame(id string) bool {
	p.state.Lock()
	defer p.state.Unlock()
	_, running := p.frames[id]
	return running || p.nav.inner[id] || id == p.id()
}

// Wait returns the file, or [ErrNotYet] if no download begins within the limit.
func (w *DownloadWatch) Wait(ctx context.Context, limit time.Duration) (Download, error) {
	var d downloadEvent
	if err := w.page.expect(ctx, limit, func() bool { return w.seen.GUID != "" }); err != nil {
		return Download{}, err
	}
	err := w.page.wait(ctx, func() bool {
		d = w.seen
		return d.State == "completed" || d.State == "canceled" || d.ReceivedBytes > MaxBody
	})
	var data []byte
	switch {
	case err != nil:
	case d.ReceivedBytes > MaxBody:
		err = ErrBodyTooLarge
	case d.State == "canceled":
		err = errors.New("the server refused it or broke it off")
	default:
		data, err = w.read(d.GUID)
	}
	if err != nil {
		return Download{}, fmt.Errorf("the download of %q did not finish: %w", d.SuggestedFilename, err)
	}
	return Download{d.SuggestedFilename, data}, nil
}

func (w *DownloadWatch) read(guid string) ([]byte, error) {
	file, err := os.OpenInRoot(w.dir.Path, filepath.Base(guid))
	if errors.Is(err, os.ErrNotExist) && !w.page.instance.process.Local() {
		return nil, errors.New("it is on the remote browser's disk, which cannot be read from here")
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// Stop refuses downloads again, and removes what was fetched.
func (w *DownloadWatch) Stop() {
	w.unlisten()
	i := w.page.instance
	reqs := []proto.Request{i.downloadsTo("")}
	w.page.state.Update(func() {
		if w.seen.GUID != "" && w.seen.State != "completed" {
			reqs = append(reqs, proto.BrowserCancelDownload{GUID: w.seen.GUID, BrowserContextID: proto.BrowserBrowserContextID(i.contextID)})
		}
	})
	ctx, cancel := context.WithTimeout(context.Background(), releaseTime)
	defer cancel()
	_ = i.process.Root.CallAll(ctx, reqs...) // a browser that has gone downloads nothing
	w.dir.Remove()
}
