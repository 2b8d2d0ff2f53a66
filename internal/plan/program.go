package plan

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// A Step is a step of a file.
type Step struct {
	step.Resolved
	Sequence    *suite.Sequence
	Teardown    bool
	InList      bool              // a parameter of another step holds it
	Place       string            // such as "step 2 > then step 1"
	Callees     []*suite.Sequence // the sequences that it runs, as far as they are known
	HidesCallee bool              // it runs one that a token names
}

// A Program is a compiled sequence. Nobody may change it.
type Program struct {
	Sequence        *suite.Sequence
	Steps, Teardown []*Step // the file's own
	Written         []*Step // those, each with the steps in its lists after it

	// Reached is every step that the run may come to: its own and, after the step
	// that first calls it, those of each sequence that it runs. An auth sequence is
	// a run of its own, and is left out of these and of the next six fields.
	Reached     []*Step
	Connections []string // every name that the steps and their files use, sorted
	Launch      *Step    // the file's launch that precedes every browser step, or nil
	Opens       bool     // the file declares a connection, or a step or its sockets need a browser
	LogsNetwork bool     // pages must log their requests from the start
	LogsSockets bool     // and their WebSockets
	// OnlyWatchesSockets says that the file requires sockets, which only its first page can open.
	OnlyWatchesSockets bool

	// The rest takes in the auth sequences too.
	AllSequences []*suite.Sequence
	AllSteps     []*Step
	Locks        []string
	Profiles     []string // sorted, so that two processes cannot each wait for the other's
	UsesBrowser  bool
	// MayUseBrowser holds too if code, or a sequence that a token names, decides that.
	MayUseBrowser bool
	// SharesBrowser says that it is known to use the shared browser. One with a profile may use none but its own.
	SharesBrowser bool
	// Confined says that nothing in its files leads away from the base URL: every step is known and
	// is [step.Confined], the base URL replaces the host of every URL, and there is no profile.
	Confined bool
}

// Runs reports whether the sequence has loaded, and does not ask to be skipped.
func (p *Program) Runs() bool { return len(p.Sequence.Errors) == 0 && p.Sequence.Skip == "" }

// readRun fills in what follows from Reached, whose sequences are given.
func (p *Program) readRun(sequences []*suite.Sequence) {
	if test := p.Sequence.GoTest; test != nil {
		p.LogsNetwork = test.LogsNetwork
		p.LogsSockets = test.LogsNetwork
	}
	var names []string
	for _, seq := range sequences {
		for _, c := range seq.Connections {
			names = append(names, c.Reference)
		}
		p.LogsSockets = p.LogsSockets || len(seq.Sockets) > 0
	}
	for _, s := range p.Reached {
		names = append(names, s.Connection())
		for _, name := range s.Texts(param.Connection, param.NewName, param.Popup) {
			names = append(names, suite.NormalizeReference(name))
		}
		p.LogsNetwork = p.LogsNetwork || s.Needs.Network
		p.LogsSockets = p.LogsSockets || s.Needs.Network || s.Needs.Sockets
	}
	p.Connections = sortedSet(names)

	first := slices.IndexFunc(p.Reached, (*Step).UsesBrowser)
	p.Opens = first >= 0 || opensPage(p.Sequence)
	drivesPage := func(s *Step) bool { return s.Needs.Page && !s.Teardown }
	p.OnlyWatchesSockets = len(p.Sequence.Sockets) > 0 && len(p.Sequence.Connections) == 0 && !slices.ContainsFunc(p.Reached, drivesPage)
	if first >= 0 && p.Reached[first].Is(step.Launches) && slices.Contains(p.Steps, p.Reached[first]) {
		p.Launch = p.Reached[first]
	}
}

// readAll fills in what follows from AllSequences and AllSteps.
func (p *Program) readAll() {
	var urls []string
	for _, seq := range p.AllSequences {
		p.Locks = append(p.Locks, seq.Locks...)
		urls = append(urls, seq.StartURL)
		for _, c := range seq.Connections {
			urls = append(urls, c.URL)
		}
	}
	for _, s := range p.AllSteps {
		urls = append(urls, s.Texts(param.URL)...)
	}
	p.Profiles = profiles(p.AllSequences, p.AllSteps)
	p.Confined = len(p.Profiles) == 0 && !slices.ContainsFunc(p.AllSteps, mayLeave) && !slices.ContainsFunc(urls, escapesBase)
	p.UsesBrowser = usesBrowser(p.AllSequences, p.AllSteps)
	hidesSteps := func(s *Step) bool { return s.HidesCallee || s.Is(step.Scripted|step.InGo) }
	p.MayUseBrowser = p.UsesBrowser || p.Sequence.GoTest != nil || slices.ContainsFunc(p.AllSteps, hidesSteps)
}

// URLs returns those that show the origins on which the run was recorded.
func (p *Program) URLs() (urls []string) {
	var last *suite.Sequence
	for _, s := range p.Reached {
		urls = append(urls, s.Texts(param.URL, param.Origin)...)
		if s.Sequence == last {
			continue
		}
		last = s.Sequence
		urls = append(urls, last.StartURL)
		for _, c := range last.Connections {
			urls = append(urls, c.URL)
		}
	}
	return urls
}

func mayLeave(s *Step) bool {
	return !s.Is(step.Confined) || s.HidesCallee || s.Text(param.Profile) != ""
}

// escapesBase reports whether a URL may lead elsewhere although there is a base URL.
func escapesBase(url string) bool {
	url = strings.ToLower(strings.TrimSpace(url))
	if scheme, rest, absolute := strings.Cut(url, "://"); absolute && !strings.ContainsAny(scheme, "/?#") {
		if scheme != "http" && scheme != "https" {
			return true
		}
		url = rest
	}
	host, _, _ := strings.Cut(url, "/")
	return strings.Contains(host, "{{") || strings.HasPrefix(url, "//")
}

// opensPage reports whether a file's header calls for a page, whatever its steps are.
func opensPage(seq *suite.Sequence) bool {
	return len(seq.Connections) > 0 || len(seq.Sockets) > 0 && seq.StartURL != ""
}

func usesBrowser(sequences []*suite.Sequence, steps []*Step) bool {
	return slices.ContainsFunc(sequences, opensPage) || slices.ContainsFunc(steps, (*Step).UsesBrowser)
}

func profiles(sequences []*suite.Sequence, steps []*Step) []string {
	var names []string
	for _, seq := range sequences {
		for _, c := range seq.Connections {
			names = append(names, c.Profile)
		}
	}
	for _, s := range steps {
		if name := s.Text(param.Profile); name != "" && suite.ValidProfile(name) == nil {
			names = append(names, name)
		}
	}
	return sortedSet(names)
}

// sortedSet leaves out repeats and "".
func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
