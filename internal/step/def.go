// Package step says what a step is: a [Def] holds its parameters, its doc line
// and its code, a [Table] lists them all, and a [Host] is what they run against.
// Load checks, schemas and the step reference all derive from the table.
package step

import (
	"context"
	"reflect"
	"slices"
	"strconv"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

// A Class says where a step can be used.
type Class uint8

// The classes of step.
const (
	Core    Class = iota // in files, scripts and live calls
	Debug                // the debugger's; used as Core is
	Flow                 // only in files: it runs other sequences, scripts or programs
	NoOp                 // passes, and is shown as ignored
	Refused              // a load error
)

// Needs is what must be ready before a step runs.
type Needs struct {
	Page    bool // the step's connection
	Network bool // a log of the requests made before it
	Sockets bool // a log of the WebSockets
	Command bool // leave to start programs
}

// A Def is one action of one tool. Its methods return changed copies.
type Def struct {
	Tool   string
	Action string // empty if the tool has no actions
	Doc    string // for a Refused step, the reason
	Class  Class
	Params []param.Param
	// Example is the params of a typical use, less "action", as the members of a JSON object. It may be empty.
	Example string
	// Everyday steps come first in the reference.
	Everyday bool
	// Exploring steps are those that an agent needs besides the everyday ones. The two make up MCP's core tools.
	Exploring bool
	// Open steps take any parameters.
	Open bool
	// Unbounded steps keep their own time, and are bound by the run's total only.
	Unbounded bool

	// Needs is given the parameters as they are written, tokens and all.
	Needs func(params jsonv.Value) Needs
	// Refuse finds the faults that stop a file from loading. It may be nil.
	Refuse func(params jsonv.Value) error
	// Flaws finds those of the step's own parameters, with or without their tokens. It may be nil.
	Flaws func(params jsonv.Value) []Flaw
	// Summary names the step in a report, such as: click "#pay".
	Summary func(params jsonv.Value) string
	// ShowsTokens keeps the tokens in the summary, where they say more than their values.
	ShowsTokens bool
	// MayBeMissing names a parameter that is null if its token leads to no key, or gives "". It may be nil.
	MayBeMissing func(params jsonv.Value) string
	// OwnWords are the members of the output whose text never comes from the page.
	OwnWords []string
	// Files names those that the step reads, as they are written. It may be nil.
	Files func(params jsonv.Value) []string

	traits []traitRule
	typ    reflect.Type
	saves  bool // the last of Params is that of [Def.Saving], and no field of typ
	run    func(context.Context, Host, any) (any, error)
}

// Define returns a step that needs no page. P is a struct with a field for each
// parameter (see [param.Param] for the tags) and, optionally, a Validate method for
// the rules that involve several. What run returns is the step's output.
func Define[P any](tool, action, doc string, run func(context.Context, Host, P) (any, error)) Def {
	typ := reflect.TypeFor[P]()
	d := Def{Tool: tool, Action: action, Doc: doc, typ: typ, Open: typ == reflect.TypeFor[jsonv.Value]()}
	if !d.Open {
		d.Params = param.OfType(typ)
	}
	d.run = func(ctx context.Context, h Host, p any) (any, error) { return run(ctx, h, p.(P)) }
	return d.Called(d.Name()).Needing(Needs{})
}

// OnPage returns a step that acts on its connection's page.
func OnPage[P any](tool, action, doc string, run func(context.Context, Host, *browser.Page, P) (any, error)) Def {
	return Define(tool, action, doc, func(ctx context.Context, h Host, p P) (any, error) {
		page, err := h.Page(ctx)
		if err != nil {
			return nil, err
		}
		return run(ctx, h, page, p)
	}).Needing(Needs{Page: true})
}

// Ignore returns a step that does nothing, whatever its parameters.
func Ignore(tool, action, doc string) Def {
	return Define(tool, action, doc, func(context.Context, Host, jsonv.Value) (any, error) { return nil, nil }).As(NoOp)
}

// Refuse returns a step that no file may hold.
func Refuse(tool, action, reason string) Def { return Ignore(tool, action, reason).As(Refused) }

// As sets the class.
func (d Def) As(class Class) Def {
	d.Class = class
	return d
}

// ForAgents makes the step an exploring one.
func (d Def) ForAgents() Def {
	d.Exploring = true
	return d
}

// Needing sets needs that do not depend on the parameters.
func (d Def) Needing(needs Needs) Def {
	return d.NeedingBy(func(jsonv.Value) Needs { return needs })
}

// NeedingBy sets needs that do.
func (d Def) NeedingBy(needs func(params jsonv.Value) Needs) Def {
	d.Needs = needs
	return d
}

// SelfTimed frees the step from the step timeout.
func (d Def) SelfTimed() Def {
	d.Unbounded = true
	return d
}

// Refusing adds a check that is made when a file loads, and again on the interpolated parameters.
func (d Def) Refusing(check func(params jsonv.Value) error) Def {
	d.Refuse = check
	return d
}

// Summarized replaces the way in which reports name the step.
func (d Def) Summarized(summary func(params jsonv.Value) string) Def {
	d.Summary = summary
	return d
}

// Name returns the tool and, if there is one, the action.
func (d *Def) Name() string {
	if d.Action == "" {
		return d.Tool
	}
	return d.Tool + " " + d.Action
}

// Called has reports name the step by these words and its main parameter. They
// never show text or values, which may be secrets that nobody knows of yet.
func (d Def) Called(name string) Def {
	return d.Summarized(func(params jsonv.Value) string {
		for _, key := range []string{"selector", "url", "reference", "name", "key", "db", "pattern", "scenario"} {
			if v := params.Get(key); v.Kind() == jsonv.String {
				return name + " " + Quote(v.Str())
			}
		}
		return name
	})
}

// Calls returns the names of the sequences that the step runs, and whether a token hides one.
func (d *Def) Calls(params jsonv.Value) (names []string, hidden bool) {
	for i := range d.Params {
		switch given := params.Get(d.Params[i].Name); {
		case d.Params[i].Role != param.Sequence:
		case hasToken(given):
			hidden = true
		case given.Str() != "":
			names = append(names, given.Str())
		}
	}
	return names, hidden
}

type saving struct {
	SaveAs Variable `json:"saveAs" role:"variable" check:"true" doc:"Stores the output; in a file, under rule set 2."`
}

// Saving gives the step "saveAs", which stores its output.
func (d Def) Saving() Def {
	d.saves = true
	d.Params = append(slices.Clip(d.Params), param.Of[saving]()...)
	return d
}

// Quote quotes text for a summary, in the way that needs no escapes if there is one.
func Quote(text string) string {
	if quoted := strconv.Quote(text); len(quoted) == len(text)+2 || !strconv.CanBackquote(text) {
		return quoted
	}
	return "`" + text + "`"
}
