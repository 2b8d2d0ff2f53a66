package audit

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// A plot is a sabotage with the means to carry it out.
type plot struct {
	Sabotage
	write    *exchange                              // nil for the input
	answer   func(*tamper.Request) network.Response // that the write gets
	unsteady bool                                   // not every run makes the write
	// hooks returns those of a run, which call fire as they sabotage it.
	hooks       func(fire func()) tamper.Hooks
	failedEarly bool // its run failed before it fired
	// otherAnswer, if set, must be caught too. It has the cookies that answer leaves out, which may hold a message.
	otherAnswer func(*tamper.Request) network.Response
}

func (p *plot) survived() bool { return !p.Caught && !p.Inconclusive }

func (p *plot) giveUp(reason string) {
	p.Inconclusive = true
	p.Message = reason
}

// plots returns the sabotages that apply to a sequence, given its two plain runs.
func plots(first, second *recording) []*plot {
	var all []*plot
	if inputs := append(second.inputs(), first.inputs()...); len(inputs) > 0 {
		all = append(all, &plot{Sabotage: Sabotage{Kind: NoInput, Target: "input steps", File: inputs[0].File, Line: inputs[0].Line}, hooks: withoutInput})
	}
	for _, x := range first.writes() {
		all = append(all, writePlots(x, second.find(x.Request))...)
	}
	for _, x := range second.writes() {
		if first.find(x.Request) == nil {
			all = append(all, writePlots(x, nil)...)
		}
	}
	return all
}

func withoutInput(fire func()) tamper.Hooks {
	return tamper.Hooks{Step: func(s *tamper.Step) bool {
		if s.IsInput() {
			fire()
		}
		return s.IsInput()
	}}
}

// answering returns hooks that keep a write from the app, with those that would make up for it, and answer them themselves.
func answering(x *exchange, answer func(*tamper.Request) network.Response) func(func()) tamper.Hooks {
	return func(fire func()) tamper.Hooks {
		var spoiled *tamper.Request
		return tamper.Hooks{Request: func(r *tamper.Request) *network.Ruling {
			if x.is(r) {
				spoiled = r
				fire()
			} else if spoiled == nil || !supersedes(r, spoiled) {
				return nil
			}
			return &network.Ruling{Answer: new(answer(r))}
		}}
	}
}

// supersedes reports whether a later write leaves the app as it would be had an earlier one arrived too.
func supersedes(later, earlier *tamper.Request) bool {
	if later.Method != earlier.Method || later.URL != earlier.URL {
		return false
	}
	switch {
	case later.Method == http.MethodPut || later.Method == http.MethodDelete:
		return true
	case later.Method == http.MethodPatch && (later.Body == earlier.Body || hasFieldsOf(later.Body, earlier.Body)):
		return true
	}
	// The page tries again, or saves as a person types.
	return later.By == earlier.By && (later.Body == earlier.Body || later.By.Is(step.Types) && hasFieldsOf(later.Body, earlier.Body))
}

// hasFieldsOf reports whether a JSON object has every member that another has.
func hasFieldsOf(body, other string) bool {
	object, wanted := parseJSON(body), parseJSON(other).Members()
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(m jsonv.Member) bool { return object.Get(m.Key).IsZero() })
}

// writePlots returns the sabotages of one write. again is nil if the other plain run did not make it.
func writePlots(x, again *exchange) (all []*plot) {
	other := cmp.Or(again, x)
	if x.answer.Load() == nil {
		x, other = other, x
	}
	add := func(kind Kind, answer func(*tamper.Request) network.Response) *plot {
		p := &plot{
			Sabotage: Sabotage{Kind: kind, Target: x.Method + " " + sharedPath(x, other), File: x.File, Line: x.Line},
			write:    x, answer: answer, hooks: answering(x, answer), unsteady: again == nil || x.answer.Load() == nil,
		}
		if again == nil {
			p.giveUp("only one of the two plain runs made this write; " + x.howToIgnore())
		}
		all = append(all, p)
		return p
	}
	recorded := x.answer.Load()
	if recorded == nil || recorded.Status != http.StatusInternalServerError {
		add(WriteFails, serverError)
	}
	if recorded == nil || recorded.Status < http.StatusBadRequest {
		success := func(r *tamper.Request) network.Response {
			if a, b := x.in.find(r), other.in.find(r); a != nil && a.answer.Load() != nil { // r may supersede x
				return forge(a, cmp.Or(b, a), &r.Write)
			}
			return forge(x, other, &r.Write)
		}
		p := add(WriteLost, func(r *tamper.Request) network.Response { return keepingCookies(x, success(r), r.Header) })
		if recorded != nil && x.rewritesCookie() {
			p.otherAnswer = success
		}
		if recorded == nil && !p.Inconclusive {
			p.giveUp("the plain runs ended before the app's whole answer came, so there is no success to repeat")
		}
	}
	return all
}

func serverError(*tamper.Request) network.Response {
	return network.Response{
		Status: http.StatusInternalServerError, Headers: [][2]string{{"Content-Type", "application/json"}},
		Body: `{"error":"seqtest audit failed this request"}`,
	}
}

func segments(address string) []string {
	u, err := url.Parse(address)
	if err != nil {
		return []string{address}
	}
	return strings.Split(cmp.Or(u.EscapedPath(), "/"), "/")
}

// sharedPath returns the path of a write, with * for the segments that differ from run to run.
func sharedPath(a, b *exchange) string {
	path, other := segments(a.URL), segments(b.URL)
	for i := range path {
		if path[i] != other[i] {
			path[i] = "*"
		}
	}
	return a.Mask(strings.Join(path, "/"))
}
