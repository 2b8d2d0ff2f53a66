package incident

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/wording"
)

const (
	maxText    = 8 << 10
	keptErrors = 50
)

// A Watcher gathers the incidents of instances, in the order in which they are reported.
// It drops none, and counts repeats. The zero value watches nothing yet.
type Watcher struct {
	state      cdp.State // guards the rest
	stops      map[*browser.Instance]func()
	fresh      []*Incident
	seen       map[identity]*Incident // of fresh
	rejections map[cdp.Rejection]*Incident
	errorPages map[string]string     // the URL that each stands for, by loader
	errors     []cdp.LogEntry        // the latest, to say why a script failed
	icons      map[string]bool       // the URLs that pages name as their tab's icon
	frames     map[string]*frameLoad // by frame id
	opening    int                   // popups that are on their way to a URL
	popups     []*browser.Page       // those that have got there
}

// An identity is the same for an incident and its repeats.
type identity struct {
	page      *browser.Page
	text, url string
	status    int
}

// Watch adds an instance from now on, and reports whether it is new.
func (w *Watcher) Watch(instance *browser.Instance) bool {
	w.state.Lock()
	defer w.state.Unlock()
	if w.stops == nil {
		w.stops = map[*browser.Instance]func(){}
		w.seen = map[identity]*Incident{}
		w.icons = map[string]bool{}
		w.frames = map[string]*frameLoad{}
		w.rejections = map[cdp.Rejection]*Incident{}
		w.errorPages = map[string]string{}
	}
	if w.stops[instance] != nil {
		return false
	}
	w.stops[instance] = instance.Listen(w.handle)
	return true
}

// Stop ends the watching.
func (w *Watcher) Stop() {
	w.state.Lock()
	defer w.state.Unlock()
	for _, stop := range w.stops {
		stop()
	}
}

// Take returns the incidents since the last call.
func (w *Watcher) Take() []*Incident {
	w.state.Lock()
	defer w.state.Unlock()
	taken := w.fresh
	w.fresh = nil
	clear(w.seen)
	maps.DeleteFunc(w.frames, func(_ string, f *frameLoad) bool { return f.ended })
	return taken
}

// AwaitPopups waits, up to a limit, for the tabs that pages have opened to load and settle.
func (w *Watcher) AwaitPopups(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var popups []*browser.Page
	_ = w.state.Until(ctx, ctx, func() bool { // as in settling, running out of time is no failure
		popups = slices.Clone(w.popups)
		return len(popups) >= w.opening
	})
	for _, popup := range popups {
		_ = popup.SettleLoad(ctx, limit) // one that has closed has no more to report
	}
}

func (w *Watcher) handle(p *browser.Page, s *cdp.Session, e *cdp.Event) {
	var track func(*browser.Page, *cdp.Session, *cdp.Event)
	switch e.Method {
	case "Runtime.exceptionThrown":
		track = w.thrown
	case "Runtime.exceptionRevoked":
		track = w.revoked
	case "Log.entryAdded":
		track = w.logged
	case "seqtest.failedScript":
		track = w.scriptFailed
	case "seqtest.serverError":
		track = w.workerAnswered
	case "seqtest.icons":
		track = w.iconsNamed
	case "Page.frameNavigated":
		track = w.navigated
	case "Page.windowOpen", "Browser.downloadWillBegin":
		track = w.countPopups
	case "Page.frameRequestedNavigation", "Page.frameStartedLoading", "Page.frameStoppedLoading", "Page.frameDetached", "Page.navigatedWithinDocument":
		track = w.trackFrame
	default:
		return
	}
	w.state.Update(func() { track(p, s, e) })
}

func (w *Watcher) add(i *Incident) {
	id := identity{i.Page, i.Text, i.URL, i.Status}
	switch {
	case i.IsRejection():
		w.rejections[i.rejection] = i
	case w.seen[id] != nil:
		w.seen[id].Repeats++
		return
	default:
		w.seen[id] = i
	}
	w.fresh = append(w.fresh, i)
}

func (w *Watcher) thrown(p *browser.Page, s *cdp.Session, e *cdp.Event) {
	var event struct{ ExceptionDetails cdp.ExceptionDetails }
	e.Decode(&event)
	details := &event.ExceptionDetails
	text := strings.TrimPrefix(details.String(), "Uncaught ")
	if strings.HasPrefix(text, "ResizeObserver loop") { // a notice that a layout took another frame
		return
	}
	headline, _, _ := strings.Cut(text, "\n")
	if _, url, ok := strings.Cut(headline, "Failed to fetch dynamically imported module: "); ok && w.stagedImport(p, url) {
		return
	}
	w.add(&Incident{
		Kind: Exception, Page: p, Text: wording.Clip("Uncaught "+text, maxText),
		URL: details.URL, Line: details.LineNumber + 1, rejection: details.Rejection(s),
	})
}

func (w *Watcher) revoked(_ *browser.Page, s *cdp.Session, e *cdp.Event) {
	handled := cdp.Revoked(s, e)
	if i := w.rejections[handled]; i != nil {
		i.handled.Store(true)
		delete(w.rejections, handled)
	}
}

