package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/redact"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/internal/sys/timelimit"
	"github.com/seqtest/seqtest/result"
)

const (
	evidenceTimeout = 10 * time.Second
	hurriedEvidence = 2 * time.Second // after a cancellation
	maxEvidenceText = 4 << 20
	maxPictures     = 1000
)

var errEvidenceTime = errors.New("the page did not give it in time")

// A trail is what a run keeps for evidence as it goes.
type trail struct {
	sent     network.SentLog
	pictures atomic.Int64
	taken    bool // the evidence of its failure is saved
}

// boundEvidence gives a run that was cancelled a little time, most of what is left being teardown's.
func (r *run) boundEvidence(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := evidenceTimeout
	if cause := context.Cause(ctx); cause != nil {
		if _, ranOut := errors.AsType[*timelimit.Error](cause); !ranOut {
			limit = hurriedEvidence
		}
		if by := r.options.TeardownBy; !by.IsZero() {
			limit = min(limit, time.Until(by)/3)
		}
		ctx = context.WithoutCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, errEvidenceTime)
}

// collectEvidence saves what a failed run's pages hold, once, before the first teardown that follows the failure.
func (r *run) collectEvidence(ctx context.Context) {
	if saboteur := r.options.saboteur; r.trail.taken || saboteur != nil && !saboteur.WantsEvidence() {
		return
	}
	r.trail.taken = true
	ctx, cancel := r.boundEvidence(ctx)
	defer cancel()
	uses := r.used()
	sent := r.trail.sent.Requests()
	found := make([]capture.Evidence, len(uses))
	var all sync.WaitGroup
	for i, u := range uses {
		if u.Page.Closed() {
			continue
		}
		all.Go(func() { r.learnCookies(ctx, u.Page) })
		all.Go(func() {
			found[i] = capture.Gather(ctx, u.Page, r.secrets)
			for _, password := range found[i].Passwords {
				r.secrets.Add(password)
			}
		})
	}
	all.Wait() // one page may show another's secret

	taken := map[string]bool{}
	for i, u := range uses {
		name, of, suffix := r.session.tabs.NameOf(u.Connection), "", ""
		if len(uses) > 1 {
			if of, suffix = " of "+name, "-"+name; taken[r.artifactPath(suffix)] {
				suffix += fmt.Sprint("-", i+1)
			}
			taken[r.artifactPath(suffix)] = true
		}
		if err := r.saveScreenshot("screenshot"+of, "page"+suffix+".png", found[i].Picture); err != nil {
			found[i].Missing = append(found[i].Missing, "screenshot: "+err.Error())
		}
		r.saveEvidence(result.DOM, "DOM"+of, "dom"+suffix+".txt", found[i].HTML)
		r.saveEvidence(result.Text, "console"+of, "console"+suffix+".txt", capture.ConsoleText(u.Page.Console(), maxEvidenceText))
		r.saveEvidence(result.Text, "requests"+of, "requests"+suffix+".txt", capture.RequestsText(slices.Concat(found[i].Requests, sent)))
		sent = nil // they are listed with the first connection's
		for _, missing := range found[i].Missing {
			r.outcome.Notes = append(r.outcome.Notes, fmt.Sprintf("The connection %q gave no %s", name, missing))
		}
	}
	r.saveEvidence(result.Text, "requests", "requests.txt", capture.RequestsText(sent))
	if variables := r.top.vars.Snapshot(); len(variables.Members()) > 0 {
		r.saveEvidence(result.Text, "variables", "variables.json", string(r.secrets.Value(variables.Abridged()).Indent()))
	}
}

// learnCookies makes secrets of the cookies that a page may show.
func (r *run) learnCookies(ctx context.Context, page *browser.Page) {
	values, _ := storage.CookieValues(ctx, page) // a browser that does not answer shows nothing either
	for _, value := range values {
		r.secrets.AddCookieValue(value)
	}
}

// learnShownCookies is learnCookies after a step whose output is text that it read from its page.
func (h *host) learnShownCookies(ctx context.Context) {
	if h.page == nil || h.step.Is(step.Input|step.Navigates) {
		return
	}
	shown := h.output
	for _, key := range h.def.OwnWords {
		shown = shown.Without(key)
	}
	hasText := false
	if shown.EachString(func(string) { hasText = true }); hasText {
		ctx, cancel := context.WithTimeout(ctx, evidenceTimeout)
		defer cancel()
		h.run.learnCookies(ctx, h.page)
	}
}

// saveEvidence masks and clips text, and saves nothing that is empty.
func (r *run) saveEvidence(kind result.ArtifactKind, label, name, content string) {
	if content == "" {
		return
	}
	content = redact.Text(r.secrets, content, maxEvidenceText)
	if _, err := r.saveArtifact(kind, label, name, []byte(content)); err != nil {
		r.outcome.Warnings = append(r.outcome.Warnings, fmt.Sprintf("cannot save the %s: %v", label, err))
	}
}

// saveScreenshot saves a picture, if there is one, with its secrets painted over. An error says why they could not be.
func (r *run) saveScreenshot(label, name string, picture *capture.Picture) error {
	if picture == nil {
		return nil
	}
	painted, err := picture.Paint()
	if err = cmp.Or(err, painted.Blank); err != nil {
		return err
	}
	if path, err := r.saveArtifact(result.Screenshot, label, name, painted.Data); err != nil {
		r.outcome.Warnings = append(r.outcome.Warnings, fmt.Sprintf("cannot save the %s: %v", label, err))
	} else {
		r.state.Pictures.Add(path, painted)
	}
	return nil
}

// trace takes a picture of the step's page, if tracing is on.
func (h *host) trace(ctx context.Context) {
	r := h.run
	if !r.engine.options.Trace || r.top.seq == nil || r.auth.user != nil || h.page.Err() != nil || ctx.Err() != nil {
		return
	}
	number := r.trail.pictures.Add(1)
	if number > maxPictures {
		h.Note("no picture: a run keeps only %d", maxPictures)
		return
	}
	defer r.clock.Stop()() // tracing must not make a run late
	ctx, cancel := context.WithTimeoutCause(ctx, evidenceTimeout, errEvidenceTime)
	defer cancel()
	picture, err := capture.Snapshot(ctx, h.page, capture.Secrecy{Secrets: r.secrets, Late: r.state.Pictures.Late()})
	if err == nil && picture != nil {
		err = h.saveTrace(r.artifactPath(fmt.Sprintf("trace-%04d.jpg", number)), picture)
	}
	if err != nil {
		h.Note("no picture: %v", err)
	}
}

func (h *host) saveTrace(path string, picture *capture.Picture) error {
	painted, err := picture.Paint()
	if err = cmp.Or(err, painted.Blank); err != nil {
		return err
	}
	if err := atomicfile.Write(path, painted.Data); err != nil {
		return err
	}
	h.run.state.Pictures.Add(path, painted)
	h.outcome.Picture = filepath.ToSlash(path)
	return nil
}
