package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin/httpsteps"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/result"
)

// causing is taken by the actions that can say what they must cause.
type causing struct {
	Dialog   *dialogEffect   `json:"dialog" check:"true" doc:"It must open a dialog, which is answered like this."`
	Popup    *string         `json:"popup" role:"popup" check:"true" doc:"It must open a tab, which becomes the connection of this name."`
	Download *downloadEffect `json:"download" check:"true" doc:"It must start a download, which is kept among the artifacts."`
	Response *responseEffect `json:"response" check:"true" doc:"It must send a request that is answered."`
}

type dialogEffect struct {
	Action  string  `json:"action" default:"accept" enum:"accept,dismiss" doc:"The answer."`
	Text    *string `json:"text" doc:"What to enter in a prompt."`
	Message string  `json:"message" doc:"The dialog's message must contain this."`
}

type downloadEffect struct {
	SaveAs step.Variable `json:"saveAs" role:"variable" doc:"Stores {filename, size, path, text}."`
}

type responseEffect struct {
	URL    string        `json:"url" role:"origin" required:"true" doc:"A part of the URL."`
	Method string        `json:"method" enum:"GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS" doc:"The request's method."`
	SaveAs step.Variable `json:"saveAs" role:"variable" doc:"Stores the response as request does."`
	httpsteps.Expecting
}

func (r responseEffect) Validate() error { return r.ValidateStatuses() }

// An effect is something that an input must cause.
type effect struct {
	missing string // says that it did not happen
	begin   func() // is called just before the input
	wait    func(ctx context.Context, limit time.Duration) error
	stop    func()
}

type effects []effect

// watch gets ready for each effect. The caller stops them, also after an error.
func (c causing) watch(ctx context.Context, h step.Host, page *browser.Page) (all effects, err error) {
	if c.Dialog != nil {
		all = append(all, c.Dialog.watch(page))
	}
	if c.Response != nil {
		e, err := c.Response.watch(ctx, h, page)
		if err != nil {
			return all, err
		}
		all = append(all, e)
	}
	if c.Popup != nil {
		all = append(all, watchPopup(h, page, *c.Popup))
	}
	if c.Download != nil {
		e, err := c.Download.watch(ctx, h, page)
		if err != nil {
			return all, err
		}
		all = append(all, e)
	}
	return all, nil
}

func (all effects) begin() {
	for _, e := range all {
		e.begin()
	}
}

func (all effects) stop() {
	for _, e := range all {
		e.stop()
	}
}

func (all effects) wait(ctx context.Context, limit time.Duration) error {
	for _, e := range all {
		err := e.wait(ctx, limit)
		if errors.Is(err, browser.ErrNotYet) {
			missing := fault.New("%s", e.missing).OfKind(fault.Assertion).With("waited", limit.String())
			missing.Details = append(missing.Details, fault.From(err).Details...)
			return missing
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (d dialogEffect) watch(page *browser.Page) effect {
	opened := make(chan browser.Dialog, 1)
	var answered atomic.Bool
	answer := func(dialog browser.Dialog) browser.DialogAnswer {
		a := browser.DialogAnswer{Accept: true, Text: dialog.DefaultPrompt}
		if answered.Swap(true) {
			return a
		}
		opened <- dialog
		if d.Text != nil {
			a.Text = *d.Text
		}
		a.Accept = d.Action == "accept" && strings.Contains(dialog.Message, d.Message) // another question gets no yes
		return a
	}
	restore := func() {}
	return effect{
		missing: "no dialog opened",
		begin:   func() { restore = page.AnswerDialogs(answer) },
		stop:    func() { restore() },
		wait: func(ctx context.Context, limit time.Duration) error {
			if err := page.AwaitDialog(ctx, limit, answered.Load); err != nil {
				return err
			}
			if dialog := <-opened; !strings.Contains(dialog.Message, d.Message) {
				return fault.New("the %s dialog has another message", dialog.Type).OfKind(fault.Assertion).
					With("got", strconv.Quote(dialog.Message)).With("want", "one that contains "+strconv.Quote(d.Message))
			}
			return nil
		},
	}
}

func watchPopup(h step.Host, page *browser.Page, name string) effect {
	w := page.WatchPopup()
	return effect{"no new tab opened", w.Begin, func(ctx context.Context, limit time.Duration) error {
		tab, err := w.Wait(ctx, limit)
		if err == nil {
			err = h.Adopt(name, tab)
		}
		if err != nil {
			return err
		}
		if err := tab.SettleLoad(ctx, h.Settings().SettleTimeout); err != nil && !tab.Closed() {
			return fmt.Errorf("in the new tab %w", err)
		}
		return nil
	}, w.Stop}
}

func (r responseEffect) watch(ctx context.Context, h step.Host, page *browser.Page) (effect, error) {
	if _, err := r.Statuses(); err != nil {
		return effect{}, err
	}
	w, err := network.WatchResponse(ctx, page, network.ResponseFilter{URL: r.URL, Method: r.Method, Body: r.SaveAs != ""})
	if err != nil {
		return effect{}, err
	}
	what := strings.TrimSpace(r.Method + " " + strconv.Quote(r.URL))
	return effect{"no response came for " + what, w.Begin, func(ctx context.Context, limit time.Duration) error {
		resp, took, err := w.Wait(ctx, limit)
		if err != nil {
			return err
		}
		origin := fmt.Sprintf("%s -> %d", what, resp.Status)
		h.Note("response: %s", origin)
		h.Answered(step.Answer{Method: r.Method, URL: resp.URL, Status: resp.Status, Body: resp.Body, Page: page, Checked: r.Expects(), SavedAs: string(r.SaveAs)})
		if err := h.Save(string(r.SaveAs), httpsteps.Stored(h, resp, took), origin); err != nil {
			return err
		}
		return r.CheckStatus(resp)
	}, w.Stop}, nil
}

func (d downloadEffect) watch(ctx context.Context, h step.Host, page *browser.Page) (effect, error) {
	w, err := page.WatchDownload(ctx)
	if err != nil {
		return effect{}, err
	}
	return effect{"no download began", w.Begin, func(ctx context.Context, limit time.Duration) error {
		file, err := w.Wait(ctx, limit)
		if err != nil {
			return err
		}
		return d.keep(h, file)
	}, w.Stop}, nil
}

func (d downloadEffect) keep(h step.Host, file browser.Download) error {
	name := file.Filename
	for n := 2; ; n++ { // an earlier download keeps its name
		if _, err := os.Lstat(h.ArtifactPath(name)); err != nil {
			break
		}
		name = fmt.Sprintf("%d-%s", n, file.Filename)
	}
	path, err := h.SaveArtifact(result.Other, "download "+file.Filename, name, maskFile(h, file.Data))
	if err == nil {
		path, err = filepath.Abs(path) // so that a later step can upload it
	}
	if err != nil {
		return err
	}
	text, err := textfile.Decode(file.Data)
	if err != nil {
		text = strings.ToValidUTF8(string(file.Data), "\uFFFD")
	}
	h.Deliver(step.Payload{Data: string(file.Data)})
	h.Note("downloaded %s (%d bytes)", file.Filename, len(file.Data))
	return h.Save(string(d.SaveAs), jsonv.NewObject(
		jsonv.Member{Key: "filename", Value: jsonv.NewString(file.Filename)},
		jsonv.Member{Key: "size", Value: jsonv.NewInt(len(file.Data))},
		jsonv.Member{Key: "path", Value: jsonv.NewString(path)},
		jsonv.Member{Key: "text", Value: jsonv.NewString(text)},
	), "the download of "+file.Filename)
}
