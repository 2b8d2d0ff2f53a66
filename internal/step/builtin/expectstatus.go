package builtin

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// expecting is taken by the steps that get a response.
type expecting struct {
	ExpectStatus jsonv.Value `json:"expectStatus" type:"number,array" check:"true" doc:"The status, or a list of statuses, that passes."`
}

func (e expecting) expects() bool { return !e.ExpectStatus.IsZero() }

func (e expecting) validateList() error {
	if e.ExpectStatus.Kind() == jsonv.Array && len(e.ExpectStatus.Items()) == 0 {
		return errors.New(`"expectStatus" is an empty list`)
	}
	return nil
}

// statuses is asked before anything is sent.
func (e expecting) statuses() (statuses []int, err error) {
	for _, v := range listOf(e.ExpectStatus) {
		if n := v.Num(); n < 100 || n > 999 || n != math.Trunc(n) {
			return nil, fmt.Errorf(`"expectStatus" must hold HTTP statuses, not %s`, v.Describe())
		}
		statuses = append(statuses, int(v.Num()))
	}
	return statuses, nil
}

func (e expecting) checkStatus(status int, text, body string) error {
	wanted, err := e.statuses()
	if wanted == nil || slices.Contains(wanted, status) {
		return err
	}
	return fault.New("the status is not as expected").OfKind(fault.Assertion).
		With("got", fmt.Sprintf("%d %s", status, text)).With("want", e.ExpectStatus.String()).With("body", strings.TrimSpace(body))
}

// CheckStatus checks a response, as saveAs keeps it, against a value of expectStatus.
func CheckStatus(response, wanted jsonv.Value) error {
	e := expecting{wanted}
	if err := e.validateList(); err != nil {
		return err
	}
	return e.checkStatus(int(response.Get("status").Num()), response.Get("statusText").Str(), response.Get("body").Str())
}
