package schema

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

// fileFields describes what package suite reads, but for the steps.
type fileFields struct {
	Name     string   `json:"name" required:"true" doc:"Unique in the tree; other sequences call this one by it."`
	Script   string   `json:"script" doc:"JavaScript to run as the only step."`
	StartURL string   `json:"startUrl" doc:"The first page."`
	Tags     []string `json:"tags" doc:"Labels to select by."`
	Params   []struct {
		Name        string      `json:"name" required:"true"`
		Type        string      `json:"type" enum:"string,number,boolean,object,array"`
		Default     jsonv.Value `json:"default"`
		Required    bool        `json:"required"`
		Description string      `json:"description"`
		Example     jsonv.Value `json:"example"`
	} `json:"params" doc:"The arguments that the sequence takes."`
	Connections []struct {
		Reference   string `json:"reference" required:"true" doc:"The connection's name."`
		URL         string `json:"url" doc:"Its first page; by default startUrl."`
		Role        string `json:"role" doc:"What it is for."`
		Profile     string `json:"profile" doc:"Storage that outlives the run."`
		NewInstance bool   `json:"forceNewInstance" doc:"Give it storage of its own; the default, unless it has a profile."`
		Auth        string `json:"auth" doc:"A sequence whose sign-in it starts with."`
	} `json:"requiredConnections" doc:"More browsers, opened before step 1."`
	Sockets []string `json:"requiredSockets" doc:"Parts of the URLs of WebSockets that must stay up."`
	Auth    string   `json:"auth" doc:"A sequence whose sign-in and variables this one starts with."`
	Emulate struct {
		Viewport struct {
			Width  int `json:"width" required:"true" min:"1" max:"16384"`
			Height int `json:"height" required:"true" min:"1" max:"16384"`
		} `json:"viewport"`
		Device      string `json:"device" doc:"A device's name, such as iPhone X."`
		Locale      string `json:"locale" doc:"Such as en-GB."`
		Timezone    string `json:"timezone" doc:"Such as Europe/Berlin."`
		ColorScheme string `json:"colorScheme" enum:"light,dark,no-preference"`
	} `json:"emulate" doc:"What pages are told of their surroundings."`
	Locks              []string `json:"locks" doc:"Sequences that share a lock take turns; * runs alone."`
	Skip               string   `json:"skip" doc:"A reason not to run it."`
	Quarantine         string   `json:"quarantine" doc:"A reason why its failure does not fail the suite."`
	AuditIgnore        []string `json:"auditIgnore" doc:"URL globs of writes that an audit leaves alone."`
	ID                 string   `json:"id"`
	CreatedAt          float64  `json:"createdAt"`
	Description        string   `json:"description"`
	ExpectedOutcome    string   `json:"expectedOutcome"`
	RecordedConnection string   `json:"recordedConnection"`
}

type stepFields struct {
	Delay   float64 `json:"delay" min:"0" doc:"Milliseconds to wait first, at the recorded pace."`
	Comment string  `json:"comment"`
}

// ForFile returns the JSON Schema of a sequence file whose steps are the table's.
func ForFile(table *step.Table) jsonv.Value {
	steps := func(def, doc string) jsonv.Value {
		return describe(typed("array").With("items", ref(def)), doc)
	}
	file := annotatable(closedObject(param.Of[fileFields](), false))
	file = withProperty(file, "commands", steps("command", "The steps. The first failure ends them.").With("minItems", jsonv.NewInt(1)))
	file = withProperty(file, "steps", steps("entry", "The steps of a scenario.").With("minItems", jsonv.NewInt(1)))
	file = withProperty(file, "teardown", steps("command", "Steps that clean up, however the others ended."))
	file = file.With("oneOf", jsonv.NewArray(requiring("commands"), requiring("steps"), requiring("script")))

	defs := object("token", matching(`^`+tokenPattern+`$`)).With("textWithToken", matching(tokenPattern)).
		With("command", toolCall(table, "params")).With("entry", entry(table))
	for _, tool := range usable(table) {
		defs = defs.With("tool."+tool.Name, toolParams(tool))
	}
	return document("seqtest sequence", file.With("$defs", defs))
}

// ForSettings returns the JSON Schema of a settings file with these keys.
func ForSettings(keys []param.Param) jsonv.Value {
	return document("seqtest settings", closedObject(keys, false))
}

func document(title string, body jsonv.Value) jsonv.Value {
	head := object("$schema", jsonv.NewString("https://json-schema.org/draft/2020-12/schema")).With("title", jsonv.NewString(title))
	return jsonv.NewObject(slices.Concat(head.Members(), body.Members())...)
}
