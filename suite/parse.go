package suite

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/tags"
)

var fileKeys = sync.OnceValue(param.Of[format.File])

// Parse reads one document and finds every problem that it has by itself;
// [Suite.With] adds those that involve other files. The path is "" for a
// sequence that is only in memory. A nil Validator accepts every step.
func Parse(path string, doc jsonv.Value, v Validator) *Sequence {
	seq := &Sequence{Path: path, Document: doc}
	file := object{seq: seq, value: doc, keys: fileKeys()}
	if doc.Kind() == jsonv.Object {
		readFields(file)
		readAllow(file)
		readTags(file)
		readParams(file)
		readCases(file)
		readConnections(file)
		readEmulation(file, v)
		readSteps(file, v)
		seq.applyRules(v)
	} else {
		seq.tagsUnreadable = true
		file.errorf(doc, `a sequence must be a JSON object, not %s; keep data in a folder whose name starts with "_"`, describe(doc))
	}
	seq.nameByPath()
	seq.listCalls()
	byLine := func(a, b Problem) int { return a.Line - b.Line }
	slices.SortStableFunc(seq.Errors, byLine)
	slices.SortStableFunc(seq.Warnings, byLine)
	return seq
}

func readFields(file object) {
	file.unknownKeys(file.warnf)
	seq := file.seq
	seq.Name = readName(file)
	seq.Rules = readRules(file)
	seq.ID = file.text("id")
	file.get("createdAt")
	seq.Description = file.text("description")
	seq.ExpectedOutcome = file.text("expectedOutcome")
	seq.RecordedConnection = file.text("recordedConnection")
	seq.StartURL = strings.TrimSpace(file.text("startUrl"))
	seq.Sockets = file.list("requiredSockets")
	seq.Auth = readAuth(file)
	seq.Skip = file.filled("skip")
	seq.Quarantine = file.filled("quarantine")
	seq.AuditIgnore = file.list("auditIgnore")
	for _, glob := range seq.AuditIgnore {
		if _, err := urlglob.Compile(glob); err != nil {
			file.errorf(file.value.Get("auditIgnore"), `"auditIgnore": %v`, err)
		}
	}
	for _, lock := range file.list("locks") {
		if lock = strings.TrimSpace(lock); !slices.Contains(seq.Locks, lock) {
			seq.Locks = append(seq.Locks, lock)
		}
	}
}

// readName defaults to the path, which a sequence in memory lacks.
func readName(file object) string {
	if file.has("name") || file.seq.Path == "" {
		return file.required("name")
	}
	return format.TrimExt(file.seq.Path)
}

func readRules(file object) int {
	given := file.get("rules")
	if given.IsZero() {
		return 0
	}
	if !given.Decimal().IsWhole() {
		file.errorf(given, `"rules" must be a whole number, not %s`, given.Text())
		return 0
	}
	number := int(max(math.MinInt32, min(given.Num(), math.MaxInt32)))
	if err := rules.Check(number); err != nil {
		file.errorf(given, "%v", err)
	}
	return number
}

// A flawFinder is a [Validator] that knows what a file's steps would ignore.
type flawFinder interface {
	LoadFlaws(seq *Sequence) []Problem
}

// applyRules adds the errors of the rule set that the file names.
func (s *Sequence) applyRules(v Validator) {
	switch {
	case s.Rules > rules.Latest: // whatever else is unknown may be known to a later seqtest
		s.Errors = []Problem{{s.Document.Get("rules").Line(), rules.Check(s.Rules).Error()}}
		s.Warnings = nil
	case rules.Of(s.Rules).RefuseIgnored:
		s.Errors = append(s.Errors, s.Warnings...)
		s.Warnings = nil
		if finder, ok := v.(flawFinder); ok {
			s.Errors = append(s.Errors, finder.LoadFlaws(s)...)
		}
	}
}

func readAuth(o object) string {
	target := o.filled("auth")
	if target != "" {
		place := strings.TrimSpace(o.place + " auth")
		o.seq.calls = append(o.seq.calls, call{callAuth, target, place, o.value.Get("auth").Line()})
	}
	return target
}

func readTags(file object) {
	before := len(file.seq.Errors)
	valid := file.list("tags")
	for _, item := range file.value.Get("tags").Items() {
		if strings.TrimSpace(item.Str()) == "" {
			continue // list has reported it
		}
		if _, err := tags.Normalize([]string{item.Str()}); err != nil {
			file.errorf(item, "%v", err)
			valid = slices.DeleteFunc(valid, func(tag string) bool { return tag == item.Str() })
		}
	}
	file.seq.Tags, _ = tags.Normalize(valid) // each has passed by itself
	file.seq.tagsUnreadable = len(file.seq.Errors) > before
}

func readParams(file object) {
	declared := map[string]string{}
	file.each("params", "param", func(o object) {
		o.unknownKeys(o.warnf)
		p := Param{
			Name:        o.required("name"),
			Type:        o.filled("type"),
			Default:     o.value.Get("default"),
			Required:    o.get("required").Bool(),
			Description: o.text("description"),
			Example:     o.value.Get("example"),
			Line:        o.value.Line(),
		}
		if o.oneOf("type", p.Type) && p.Type != "" {
			if !o.has("default") {
				p.Default = jsonv.Value{}
			} else if p.Default.Kind().String() != p.Type {
				o.errorf(p.Default, `"default" must be of type %s, not %s`, p.Type, describe(p.Default))
			}
		}
		claim(declared, o, "name", p.Name)
		file.seq.Params = append(file.seq.Params, p)
	})
}

// claim records that o uses a value which must be unique, unless it is taken.
func claim(taken map[string]string, o object, key, value string) {
	if first, ok := taken[value]; ok {
		o.errorf(o.value.Get(key), "%s %q is already used by %s", key, value, first)
	} else if value != "" {
		taken[value] = o.place
	}
}

func (s *Sequence) nameByPath() {
	if s.Name == "" {
		s.Name, s.nameless = format.TrimExt(s.Path), true
	}
}

func (s *Sequence) listCalls() {
	listed := map[string]bool{}
	for _, c := range s.calls {
		if c.kind != callByID && !listed[c.target] {
			listed[c.target] = true
			s.Calls = append(s.Calls, c.target)
		}
	}
}
