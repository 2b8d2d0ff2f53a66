package check

import "github.com/seqtest/seqtest/internal/contract"

// CheckDocument adds an error if a run would refuse the OpenAPI document at location, which may be empty.
// One that the app serves is not asked for.
func (r *Report) CheckDocument(location string, loader contract.Loader) {
	if _, err := contract.Open(location, loader); err != nil {
		r.Errors++
		r.Findings = append(r.Findings, Finding{File: location, Severity: severityError, Code: "OPENAPI", Message: err.Error()})
	}
}
