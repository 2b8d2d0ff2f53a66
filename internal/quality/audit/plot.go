package audit

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness/tamper"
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

// answering returns hooks that keep a write from the app, and answer it themselves.
func answering(x *exchange, answer func(*tamper.Request) network.Response) func(func()) tamper.Hooks {
	return func(fire func()) tamper.Hooks {
		return tamper.Hooks{Request: func(r *tamper.Request) *network.Ruling {
			if !x.is(r) {
				return nil
			}
			fire()
			return &network.Ruling{Answer: new(answer(r))}
		}}
	}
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
		p := add(WriteLost, func(r *tamper.Request) network.Response { return forge(x, other, &r.Write) })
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
