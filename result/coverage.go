package result

// Exchanges says what came of checking one sequence's exchanges against the app's OpenAPI document.
type Exchanges struct {
	// Covered lists the documented answers that came and fitted, such as "GET /notes/{id} 200".
	Covered []string `json:"covered,omitempty" mask:"-"`
	Remarks
	// Document is the document's operations, with nothing covered. The results file has them once, in the suite.
	Document *Coverage `json:"-" mask:"-"`
}

// Remarks name what was found in exchanges, as "allow" would. Each list is sorted, and has no repeats.
type Remarks struct {
	Mismatches   []string `json:"mismatches,omitempty"`
	Allowed      []string `json:"allowed,omitempty"` // what would have been in one of the other lists
	Undocumented []string `json:"undocumented,omitempty"`
	Unchecked    []string `json:"unchecked,omitempty"`
}

// Coverage says how much of an OpenAPI document a suite has exercised.
type Coverage struct {
	Title      string      `json:"title"`
	Operations []Operation `json:"operations"` // in the document's order
	Remarks
}

// An Operation is a method on a path of an OpenAPI document. It is covered if any of its statuses is.
type Operation struct {
	Method   string   `json:"method"`
	Path     string   `json:"path"`
	Statuses []string `json:"statuses"` // as the document has them: 200, 4XX or default
	Covered  []string `json:"covered,omitempty"`
}
