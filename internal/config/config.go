// Package config holds the one table of options, which is the struct [Config],
// and fills it from flags, SEQTEST_* variables, the Go API's Options and
// seqtest.json, in that order of precedence. Whatever an option concerns reads
// that field, so an option is declared once, with its one default.
package config

import (
	"path/filepath"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/suite"
)

// Config is the table of options. The flags, the variables, the schema of seqtest.json,
// the root package's Options and the reference all derive from it.
// Besides the tags of [param.Param], of which json gives the
// key in seqtest.json, it may have:
//
//	flag:"base-url URL"   the flag, which also names the variable, and the word for its value
//	not:"file,field"      the sources that cannot set it: variable, field, file
//	path:"true"           in seqtest.json it is relative to that file
//	group:"select"        engine, select, run, suite or report
//	go:"..."              what the comment in Options adds to the doc
type Config struct {
	Dir             string        `json:"dir" flag:"dir DIR" path:"true" group:"engine" doc:"The folder of sequences. The default is sequences, or else devharness's folder."`
	File            string        `json:"config" flag:"config FILE" not:"file,field" group:"engine" doc:"The settings file. The default is seqtest.json or seqtest.jsonc, if there is one."`
	Browser         string        `json:"browser" flag:"browser PATH" group:"engine" doc:"The browser's name or path. The default is the fastest one installed."`
	Connect         string        `json:"connect" flag:"connect URL" group:"engine" doc:"Use the browser at this debugging address instead of starting one."`
	Headed          bool          `json:"headed" flag:"headed" group:"engine" doc:"Show the browser's window."`
	SlowMo          time.Duration `json:"slowMo" flag:"slow-mo DURATION" group:"engine" doc:"Pause this long between steps."`
	Trace           bool          `json:"trace" flag:"trace" group:"engine" doc:"Take a picture after every step, for the HTML report."`
	Artifacts       string        `json:"artifacts" flag:"artifacts DIR" path:"true" group:"engine" doc:"Where the evidence of failures goes. The default is .seqtest/artifacts." go:"Under go test it is t.ArtifactDir() with -artifacts, and otherwise a folder in that named for the test. Its path is as for JUnit."`
	UpdateSnapshots bool          `json:"updateSnapshots" flag:"update-snapshots" not:"file" group:"engine" doc:"Write the baselines of screenshots and outlines."`
	AllowCommands   bool          `json:"allowCommands" flag:"allow-commands" not:"file" group:"engine" doc:"Let steps and webServer start programs."`
	SettleTimeout   time.Duration `json:"settleTimeout" flag:"settle-timeout DURATION" default:"2s" group:"engine" doc:"The longest wait for the work that an input started."`

	IgnoreHTTPSErrors bool `json:"ignoreHttpsErrors" flag:"ignore-https-errors" group:"engine" doc:"Accept any certificate, such as a self-signed one, in pages and requests."`

	Folders     []string `json:"folders" flag:"folder FOLDER" group:"select" doc:"Select what is under any of these folders or globs."`
	Tags        []string `json:"tags" flag:"tags TAGS" group:"select" doc:"Select what has any of these tags."`
	ExcludeTags []string `json:"excludeTags" flag:"exclude-tags TAGS" group:"select" doc:"Leave out what has any of these tags."`
	LastFailed  bool     `json:"lastFailed" flag:"last-failed" not:"variable,field,file" group:"select" doc:"Select what failed when the command last ran it."`
	Shard       Shard    `json:"shard" flag:"shard I/N" not:"file" group:"select" doc:"Run one part of the selection, such as 2/3."`
	Timings     string   `json:"timings" flag:"timings FILE" path:"true" group:"select" doc:"An earlier results file, by which shards are balanced." go:"Its path is as for JUnit."`

	Rules           int               `json:"rules" flag:"rules N" min:"1" max:"2" default:"1" group:"run" doc:"The rule set of the files that name none."`
	BaseURL         string            `json:"baseUrl" flag:"base-url URL" group:"run" doc:"The app's address. It replaces the scheme, host and port of the URLs in sequences. A user name and password in it are sent to that origin as Basic authentication." go:"Set it or Handler, not both."`
	KeepOrigins     []string          `json:"keepOrigins" flag:"keep-origin URL" group:"run" doc:"Origins that the base URL leaves alone."`
	Headers         map[string]string `json:"headers" flag:"header KEY=VALUE" group:"run" doc:"Send this header with the requests of pages and steps, to the app's origin only."`
	OpenAPI         string            `json:"openapi" flag:"openapi DOCUMENT" not:"field" path:"true" group:"run" doc:"Check every exchange with the API against this OpenAPI document: a file, or a path on the app."`
	Vars            map[string]string `json:"vars" flag:"var KEY=VALUE" group:"run" doc:"Preset a variable, or replace recorded text (var_INDEX_SELECTOR)."`
	Args            map[string]string `json:"args" flag:"arg KEY=VALUE" group:"run" doc:"Give a value to a sequence's param."`
	RequireVars     bool              `json:"requireVars" flag:"require-vars" group:"run" doc:"Fail a sequence that types recorded text when no variables are given."`
	Pace            string            `json:"pace" flag:"pace PACE" enum:"fast,recorded" default:"fast" group:"run" doc:"With recorded, wait for each step's delay."`
	Strict          string            `json:"strict" flag:"strict LEVEL" enum:"off,errors,warnings" default:"off" group:"run" doc:"Fail a sequence whose console gains errors, or warnings too."`
	RequireSockets  bool              `json:"requireSockets" flag:"require-sockets" group:"run" doc:"Fail a sequence whose WebSockets close or fail."`
	ExpectTimeout   time.Duration     `json:"expectTimeout" limit:"true" flag:"expect-timeout DURATION" default:"5s" group:"run" doc:"How long checks, input and retry wait, unless they have a timeoutMs. The step timeout still bounds a check or an input."`
	StepTimeout     time.Duration     `json:"stepTimeout" limit:"true" flag:"step-timeout DURATION" default:"30s" group:"run" doc:"The time limit of a step."`
	TotalTimeout    time.Duration     `json:"totalTimeout" limit:"true" flag:"total-timeout DURATION" default:"5m" group:"run" doc:"The time limit of a sequence."`
	TeardownTimeout time.Duration     `json:"teardownTimeout" limit:"true" flag:"teardown-timeout DURATION" default:"1m" group:"run" doc:"The time limit of a sequence's teardown."`

	Parallel    int    `json:"parallel" flag:"parallel N" min:"1" group:"suite" doc:"How many sequences run at once. By default it follows the load: from one per core, or per core of a container's quota, up to four while the processor has time to spare, and at most 32. Outside Linux it is two per core. Sequences that need no browser start at four." go:"go test -parallel beats it."`
	Isolation   string `json:"isolation" flag:"isolation MODE" enum:"context,fresh,none" default:"context" group:"suite" doc:"With fresh, a browser context is never wiped and reused. With none, sequences run in path order in one shared tab."`
	FailFast    bool   `json:"failFast" flag:"fail-fast" group:"suite" doc:"Start no more sequences after a failure." go:"So does go test -failfast."`
	Retries     int    `json:"retries" flag:"retries N" min:"0" group:"suite" doc:"Run a failed sequence again, up to this many times. A later pass is flaky."`
	FailOnFlaky bool   `json:"failOnFlaky" flag:"fail-on-flaky" group:"suite" doc:"Count a flaky sequence as failed."`
	Count       int    `json:"count" flag:"count N" min:"1" default:"1" group:"suite" doc:"Run each sequence this many times and give its failure rate."`

	JUnit   string `json:"junit" flag:"junit FILE" path:"true" group:"report" doc:"Write a JUnit XML report." go:"In its path, {pkg} and {test} stand for the names of the package and the test."`
	Results string `json:"results" flag:"results FILE" path:"true" group:"report" doc:"Write the results as JSON." go:"Its path is as for JUnit."`
	HTML    string `json:"html" flag:"html FILE" path:"true" group:"report" doc:"Write a report as one HTML page." go:"Its path is as for JUnit."`

	WebServer *WebServer      `json:"webServer" not:"field" doc:"Start the app for the suite, unless it answers already."`
	GoSteps   []string        `json:"goSteps" not:"field" doc:"The names of the steps written in Go, so that the command can check files that use them."`
	Allow     format.Allow    `json:"allow" default:"{}" not:"field" doc:"Known faults of the app that fail no sequence."`
	Click     ClickValidation `json:"clickValidation" default:"{}" not:"field" doc:"What makes a click fail after it was sent."`
	Replay    `json:"replay" default:"{}" not:"field" doc:"Limits on nesting and conditions."`
	Schema    string `json:"$schema" not:"field" doc:"For editors. It is ignored."`

	// ReplayNotes is no option. It is the folder in which replays of cached scripts are noted, if any.
	ReplayNotes string
	// Rerun is no option. It says that this run keeps the reports of a fuller one, and so its evidence too.
	Rerun bool

	sources map[string]Source // by key
	flags   jsonv.Value
}

