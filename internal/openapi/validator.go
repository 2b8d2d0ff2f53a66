package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
)

// A schema is that of one body, parameter or header.
type schema struct {
	*shape
	at        node
	root      *def
	validator *validator
}

// schema returns nil if there is none.
func (r *reader) schema(n node, d direction) *schema {
	if n.Kind() <= jsonv.Null {
		return nil
	}
	return &schema{shape: r.shape(n), at: n, root: r.def(n, d), validator: r.validator}
}

// A validator has the library apply a document's defs. It compiles each when a value first meets it.
type validator struct {
	defs []*def // by id

	mu       sync.Mutex // held for a whole validation, since the library has no way to pass one to a keyword
	compiler *jsonschema.Compiler
	compiled map[*def]*jsonschema.Schema
	current  *validation
	// longConstant says that a const or enum has a list longer than a head. The library refuses a head by it and asks no further.
	longConstant bool
}

// A validation is the check of one value.
type validation struct {
	left      int // how many more schemas it may apply
	underWay  map[application]bool
	inexact   bool // a number in the value has a stand-in
	flawsFit  bool
	firstFlaw *misfit
	broken    error // why there is no answer

	flat         *flattener // of the value, or of the item of a long list that is being checked
	misfitValues int        // in the items of long lists that do not fit
	stoppedEarly bool       // since those were too many
}

// An application is a def, and how deep in the whole value the one is that it is applied to.
type application struct {
	def   *def
	depth int
}

func newValidator() *validator {
	v := &validator{compiler: jsonschema.NewCompiler(), compiled: map[*def]*jsonschema.Schema{}}
	v.compiler.DefaultDraft(jsonschema.Draft2020)
	v.compiler.UseLoader(jsonschema.SchemeURLLoader{}) // which loads nothing
	v.compiler.UseRegexpEngine(v.pattern)
	v.compiler.RegisterVocabulary(&jsonschema.Vocabulary{URL: "urn:seqtest:openapi", Compile: v.ownKeywords})
	v.compiler.AssertVocabs()
	return v
}

// defURL is followed by a def's id.
const defURL = "def:///"

func (v *validator) compile(d *def) (*jsonschema.Schema, error) {
	if compiled := v.compiled[d]; compiled != nil {
		return compiled, nil
	}
	f := flattener{room: math.MaxInt}
	plain, err := f.plain(d.value)
	if f.inexact {
		err = errHugeNumber
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.source.position(), err)
	}
	address := fmt.Sprint(defURL, d.id)
	_ = v.compiler.AddResource(address, plain) // it is there already if it has failed to compile
	compiled, err := v.compiler.Compile(address)
	if err != nil {
		return nil, fmt.Errorf("%s: invalid schema: %w", d.source.position(), err)
	}
	v.compiled[d] = compiled
	return compiled, nil
}

// misfits lists every way in which a value, which is at path, does not fit. An error means that there is no answer.
func (s *schema) misfits(value jsonv.Value, path string) (found []misfit, err error) {
	for _, f := range []flattener{{room: fewValues}, {room: mostValues, cuts: true}, {room: mostValues}} {
		if found, err = s.misfitsThrough(&f, value, path); !errors.Is(err, errTooManyValues) {
			break
		}
	}
	return found, err
}

func (s *schema) misfitsThrough(f *flattener, value jsonv.Value, path string) ([]misfit, error) {
	plain, err := f.plain(value)
	if err != nil {
		return nil, err
	}
	v := s.validator
	v.mu.Lock()
	defer v.mu.Unlock()
	defer func() { v.current = nil }() // it holds the value
	root, err := v.compile(s.root)
	if err != nil {
		return nil, err
	}
	list := func(run *validation) []misfit {
		run.flat = f
		run.left = applicationsFor(f.values)
		if len(f.cut) > 0 {
			run.left = applicationsFor(math.MaxInt)
		}
		run.underWay = map[application]bool{{s.root, 0}: true}
		run.inexact = f.inexact
		v.current = run
		failure, _ := errors.AsType[*jsonschema.ValidationError](root.Validate(plain))
		if v.longConstant && len(f.cut) > 0 {
			run.giveUp(errTooManyValues)
		}
		if failure == nil || run.broken != nil {
			return nil
		}
		causes := causesOf(failure)
		if run.stoppedEarly || len(causes) > mostMisfits {
			run.giveUp(errTooManyMisfits)
		}
		return v.misfitsOf(causes[:min(len(causes), mostMisfits)], value, path)
	}
	strict := &validation{}
	found := list(strict)
	if strict.firstFlaw == nil || strict.broken != nil {
		return found, strict.broken
	}
	// No value fits a flawed schema, which "not" or "oneOf" could turn into a pass. So see if the answer hangs on that.
	lenient := &validation{flawsFit: true}
	if hasOthers(list(lenient), found) {
		strict.firstFlaw.path = path
		found = append(found, *strict.firstFlaw)
	}
	return found, lenient.broken
}

// applicationsFor bounds the work on so many values, since a few references can make it exponential.
func applicationsFor(values int) int {
	const first, each, most = 100_000, 5_000, 50_000_000
	return min(first+each*min(values, most/each), most)
}

// A pattern is a [jsonschema.Regexp] that is compiled when text first meets it, so that a broken one counts only then.
type pattern struct {
	source    string
	match     func(string) (bool, error)
	validator *validator
}

func (v *validator) pattern(source string) (jsonschema.Regexp, error) {
	return &pattern{source: source, validator: v}, nil
}

func (p *pattern) String() string { return p.source }

func (p *pattern) MatchString(text string) bool {
	run := p.validator.current
	if run.broken != nil {
		return false
	}
	if p.match == nil {
		p.match = matcherOf(p.source)
	}
	matched, err := p.match(text)
	if err != nil {
		run.giveUp(fmt.Errorf("invalid schema: %w", err))
	}
	return matched
}

func (run *validation) giveUp(why error) { run.broken = cmp.Or(run.broken, why) }

// matcherOf leaves to JavaScript's syntax what Go's does not have, such as looking ahead.
func matcherOf(source string) func(string) (bool, error) {
	if re, err := regexp.Compile(source); err == nil {
		return func(text string) (bool, error) { return re.MatchString(text), nil }
	}
	re, err := jsregex.Compile(source, "")
	if err != nil {
		return func(string) (bool, error) { return false, err }
	}
	return re.Match
}
