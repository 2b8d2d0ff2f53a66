package journal

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
)

// pages is what a journal keeps to follow them.
type pages struct {
	mu         sync.Mutex // taken before the journal's
	stops      map[*browser.Instance]func()
	others     map[*browser.Page]bool // tabs that only share an instance with the run's
	read       map[*browser.Page]int  // the number of the last console message
	errorPages map[string]string      // the URL that each stands for, by loader
	icons      map[string]bool
}

// Watch follows a page from now on, with its frames, its workers and the tabs that it opens.
func (j *Journal) Watch(page *browser.Page) {
	p, instance := &j.pages, page.Instance()
	open := instance.Pages()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stops == nil {
		p.stops = map[*browser.Instance]func(){}
		p.others = map[*browser.Page]bool{}
		p.read = map[*browser.Page]int{}
		p.errorPages = map[string]string{}
		p.icons = map[string]bool{}
	}
	if p.stops[instance] == nil {
		for _, tab := range open {
			p.others[tab] = true
		}
		p.stops[instance] = instance.Listen(j.handle)
	}
	if p.others[page] {
		delete(p.others, page)
		for _, m := range page.Console() {
			p.read[page] = m.Number
		}
	}
}

// StopWatching lets go of every page.
func (j *Journal) StopWatching() {
	p := &j.pages
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, stop := range p.stops {
		stop()
	}
	clear(p.stops)
	clear(p.others)
	clear(p.read)
}

func (j *Journal) handle(page *browser.Page, _ *cdp.Session, e *cdp.Event) {
	var track func(*browser.Page, *cdp.Event)
	switch e.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown":
		track = j.readConsole
	case "Log.entryAdded":
		track = j.logged
	case "Page.frameNavigated":
		track = j.navigated
	case "seqtest.fetched":
		track = j.fetched
	case "seqtest.icons":
		track = j.iconsNamed
	default:
		return
	}
	j.pages.mu.Lock()
	defer j.pages.mu.Unlock()
	if j.pages.stops[page.Instance()] != nil && !j.pages.others[page] {
		track(page, e)
	}
}

func (j *Journal) readConsole(page *browser.Page, _ *cdp.Event) {
	messages := page.ConsoleAfter(j.pages.read[page])
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, m := range messages {
		j.pages.read[page] = m.Number
		j.add(&entry{line: &consoleLine{m}})
	}
}

var netError = regexp.MustCompile(`net::ERR_\w+`)

func (j *Journal) logged(page *browser.Page, e *cdp.Event) {
	j.readConsole(page, e)
	logged := cdp.LogEntryOf(e)
	if logged.Source != "network" || logged.Level != "error" {
		return
	}
	seen := &request{seenBy: byLog, url: cmp.Or(j.pages.errorPages[logged.NetworkRequestID], logged.URL), status: logged.Status()}
	if url, status := logged.Handshake(); status != 0 {
		seen.url = url
		seen.status = status
	} else if logged.NetworkRequestID == "" { // such as a socket that could not connect, whose URL only the text has
		j.mu.Lock()
		defer j.mu.Unlock()
		j.add(&entry{line: &consoleLine{browser.Message{Type: "error", Text: logged.Text, URL: logged.URL, Line: logged.Line()}}})
		return
	}
	if seen.status == 0 {
		seen.failure = cmp.Or(netError.FindString(logged.Text), logged.Text)
	}
	if seen.failure == "net::ERR_ABORTED" {
		seen.failure = unanswered
	}
	seen.staged = network.Staged(page, logged.NetworkRequestID, seen.url)
	seen.unwanted = j.pages.icons[seen.url]
	j.sight(seen)
}

func (j *Journal) navigated(page *browser.Page, e *cdp.Event) {
	var at struct {
		Frame struct{ LoaderID, URL, UnreachableURL string }
	}
	e.Decode(&at)
	switch frame := at.Frame; {
	case frame.UnreachableURL != "":
		j.pages.errorPages[frame.LoaderID] = frame.UnreachableURL
	case browser.WebOrigin(frame.URL) != "":
		j.sight(&request{seenBy: byFrame, url: frame.URL, staged: network.Staged(page, "", frame.URL)})
	}
}

func (j *Journal) fetched(page *browser.Page, e *cdp.Event) {
	var got struct {
		Method, URL string
		Status      int
		Failed      bool
		Ms          float64
	}
	e.Decode(&got)
	if browser.WebOrigin(got.URL) == "" {
		return
	}
	seen := &request{seenBy: byScript, method: got.Method, url: got.URL, status: got.Status, took: time.Duration(got.Ms * float64(time.Millisecond))}
	if got.Failed {
		seen.failure = unanswered
	}
	seen.staged = network.Staged(page, "", got.URL)
	j.sight(seen)
}

func (j *Journal) iconsNamed(_ *browser.Page, e *cdp.Event) {
	var urls []string
	e.Decode(&urls)
	for _, url := range urls {
		j.pages.icons[url] = true
	}
}

// A consoleLine is a page's message, or an exception.
type consoleLine struct{ browser.Message }

func (l *consoleLine) weight() weight {
	switch {
	case l.Handled() || l.Type == "debug":
		return trivial
	case l.Type == "warn" || strings.Contains(l.Text, "ResizeObserver loop"): // a notice that a layout took another frame
		return notable
	case l.Uncaught:
		return grave
	case l.Type == "error":
		return suspect
	}
	return routine
}

func (l *consoleLine) event(secrets *secret.Masker) result.Event {
	levels := [...]string{trivial: levelDebug, routine: levelInfo, notable: levelWarning, suspect: levelError, grave: levelError}
	e := result.Event{Kind: result.EventConsole, Level: levels[l.weight()]}
	e.Text, e.More, _ = strings.Cut(strings.TrimSpace(secrets.Mask(l.Text)), "\n")
	if l.Uncaught {
		e.Kind = result.EventException
		e.Text = "Uncaught " + strings.TrimPrefix(strings.TrimPrefix(e.Text, "Uncaught "), "Uncaught ")
	}
	if script, err := url.Parse(secrets.Mask(l.URL)); err == nil && l.Line > 0 && browser.WebOrigin(l.URL) != "" {
		name := script.Path
		if path.Ext(name) != "" {
			name = path.Base(name)
		}
		e.Source = fmt.Sprintf("%s:%d", name, l.Line)
	}
	return e
}

// HasConsole reports whether a page has logged anything.
func (j *Journal) HasConsole() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range j.entries {
		if e.line != nil {
			return true
		}
	}
	return false
}
