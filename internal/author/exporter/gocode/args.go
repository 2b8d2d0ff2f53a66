package gocode

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/plan"
)

// resolveArgs takes the arguments from flags and defaults alone. Those of the environment or the settings may be secrets.
func (g *generator) resolveArgs() {
	g.at("params")
	given := g.Settings.FlagPairs("args")
	for _, p := range g.Sequence.Params {
		_, isSet := g.Settings.Args[p.Name]
		if _, byFlag := given[p.Name]; isSet && !byFlag {
			g.warn("the value that SEQTEST_ARG or the settings give %q is not written into the test; give it with --arg, or make {{env:NAME}} its default", p.Name)
		}
	}
	var err error
	if g.args, err = plan.ResolveArgs(g.Sequence, jsonv.Value{}, given); err != nil {
		g.refuse("%v; give it a default, or a value with --arg", err)
	}
}

// argsUse finds a use of args in a script, with the names that it reads if they are written out.
var argsUse = regexp.MustCompile(`\{([\w$\s,:]*)\}\s*=\s*args\s*(?:;|\n|$)|(?:^|\.\.\.|[^\w$.])args\b(?:\??\.([\pL\pN_$]+)|\[['"]([^'"\\]*)['"]\])?`)

// argsRead returns the names that a script reads of args, and whether it may read any other.
func argsRead(script string) (names []string, all bool) {
	for _, use := range argsUse.FindAllStringSubmatch(script, -1) {
		all = all || use[1]+use[2]+use[3] == "" || use[2] == "hasOwnProperty"
		names = append(names, use[2], use[3])
		for field := range strings.SplitSeq(use[1], ",") {
			name, _, _ := strings.Cut(field, ":")
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names, all
}

// withArgs gives a script the arguments that it reads, on its first line so that its lines keep their numbers.
func (g *generator) withArgs(script string) string {
	names, all := argsRead(script)
	read := jsonv.NewObject()
	for _, m := range g.args.Members() {
		if all || slices.Contains(names, m.Key) {
			read = read.With(m.Key, m.Value)
		}
	}
	if len(read.Members()) == 0 {
		return script
	}
	if all {
		g.warn("the script may read any of args, so every argument is written into it; args.NAME takes only that one")
	}
	return "{ const args = " + read.String() + "; " + script + "\n}"
}
