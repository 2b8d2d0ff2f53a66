package openapi

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/contract"
)

// A server is a base path, and the operations under it.
type server struct {
	base    string   // with no slash at its end, so it is empty for the root
	origins []string // at which the document says that it is, besides the app's
	routes  []route
}

type route struct {
	*operation
	segments []segment
}

// A segment is the part of a path between two slashes. Its parameters stand between its texts.
type segment struct {
	texts, names []string
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}`) })

func segmentsOf(template string) (segments []segment) {
	for part := range strings.SplitSeq(strings.TrimPrefix(template, "/"), "/") {
		s := segment{texts: placeholder().Split(part, -1)}
		for _, name := range placeholder().FindAllString(part, -1) {
			s.names = append(s.names, strings.Trim(name, "{}"))
		}
		segments = append(segments, s)
	}
	return segments
}

// match adds the values of the segment's parameters, of which none is empty. Each takes as much as it can.
func (s segment) match(text string, values map[string]string) bool {
	if len(s.names) == 0 {
		return text == unescaped(s.texts[0])
	}
	text, starts := strings.CutPrefix(text, s.texts[0])
	text, ends := strings.CutSuffix(text, s.texts[len(s.names)])
	for i := len(s.names) - 1; i > 0 && text != ""; i-- {
		at := strings.LastIndex(text[:len(text)-1], s.texts[i])
		if at < 0 {
			return false
		}
		values[s.names[i]] = text[at+len(s.texts[i]):]
		text = text[:at]
	}
	values[s.names[0]] = text
	return starts && ends && text != ""
}

// vagueness orders segments: plain text, then text with parameters, then a parameter alone.
func (s segment) vagueness() int {
	switch {
	case len(s.names) == 0:
		return 0
	case strings.Join(s.texts, "") != "":
		return 1
	}
	return 2
}

func (r *reader) sortRoutes() {
	slices.SortStableFunc(r.servers, func(a, b *server) int { return len(b.base) - len(a.base) })
	for _, s := range r.servers {
		slices.SortStableFunc(s.routes, func(a, b route) int {
			return slices.CompareFunc(a.segments, b.segments, func(a, b segment) int { return a.vagueness() - b.vagueness() })
		})
	}
}

func (r *reader) addRoutes(top, item, op node, o *operation) {
	added := route{o, segmentsOf(o.path)}
	for _, address := range r.serverURLs(top, item, op) {
		origin, base := r.splitServer(address)
		i := slices.IndexFunc(r.servers, func(s *server) bool { return s.base == base })
		if i < 0 {
			i = len(r.servers)
			r.servers = append(r.servers, &server{base: base})
		}
		s := r.servers[i]
		if origin != "" && !slices.Contains(s.origins, origin) {
			s.origins = append(s.origins, origin)
		}
		if len(s.routes) == 0 || s.routes[len(s.routes)-1].operation != o {
			s.routes = append(s.routes, added)
		}
	}
}

func (r *reader) serverURLs(top, item, op node) (urls []string) {
	if r.version == version20 {
		base := "/" + strings.TrimLeft(top.Get("basePath").Str(), "/")
		if host := top.Get("host").Str(); host != "" {
			return []string{"http://" + host + base, "https://" + host + base}
		}
		return []string{base}
	}
	for _, s := range inherited("servers", top, item, op).Items() {
		spellings := []string{s.Get("url").Str()}
		for _, variable := range s.Get("variables").Members() {
			var next []string
			for _, value := range append(slices.Clone(variable.Value.Get("enum").Items()), variable.Value.Get("default")) {
				for _, spelling := range spellings {
					next = append(next, strings.ReplaceAll(spelling, "{"+variable.Key+"}", value.Text()))
				}
			}
			slices.Sort(next)
			spellings = slices.Compact(next)
			if len(spellings) > maxSpellings || len(spellings[0]) > maxServerURL {
				r.fail(top.of(s).errorf("the server's variables make more than %d addresses, or one that is too long", maxSpellings))
				return nil
			}
		}
		urls = append(urls, spellings...)
	}
	if urls == nil {
		return []string{"/"}
	}
	return urls
}

const (
	maxSpellings = 1000
	maxServerURL = 2000
)

// splitServer puts up with a host that is no host, such as one with a variable that nothing defines.
func (r *reader) splitServer(address string) (origin, base string) {
	if before, rest, absolute := strings.Cut(address, "//"); absolute && (before == "" || strings.HasSuffix(before, ":")) {
		host, path, _ := strings.Cut(rest, "/")
		return browser.WebOrigin(before + "//" + host), strings.TrimRight("/"+unescaped(path), "/")
	}
	from := &url.URL{Path: "/"}
	if r.address != nil {
		from.Path = r.address.Path
	}
	return "", strings.TrimRight(from.ResolveReference(&url.URL{Path: unescaped(address)}).Path, "/")
}

// A match says what a request is to a document.
type match struct {
	server    *server // nil if the request is under none
	operation *operation
	values    map[string]string // of the path's parameters
	knownPath bool              // the document has the path, if only for other methods
}

func (d *document) match(req *contract.Request) (m match) {
	origin := browser.WebOrigin(req.URL.String())
	serves := d.address != nil && browser.WebOrigin(d.address.String()) == origin
	for _, s := range d.servers {
		if !req.ToApp && !serves && !slices.Contains(s.origins, origin) {
			continue
		}
		parts, under := s.partsOf(req.URL)
		if !under {
			continue
		}
		m.server = cmp.Or(m.server, s)
		values := map[string]string{}
		for _, r := range s.routes {
			if !slices.EqualFunc(r.segments, parts, func(s segment, part string) bool { return s.match(part, values) }) {
				continue
			}
			if r.method == req.Method {
				return match{s, r.operation, r.values(parts), true}
			}
			m.knownPath = true
		}
	}
	if serves && m.operation == nil && req.URL.Path == d.address.Path {
		return match{}
	}
	return m
}

func (r route) values(parts []string) map[string]string {
	values := map[string]string{}
	for i, s := range r.segments {
		s.match(parts[i], values)
	}
	return values
}

// partsOf returns the segments of a URL's path that follow the base.
func (s *server) partsOf(address *url.URL) (parts []string, under bool) {
	for part := range strings.SplitSeq(address.EscapedPath(), "/") {
		parts = append(parts, unescaped(part))
	}
	base := strings.Split(s.base, "/")
	switch {
	case len(parts) < len(base) || !slices.Equal(parts[:len(base)], base):
		return nil, false
	case len(parts) == len(base):
		return []string{""}, true
	}
	return parts[len(base):], true
}

func (d *document) Find(req *contract.Request) (operation string, check bool) {
	m := d.match(req)
	if m.operation != nil {
		return m.operation.name(), true
	}
	return "", m.server != nil && (!req.Load || m.server.base != "")
}