func (w *Watcher) logged(p *browser.Page, _ *cdp.Session, e *cdp.Event) {
	entry := cdp.LogEntryOf(e)
	if entry.Level != "error" || w.isIcon(entry) {
		return
	}
	if url, status := entry.Handshake(); status >= http.StatusInternalServerError {
		w.add(&Incident{Kind: ServerError, Page: p, URL: url, Status: status})
		return
	}
	entry.URL, _, _ = strings.Cut(cmp.Or(w.errorPages[entry.NetworkRequestID], entry.URL), "#")
	w.errors = cdp.KeepLatest(w.errors, entry, keptErrors)
	switch {
	case network.Staged(p, entry.NetworkRequestID, entry.URL):
	case entry.Status() >= http.StatusInternalServerError:
		w.add(&Incident{Kind: ServerError, Page: p, URL: entry.URL, Status: entry.Status()})
	case strings.HasPrefix(entry.Text, "Failed to load module script"): // the only sign of it, for an import() that is caught
		w.addScript(p, failedScript{URL: entry.URL})
	}
}

// isIcon reports whether a failed load is of a tab's icon, which only full Chromium asks for.
func (w *Watcher) isIcon(entry cdp.LogEntry) bool {
	return entry.Source == "network" && (w.icons[entry.URL] || entry.URL == browser.WebOrigin(entry.URL)+"/favicon.ico")
}

func (w *Watcher) iconsNamed(_ *browser.Page, _ *cdp.Session, e *cdp.Event) {
	var urls []string
	e.Decode(&urls)
	for _, url := range urls {
		w.icons[url] = true
	}
}

func (w *Watcher) workerAnswered(p *browser.Page, _ *cdp.Session, e *cdp.Event) {
	var answer struct {
		URL    string
		Status int
	}
	e.Decode(&answer)
	if !network.Staged(p, "", answer.URL) {
		w.add(&Incident{Kind: ServerError, Page: p, URL: answer.URL, Status: answer.Status})
	}
}

// A failedScript is what the page script reports. An inline one has its document's URL.
type failedScript struct {
	URL                     string
	Line                    int
	Inline, Blocked, Module bool
	Unsure                  bool // it has no status, which may be only because another origin hides it
}

func (w *Watcher) scriptFailed(p *browser.Page, _ *cdp.Session, e *cdp.Event) {
	var script failedScript
	e.Decode(&script)
	if script.Unsure && !strings.HasPrefix(w.loggedAbout(script.URL), "Failed to load resource") {
		return
	}
	if network.Staged(p, "", script.URL) || script.Module && w.stagedImport(p, script.URL) {
		return
	}
	w.addScript(p, script)
}

func (w *Watcher) addScript(p *browser.Page, script failedScript) {
	i := &Incident{Kind: FailedScript, Page: p, URL: script.URL, Line: script.Line, Why: w.loggedAbout(script.URL)}
	switch {
	case script.Inline && script.Blocked:
		i.Text = fmt.Sprintf("the Content Security Policy blocked an inline script of %s", script.URL)
	case script.Inline:
		i.Text = fmt.Sprintf("an inline script of %s failed to load what it imports", script.URL)
	default:
		i.Text = fmt.Sprintf("the script %s failed to load", script.URL)
	}
	w.add(i)
}

// stagedImport reports whether a route failed a module or, as far as can be told, something that it imports.
func (w *Watcher) stagedImport(p *browser.Page, url string) bool {
	return network.Staged(p, "", url) || w.loggedAbout(url) == "" && network.StagedScript(p)
}

// loggedAbout returns the latest error that the browser logged for a URL, or else one that names it, or "".
func (w *Watcher) loggedAbout(url string) (text string) {
	for _, e := range slices.Backward(w.errors) {
		if e.URL == url {
			return e.Text
		}
		if text == "" && strings.Contains(e.Text, "'"+url+"'") {
			text = e.Text
		}
	}
	return text
}

func (w *Watcher) navigated(p *browser.Page, s *cdp.Session, e *cdp.Event) {
	w.trackFrame(p, s, e)
	var at struct {
		Frame struct{ ParentID, LoaderID, URL, UnreachableURL string }
	}
	e.Decode(&at)
	if at.Frame.UnreachableURL != "" {
		w.errorPages[at.Frame.LoaderID] = at.Frame.UnreachableURL
	}
	arrived := s.Target.OpenerID != "" && at.Frame.ParentID == "" && at.Frame.URL != "about:blank"
	if arrived && !slices.Contains(w.popups, p) {
		w.popups = append(w.popups, p)
	}
}

func (w *Watcher) countPopups(p *browser.Page, s *cdp.Session, e *cdp.Event) {
	w.trackFrame(p, s, e)
	var at struct{ URL string }
	e.Decode(&at)
	switch {
	case e.Method == "Browser.downloadWillBegin": // a tab that was opened for it never gets a document
		w.opening = max(w.opening-1, len(w.popups))
	case browser.WebOrigin(at.URL) != "":
		w.opening = max(w.opening, len(w.popups)) + 1
	}
}

// AwaitScripts waits for what a page makes of a script that has failed. The browser tells
// of an import() before the page rejects it, and a failure should name both.
func (w *Watcher) AwaitScripts(ctx context.Context) {
	w.state.Lock()
	incidents := slices.Clone(w.fresh)
	w.state.Unlock()
	if i := slices.IndexFunc(incidents, func(i *Incident) bool { return i.Kind == FailedScript }); i >= 0 {
		incidents[i].Page.CatchUp(ctx, browser.Mark{})
	}
}