// Where things are kept, unless an option says otherwise.
const (
	DefaultDir = "sequences"
	StateDir   = ".seqtest"
)

// ArtifactsIn returns the default folder of evidence, given the state folder.
func ArtifactsIn(stateDir string) string { return filepath.Join(stateDir, "artifacts") }

// Default returns the options that hold when no source sets any.
func Default() *Config {
	c, _ := merge([]layer{{}}) // the tags hold valid defaults
	return c
}

// WebServer says how to start the app.
type WebServer struct {
	Command string      `json:"command" required:"true" doc:"A shell command, run in the folder of seqtest.json."`
	URL     string      `json:"url" required:"true" doc:"The app is ready when this answers with a status below 500."`
	Timeout jsonv.Value `json:"timeout" type:"string,number" default:"\"1m\"" doc:"How long to wait for that: a duration, or a number of milliseconds."`
}

// Replay holds the limits that devharness keeps under this name.
type Replay struct {
	MaxDepth       int `json:"maxConditionalDepth" min:"1" max:"1000" default:"10" doc:"How deep sequences may call one another."`
	MaxRegexLength int `json:"maxRegexLength" min:"1" default:"500" doc:"The longest regex in a condition."`
}

// A Source is where an option's value came from. A greater one wins.
type Source int

// The sources.
const (
	FromDefault Source = iota
	FromFile
	FromOptions
	FromVariable
	FromFlag
)

// Source returns where the option with this key got its value.
func (c *Config) Source(key string) Source { return c.sources[key] }

// FlagPairs returns the part of "vars" or "args" that flags gave.
func (c *Config) FlagPairs(key string) map[string]string {
	pairs := map[string]string{}
	for _, m := range c.flags.Get(key).Members() {
		pairs[m.Key] = m.Value.Str()
	}
	return pairs
}

// Filter returns the filter of the selection, with these names.
func (c *Config) Filter(names ...string) suite.Filter {
	return suite.Filter{Names: names, Folders: c.Folders, Tags: c.Tags, ExcludeTags: c.ExcludeTags}
}

// RunEachOnce leaves out the options that repeat, retry or cut short a suite.
func (c *Config) RunEachOnce() {
	c.Count = 1
	c.Retries = 0
	c.FailFast = false
}
