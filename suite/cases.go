package suite

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/wording"
)

// A Case is one set of arguments that a file is run with.
type Case struct {
	Name string
	Args jsonv.Value // an object, whose strings may hold tokens
	Line int
}

// readCases needs the params. Rule set 1 ignores unknown keys, and "cases" was one:
// so where it can only be a note, what would be an error is a warning, and the file runs once.
func readCases(file object) {
	cases, given := file.value.Lookup("cases")
	if !given {
		return
	}
	seq, before := file.seq, len(file.seq.Errors)
	readEachCase(file, cases)
	if (len(seq.Errors) > before || seq.IsHelper()) && mayBeNote(file, cases) {
		seq.Errors, seq.Cases = seq.Errors[:before], nil
		file.warnf(cases, `"cases" is ignored, since it gives no argument that the file reads; write it as {"NAME": {"ARG": VALUE}}, or call it "_cases"`)
	}
}

// mayBeNote reports whether the file could run as it is if "cases" meant nothing.
func mayBeNote(file object, cases jsonv.Value) bool {
	seq := file.seq
	if rules.Of(seq.Rules).RefuseIgnored || !file.has("name") || strings.EqualFold(path.Ext(seq.Path), ".jsonc") {
		return false
	}
	text := file.value.Without("cases").String()
	if strings.Contains(text, "args.") && len(seq.Params) == 0 && !seq.IsHelper() {
		return false
	}
	all := slices.Clone(cases.Items())
	for _, m := range cases.Members() {
		all = append(all, m.Value)
	}
	for _, args := range all {
		for _, m := range args.Members() {
			if strings.Contains(text, "args."+m.Key) || slices.ContainsFunc(seq.Params, func(p Param) bool { return p.Name == m.Key }) {
				return false
			}
		}
	}
	return true
}

// readEachCase takes no key for an annotation, and null is not a way
// to leave one out: either would keep a case from running.
func readEachCase(file object, cases jsonv.Value) {
	switch {
	case cases.Kind() != jsonv.Object:
		file.errorf(cases, `"cases" must be an object, such as {"empty": {"title": ""}}, not %s`, describe(cases))
	case len(cases.Members()) == 0:
		file.errorf(cases, `"cases" is empty, so nothing would run`)
	}
	taken := map[string]string{}
	for _, m := range cases.Members() {
		o := object{seq: file.seq, value: m.Value, place: fmt.Sprintf("case %q", m.Key)}
		level := gotest.Level(m.Key)
		switch {
		case strings.TrimSpace(m.Key) == "":
			o.errorf(m.Value, "its name is empty")
		case m.Value.Kind() != jsonv.Object:
			o.errorf(m.Value, "it must be an object of arguments, not %s", describe(m.Value))
		case taken[level] != "":
			o.errorf(m.Value, "its Go test name %q is also that of %s; rename one", level, taken[level])
		default:
			taken[level] = o.place
			checkCaseArgs(o)
			file.seq.Cases = append(file.seq.Cases, Case{m.Key, m.Value, m.Value.Line()})
		}
	}
	slices.SortFunc(file.seq.Cases, func(a, b Case) int { return strings.Compare(a.Name, b.Name) })
}

// checkCaseArgs leaves a missing argument to the run, which may be given it.
func checkCaseArgs(o object) {
	var names []string
	for _, p := range o.seq.Params {
		names = append(names, p.Name)
		if value := o.value.Get(p.Name); p.Type != "" && !value.IsZero() && value.Kind().String() != p.Type {
			o.errorf(value, "%q must be of type %s, not %s", p.Name, p.Type, describe(value))
		}
	}
	for _, m := range o.value.Members() {
		if names != nil && !slices.Contains(names, m.Key) {
			o.errorf(m.Value, "the file has no param %q; %s", m.Key, wording.Choices("it has", names))
		}
	}
}

// EachCase returns what runs for s: a copy for each of its cases, or
// s itself if it has none or cannot be loaded.
func (s *Sequence) EachCase() []*Sequence {
	if len(s.Cases) == 0 || len(s.Errors) > 0 {
		return []*Sequence{s}
	}
	each := make([]*Sequence, len(s.Cases))
	for i, c := range s.Cases {
		one := *s
		one.Cases = nil
		one.Case = c
		each[i] = &one
	}
	return each
}

// findCase returns the file itself if it cannot be loaded, since its cases are then unknown.
func (s *Sequence) findCase(name string) (*Sequence, error) {
	for _, one := range s.EachCase() {
		if len(one.Errors) > 0 || one.Case.Name != "" && gotest.Level(one.Case.Name) == gotest.Level(name) {
			return one, nil
		}
	}
	return nil, &FindError{message: fmt.Sprintf("%s has no case %q; %s", s.label(), name, wording.Choices("it has", s.caseLevels()))}
}

func (s *Sequence) caseLevels() (levels []string) {
	for _, c := range s.Cases {
		levels = append(levels, gotest.Level(c.Name))
	}
	return levels
}

// CheckSingle refuses a file with cases, for whatever takes one run.
func (s *Sequence) CheckSingle() error {
	levels := s.caseLevels()
	if levels == nil {
		return nil
	}
	return fmt.Errorf("%q has cases (%s); name one, as %q", s.Name, wording.List(levels, maxListed), s.Name+"/"+levels[0])
}

// CheckCallable refuses a file with cases, as a helper or an auth.
func (s *Sequence) CheckCallable() error {
	if len(s.Cases) == 0 {
		return nil
	}
	return fmt.Errorf(`%q has cases, so it cannot be called; move the steps to a helper with "params", and call that from both`, s.Name)
}

// FindCase is [Suite.Find] that also takes one case of a file, as NAME/CASE.
// The case may be spelled as in its Go test's name, and must be if it has a slash.
func (s *Suite) FindCase(name string) (*Sequence, error) {
	file, caseName := s.cutCase(name)
	seq, err := s.Find(file)
	if err != nil || caseName == "" {
		return seq, err
	}
	return seq.findCase(caseName)
}

// cutCase leaves whole a name that finds a file, or whose start finds none that may have cases.
func (s *Suite) cutCase(name string) (file, caseName string) {
	file, caseName = gotest.CutCase(name)
	mayHaveCases := func(seq *Sequence) bool { return len(seq.Cases) > 0 || len(seq.Errors) > 0 }
	if caseName == "" || s.lookup(name) != nil || !slices.ContainsFunc(s.lookup(file), mayHaveCases) {
		return name, ""
	}
	return file, caseName
}

// id is the path, with the case if this is one.
func (s *Sequence) id() string { return gotest.ID(s.Path, s.Case.Name) }
