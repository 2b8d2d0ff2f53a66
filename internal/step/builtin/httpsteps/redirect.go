package httpsteps

import (
	"slices"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step"
)

func is3xx(status int) bool { return status/100 == 3 }

func only3xx(statuses []int) bool {
	return len(statuses) > 0 && !slices.ContainsFunc(statuses, func(status int) bool { return !is3xx(status) })
}

// wantsRedirect reports whether the step is after a redirect itself, given the statuses that pass.
// Rule set 1 lets a status such as 304 come through one, as it does a 200.
func (p requestParams) wantsRedirect(h step.Host, wanted []int) bool {
	if p.Redirect != "" {
		return p.Redirect == "manual"
	}
	return only3xx(wanted) && (h.Rules().ExplicitRedirects || slices.ContainsFunc(wanted, network.IsRedirect))
}

// checkDetour keeps a success that a redirect led to, such as a sign-in page's, from passing for that of the URL asked for.
func (p requestParams) checkDetour(h step.Host, a answer, wanted []int) error {
	if len(wanted) == 0 || len(a.Redirects) == 0 || p.Redirect == "follow" || a.Status/100 != 2 && !only3xx(wanted) {
		return nil
	}
	first := a.Redirects[0].Status
	if slices.Contains(wanted, first) {
		return nil
	}
	problem := fault.New("the answer was a %d redirect, and the status %d is that of %s", first, a.Status, a.URL)
	return h.Enforce(h.Rules().ExplicitRedirects, problem.OfKind(fault.Assertion).
		With("want", p.ExpectStatus.String()).
		With("via", a.hops()).
		With("hint", `if that is meant, give "redirect": "follow"`))
}
