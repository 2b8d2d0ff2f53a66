package audit

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness/tamper"
)

// A plot is a sabotage with the means to carry it out.
type plot struct {
	Sabotage
	means *tamper.Tamper
	fired atomic.Bool
}

func newPlot(kind Kind, target, file string, line int) *plot {
	return &plot{
		Sabotage: Sabotage{Kind: kind, Target: target, File: file, Line: line},
		means: &tamper.Tamper{
			MeantToFail: true,
			Input:       func(string, int) bool { return false },
			Write:       func(tamper.Write) *network.Ruling { return nil },
		},
	}
}

// plots returns the sabotages that apply to a sequence, given its two plain runs.
func plots(first, second *recording) []*plot {
	var all []*plot
	if file := cmp.Or(second.inputFile, first.inputFile); file != "" {
		p := newPlot(NoInput, "input steps", file, cmp.Or(second.inputLine, first.inputLine))
		p.means.Input = func(string, int) bool {
			p.fired.Store(true)
			return true
		}
		all = append(all, p)
	}
	for _, e := range first.writes {
		all = append(all, writePlots(e, second.find(&e.Write))...)
	}
	for _, e := range second.writes {
		if first.find(&e.Write) == nil {
			all = append(all, writePlots(e, nil)...)
		}
	}
	return all
}

// writePlots returns the sabotages of one write. again is nil if the other plain run did not make it.
func writePlots(e, again *exchange) (all []*plot) {
	other := cmp.Or(again, e)
	add := func(kind Kind, answer func(*tamper.Write) network.Response) *plot {
		p := newPlot(kind, e.Method+" "+sharedPath(e, other), e.File, e.Line)
		p.means.Write = func(w tamper.Write) *network.Ruling {
			if !e.is(&w) {
				return nil
			}
			p.fired.Store(true)
			return &network.Ruling{Answer: new(answer(&w))}
		}
		if again == nil {
			p.giveUp(`only one of the two plain runs made this write; if it is not the sequence's doing, list its URL in "auditIgnore"`)
		}
		all = append(all, p)
		return p
	}
	if e.answer.Load() == nil {
		e, other = other, e
	}
	recorded := e.answer.Load()
	if recorded == nil || recorded.Status != http.StatusInternalServerError {
		add(WriteFails, serverError)
	}
	if recorded == nil || recorded.Status < http.StatusBadRequest {
		p := add(WriteLost, func(w *tamper.Write) network.Response { return forge(e, other, w) })
		if recorded == nil && !p.Inconclusive {
			p.giveUp("the plain runs ended before the app's whole answer came, so there is no success to repeat")
		}
	}
	return all
}

func serverError(*tamper.Write) network.Response {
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
