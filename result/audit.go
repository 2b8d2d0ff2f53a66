package result

// An Audit is what sabotaging a sequence, or changing its timing, showed.
type Audit struct {
	// Timing is set if each trial had to pass. Otherwise each had to fail.
	Timing bool    `json:"timing,omitempty"`
	Trials []Trial `json:"trials"`
	// Inconclusive says why the audit could not be made, or finished.
	Inconclusive string `json:"inconclusive,omitempty"`
	// Notes say what was left alone, and why.
	Notes []string `json:"notes,omitempty"`
}

// A TrialOutcome is what one trial says of its sequence.
type TrialOutcome string

// The outcomes of a trial.
const (
	TrialSound        TrialOutcome = "sound" // the sequence caught the sabotage, or bore the delay
	TrialWeak         TrialOutcome = "weak"
	TrialInconclusive TrialOutcome = "inconclusive"
)

// A Trial is one run of an audit.
type Trial struct {
	What    string       `json:"what"` // such as: POST /api/notes never reached the app
	Outcome TrialOutcome `json:"outcome" mask:"-"`
	File    string       `json:"file" mask:"-"` // with Line, the step concerned
	Line    int          `json:"line"`
	Message string       `json:"message,omitempty"`
	Remedy  string       `json:"remedy,omitempty"`
	Rerun   string       `json:"rerun,omitempty"` // the command that repeats this trial alone
}
