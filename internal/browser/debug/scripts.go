package debug

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
)

// A script is one that the app has loaded. The inline scripts of a document share its URL.
type script struct {
	session   *cdp.Session
	context   int
	id, url   string
	startLine int
}

// ErrNoScript is wrapped by the error for a URL that no loaded script has.
var ErrNoScript = errors.New("no loaded script has the URL")

// Scripts returns the URLs of the app's loaded scripts.
func (d *Debugger) Scripts() []string {
	d.state.Lock()
	defer d.state.Unlock()
	return d.urls()
}

func (d *Debugger) urls() (urls []string) {
	seen := map[string]bool{}
	for _, s := range d.scripts {
		if !seen[s.url] && s.session.Err() == nil {
			seen[s.url], urls = true, append(urls, s.url)
		}
	}
	return urls
}

func withoutQuery(address string) string { return address[:strings.IndexAny(address+"?", "?#")] }

// pathOf returns what is left of a script's URL whichever host serves it.
func pathOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Path != "" {
		return u.Path
	}
	return address
}

// matchScripts returns the URLs that are name, or else the same but for a query, or else end in it.
func matchScripts(urls []string, name string) []string {
	for _, fits := range []func(string) bool{
		func(u string) bool { return u == name },
		func(u string) bool { return withoutQuery(u) == withoutQuery(name) },
		func(u string) bool { return strings.HasPrefix(name, "/") && pathOf(u) == withoutQuery(name) },
		func(u string) bool {
			return strings.HasSuffix(withoutQuery(u), "/"+strings.TrimPrefix(withoutQuery(name), "/"))
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(urls), func(u string) bool { return !fits(u) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// FindScript returns the URL of the one loaded script that has this URL, or whose URL ends in it.
func (d *Debugger) FindScript(name string) (string, error) {
	found := matchScripts(d.Scripts(), name)
	switch len(found) {
	case 0:
		return "", d.noScript(name)
	case 1:
		return found[0], nil
	}
	return "", fault.New("%d scripts fit %q", len(found), name).With("scripts", strings.Join(found, "\n"))
}

func (d *Debugger) noScript(name string) *fault.Error {
	urls := slices.DeleteFunc(d.Scripts(), IsNodeInternal)
	return fault.New("%w %q", ErrNoScript, name).With("loaded", strings.Join(urls[:min(len(urls), 10)], "\n"))
}

// IsNodeInternal reports whether a script is a part of Node itself.
func IsNodeInternal(address string) bool { return strings.HasPrefix(address, "node:") }

// AwaitScript waits until a script is loaded whose URL fits name or contains it.
func (d *Debugger) AwaitScript(ctx context.Context, name string) (found string, err error) {
	paused := false
	err = d.wait(ctx, func() bool {
		urls := d.urls()
		fitting := matchScripts(urls, name)
		if fitting = append(fitting, slices.DeleteFunc(urls, func(u string) bool { return !strings.Contains(u, name) })...); len(fitting) > 0 {
			found = fitting[0]
		}
		paused = d.current() != nil
		return found != "" || paused
	})
	switch {
	case found != "":
		return found, nil
	case paused:
		return "", browser.ErrPaused
	}
	return "", d.noScript(name).With("waited", "until "+err.Error())
}

// Source returns the lines that are served at a script's URL. Of a document, all but its scripts are blank.
func (d *Debugger) Source(ctx context.Context, address string) (lines []string, err error) {
	d.state.Lock()
	scripts := slices.DeleteFunc(slices.Clone(d.scripts), func(s *script) bool { return s.url != address || s.session.Err() != nil })
	d.state.Unlock()
	for _, s := range scripts {
		var got struct{ ScriptSource string }
		err := s.session.Call(ctx, proto.DebuggerGetScriptSource{ScriptID: proto.RuntimeScriptID(s.id)}, &got)
		if _, collected := errors.AsType[*cdp.ProtocolError](err); collected {
			continue
		} else if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(strings.ReplaceAll(got.ScriptSource, "\r\n", "\n"), "\n") {
			at := s.startLine + i
			if lines = append(lines, make([]string, max(0, at+1-len(lines)))...); lines[at] == "" {
				lines[at] = line
			} else if !strings.Contains(lines[at], line) { // two scripts on one line, and not one loaded twice
				lines[at] += " " + line
			}
		}
	}
	if lines == nil {
		return nil, fmt.Errorf("%w %q any more", ErrNoScript, address)
	}
	return lines, nil
}
