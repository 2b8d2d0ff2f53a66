package httpsteps

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// Expecting is taken by the steps that get a response.
type Expecting struct {
	ExpectStatus jsonv.Value `json:"expectStatus" type:"number,array" check:"true" doc:"The status, or a list of statuses, that passes."`
}

// Expects reports whether the step says which statuses pass.
func (e Expecting) Expects() bool { return !e.ExpectStatus.IsZero() }

// ValidateStatuses is for the step's Validate method.
func (e Expecting) ValidateStatuses() error {
	if e.ExpectStatus.Kind() == jsonv.Array && len(e.ExpectStatus.Items()) == 0 {
		return errors.New(`"expectStatus" is an empty list`)
	}
	return nil
}

// Statuses returns those that pass. It is asked before anything is sent.
func (e Expecting) Statuses() (statuses []int, err error) {
	for _, v := range step.ListOf(e.ExpectStatus) {
		if n := v.Num(); n < 100 || n > 999 || n != math.Trunc(n) {
			return nil, fmt.Errorf(`"expectStatus" must hold HTTP statuses, not %s`, v.Describe())
		}
		statuses = append(statuses, int(v.Num()))
	}
	return statuses, nil
}

// CheckStatus fails unless the status passes.
func (e Expecting) CheckStatus(resp network.Response) error {
	wanted, err := e.Statuses()
	if wanted == nil || slices.Contains(wanted, resp.Status) {
		return err
	}
	a := answer{Response: resp}
	problem := fault.New("the status is not as expected").OfKind(fault.Assertion).
		With("got", a.statusLine()).
		With("want", e.ExpectStatus.String()).
		With("via", a.hops())
	if is3xx(a.Status) {
		problem = problem.With("to", a.header("Location"))
	}
	return problem.With("body", strings.TrimSpace(a.Body))
}

// CheckStatus checks a response, as saveAs keeps it, against a value of expectStatus.
func CheckStatus(stored jsonv.Value, payload step.Payload, wanted jsonv.Value) error {
	e := Expecting{wanted}
	if err := e.ValidateStatuses(); err != nil {
		return err
	}
	return e.CheckStatus(answerOf(stored, payload).Response)
}
