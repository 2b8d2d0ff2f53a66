package step

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Trait is something that a step is or does. The runner, the plan and the
// checks go by traits, and never by a tool's name. Traits combine with |.
type Trait uint32

// The traits.
const (
	Opens     Trait = 1 << iota // it opens or manages connections, so it needs a browser though no page
	Launches                    // if it comes before every other browser step, its connection is the run's
	Navigates                   // it drives a page, which must then have the sockets that the file requires
	Loads                       // it leaves the page for a URL of its own, so startUrl need not be opened first
	Prepares                    // it must come before the page loads, and needs no page loaded
	Input                       // it acts as a person does
	Types                       // its "text" is recorded text, which a variable may replace
	Check                       // it can fail on what the app did
	Observes                    // it only looks, so it is never what made a page write
	Sleeps                      // it waits for a fixed time
	Requests                    // it sends a request, whose status only a Check looks at
	Writes                      // its request cannot be taken back
	Splices                     // the steps of its sequence stand in its place
	Repeats                     // it runs its steps until they pass
	Replays                     // it starts another sequence as a run would
	Scripted                    // code decides which steps it calls and which variables it reads
	Agent                       // that code is not in the file
	InGo                        // it is the user's Go code, which may make any steps
	NamesHost                   // it works only if the app's URL has a host name, and not an IP address
	Confined                    // it reaches nothing but its pages, the URLs that it is given, and what it asks of its Host
)

type traitRule struct {
	traits Trait
	holds  func(params jsonv.Value) bool // nil for always
}

// With adds traits.
func (d Def) With(traits Trait) Def { return d.WithIf(traits, nil) }

// WithIf adds traits that depend on the parameters as they are written.
func (d Def) WithIf(traits Trait, holds func(params jsonv.Value) bool) Def {
	d.traits = append(slices.Clip(d.traits), traitRule{traits, holds})
	return d
}

// Reading sets Files.
func (d Def) Reading(files func(params jsonv.Value) []string) Def {
	d.Files = files
	return d
}

// FilesIn is for [Def.Reading]: a parameter names a file, or a list of them.
func FilesIn(name string) func(params jsonv.Value) []string {
	return func(params jsonv.Value) (files []string) {
		params.Get(name).EachString(func(file string) { files = append(files, file) })
		return files
	}
}

// Given is for [Def.WithIf]: it holds if any of these parameters is given.
func Given(names ...string) func(params jsonv.Value) bool {
	return func(params jsonv.Value) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !params.Get(name).IsZero() })
	}
}

func (d *Def) traitsOf(params jsonv.Value) (traits Trait) {
	for _, rule := range d.traits {
		if rule.holds == nil || rule.holds(params) {
			traits |= rule.traits
		}
	}
	return traits
}
