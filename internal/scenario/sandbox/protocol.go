package sandbox

// Each side writes one JSON object a line. A worker's lines start with mark,
// since the executable's other packages may print as they initialise.
const (
	workerFlag = "-seqtest-script-worker"
	mark       = "\x1eseqtest "
)

// A request starts a script, answers its call or its read of a variable, or stops it. Args, Vars and Output are JSON.
type request struct {
	Source      string `json:",omitempty"`
	CompileOnly bool   `json:",omitempty"`
	KeepGoing   bool   `json:",omitempty"` // past a failed assertion
	Args        string `json:",omitempty"`
	Vars        string `json:",omitempty"` // only their names: at first all, then those that the call saved
	Output      string `json:",omitempty"`
	Error       string `json:",omitempty"`
	Stop        bool   `json:",omitempty"`
}

// The kinds of report. The last three end the talk.
const (
	kindLog       = "log"
	kindAssertion = "assertion"
	kindCall      = "call"
	kindVariable  = "variable"
	kindDone      = "done"
	kindFailed    = "failed"
	kindStopped   = "stopped"
)

// A report is what a worker says.
type report struct {
	Kind      string
	Line      int      `json:",omitempty"`
	Text      string   `json:",omitempty"` // the message, the tool or the variable's name
	Value     string   `json:",omitempty"` // JSON: the call's input, or the script's result
	Changes   []change `json:",omitempty"`
	Call      int      `json:",omitempty"` // the call, from 1, whose error ended the script
	Got, Want string   `json:",omitempty"`
	Soft      bool     `json:",omitempty"`

	// The error responses whose status the script has read since its last call.
	ReadCalls []int    `json:",omitempty"` // what these calls returned, from 1
	ReadVars  []string `json:",omitempty"`

	Passed, Failed, SoftFailed int
}

// A change is a key of ctx that the script set or, if JSON is empty, deleted.
type change struct{ Key, JSON string }
