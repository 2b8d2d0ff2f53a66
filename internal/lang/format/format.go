// Package format declares the keys of a sequence file, with their types and docs. Package suite
// reads by these structs, the JSON Schema is made from them, and new files are written from them.
package format

import (
	"cmp"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/param"
)

// A File is a sequence file. It has one of Commands, Steps and Script.
type File struct {
	Name               string       `json:"name" doc:"Unique in the tree; other sequences call this one by it. By default the file's path without its extension."`
	Rules              int          `json:"rules" min:"1" max:"2" doc:"The rule set, which should be 2. Without it a helper follows its caller, and another file the option rules."`
	Commands           []Command    `json:"commands" doc:"The steps. The first failure ends them."`
	Steps              []Entry      `json:"steps" doc:"The steps of a scenario."`
	Script             string       `json:"script" doc:"JavaScript to run as the only step."`
	Teardown           []Command    `json:"teardown" doc:"Steps that clean up, however the others ended."`
	StartURL           string       `json:"startUrl" doc:"The first page."`
	Tags               []string     `json:"tags" doc:"Labels to select by."`
	Params             []argument   `json:"params" doc:"The arguments that the sequence takes."`
	Cases              cases        `json:"cases" doc:"Runs the file once for each name, as a test of its own, with these values as {{args.x}}."`
	Connections        []connection `json:"requiredConnections" doc:"More browsers, opened before step 1."`
	Sockets            []string     `json:"requiredSockets" doc:"Parts of the URLs of WebSockets that must stay up."`
	Auth               string       `json:"auth" doc:"A sequence whose sign-in and variables this one starts with."`
	Emulate            Emulation    `json:"emulate" doc:"What pages are told of their surroundings."`
	Locks              []string     `json:"locks" doc:"Sequences that share a lock take turns; * runs alone."`
	Skip               string       `json:"skip" doc:"A reason not to run it."`
	Quarantine         string       `json:"quarantine" doc:"A reason why its failure does not fail the suite."`
	AuditIgnore        []string     `json:"auditIgnore" doc:"URL globs of writes that an audit leaves alone."`
	Allow              Allow        `json:"allow" doc:"Known faults of the app that do not fail it."`
	ID                 string       `json:"id"`
	CreatedAt          float64      `json:"createdAt"`
	Description        string       `json:"description"`
	Comment            string       `json:"comment"`
	ExpectedOutcome    string       `json:"expectedOutcome"`
	RecordedConnection string       `json:"recordedConnection"`
}

type cases map[string]map[string]jsonv.Value

type argument struct {
	Name        string      `json:"name" required:"true"`
	Type        string      `json:"type" enum:"string,number,boolean,object,array"`
	Default     jsonv.Value `json:"default"`
	Required    bool        `json:"required"`
	Description string      `json:"description"`
	Example     jsonv.Value `json:"example"`
}

type connection struct {
	Reference   string `json:"reference" required:"true" doc:"The connection's name."`
	URL         string `json:"url" doc:"Its first page; by default startUrl."`
	Role        string `json:"role" doc:"What it is for."`
	Profile     string `json:"profile" doc:"Storage that outlives the run."`
	NewInstance *bool  `json:"forceNewInstance" doc:"Give it storage of its own; the default, unless it has a profile."`
	Auth        string `json:"auth" doc:"A sequence whose sign-in it starts with."`
}

// An Emulation is what pages are told of their surroundings.
type Emulation struct {
	Viewport    Viewport `json:"viewport"`
	Device      string   `json:"device" doc:"A device's name, such as iPhone X."`
	Locale      string   `json:"locale" doc:"Such as en-GB."`
	Timezone    string   `json:"timezone" doc:"Such as Europe/Berlin."`
	ColorScheme string   `json:"colorScheme" enum:"light,dark,no-preference"`

	ReducedMotion string       `json:"reducedMotion" enum:"reduce,no-preference"`
	Permissions   []string     `json:"permissions" enum:"accelerometer,background-sync,camera,clipboard-read,clipboard-write,geolocation,gyroscope,idle-detection,local-fonts,magnetometer,microphone,midi,notifications,persistent-storage,screen-wake-lock,storage-access,window-management" doc:"What every page is granted with no prompt."`
	Geolocation   *Geolocation `json:"geolocation" doc:"Where the device is. It grants the permission of that name."`
}

// A Geolocation is a place on Earth.
type Geolocation struct {
	Latitude  float64 `json:"latitude" required:"true" min:"-90" max:"90"`
	Longitude float64 `json:"longitude" required:"true" min:"-180" max:"180"`
	Accuracy  float64 `json:"accuracy" min:"0" max:"20000000" doc:"In metres."`
}

// A Viewport is the size of a page.
type Viewport struct {
	Width  int `json:"width" required:"true" min:"1" max:"16384"`
	Height int `json:"height" required:"true" min:"1" max:"16384"`
}

// A Command is a step of "commands" or "teardown".
type Command struct {
	Tool   string      `json:"tool" required:"true"`
	Params jsonv.Value `json:"params" type:"object"`
	Shared
}

// An Entry is a step of "steps". Unless its type is [ToolCall], the type is
// the tool, whose parameters stand in place of "tool" and "input".
type Entry struct {
	Type  string      `json:"type" required:"true" enum:"script,command,llm-action,include,tool-call"`
	Name  string      `json:"name"`
	Tool  string      `json:"tool"`
	Input jsonv.Value `json:"input" type:"object"`
	Shared
}

// ToolCall is the type of an [Entry] that names its tool.
const ToolCall = "tool-call"

// Shared is what a step of any shape may have.
type Shared struct {
	Delay   float64 `json:"delay" min:"0" doc:"Milliseconds to wait first, at the recorded pace."`
	Comment string  `json:"comment"`
}

// Document writes the file, with what introduces it before its steps. Unless it names a rule set, it gets the latest.
func (f File) Document() jsonv.Value {
	f.Rules = cmp.Or(f.Rules, rules.Latest)
	return Ordered(param.Encode(f), "id", "name", "rules", "description", "expectedOutcome", "tags", "startUrl", "emulate", Others)
}

// Others stands, for [Ordered], for the keys that are not listed.
const Others = "*"

// Ordered returns an object with its keys in this order.
func Ordered(object jsonv.Value, keys ...string) jsonv.Value {
	rank := func(m jsonv.Member) int {
		if i := slices.Index(keys, m.Key); i >= 0 {
			return i
		}
		return slices.Index(keys, Others)
	}
	members := slices.Clone(object.Members())
	slices.SortStableFunc(members, func(a, b jsonv.Member) int { return rank(a) - rank(b) })
	return jsonv.NewObject(members...)
}

// GoTestTab names the connection of a sequence that is written in Go.
const GoTestTab = "main"

// A GoTest is what is known, before it runs, of a sequence whose steps are written in Go.
type GoTest struct {
	File        string // with Line, where it is written
	Line        int
	LogsNetwork bool
}
