package audit

import (
	"fmt"
	"regexp"

	"github.com/seqtest/seqtest/result"
)

// sabotage carries out each sabotage that applies to a sequence, given its two plain runs.
func (e *examination) sabotage(first, second *recording) {
	all := plots(first, second)
	var trials []func()
	for _, p := range all {
		if e.out.Inconclusive {
			p.giveUp("the sequence did not pass twice as it is")
		} else if !p.Inconclusive {
			trials = append(trials, func() { e.carryOut(p) })
		}
	}
	if e.together(trials) {
		for _, p := range all {
			if p.failedEarly { // perhaps for want of a processor
				e.carryOut(p)
			}
		}
	}
	for _, p := range all {
		if p.Caught && p.otherAnswer != nil {
			p.answer = p.otherAnswer
			p.hooks = answering(p.write, p.answer)
			e.carryOut(p)
		}
	}
	for _, p := range all {
		if reason := e.excuse(p, all, second); reason != "" {
			e.out.note("%s %s does not count: %s", p.Kind, p.Target, reason)
			continue
		}
		e.out.Sabotages = append(e.out.Sabotages, p.Sabotage)
	}
}

var refusal = regexp.MustCompile(`the browser refused [A-Z]\w+\.\w+`)

// wasRefused reports whether a run failed because the browser refused a protocol call.
func wasRefused(outcome *result.Sequence) bool {
	return outcome.Verdict == result.Fail && refusal.MatchString(outcome.Failure.Message)
}

// carryOut makes the sabotaged run, and reads its outcome.
func (e *examination) carryOut(p *plot) {
	p.Sabotage = Sabotage{Kind: p.Kind, Target: p.Target, File: p.File, Line: p.Line}
	outcome := e.run(string(p.Kind), p.hooks(func() { p.ran = true }))
	p.failedEarly = !p.ran && outcome.Verdict == result.Fail
	switch {
	case outcome.Verdict == result.Error || outcome.Verdict == result.Skip:
		p.giveUp("its run ended with no verdict: " + whyNot(outcome))
	case wasRefused(outcome):
		p.giveUp("its run failed in the browser, and not by a check: " + outcome.Error)
	case p.failedEarly:
		p.giveUp("it never fired, since the run failed before it: " + outcome.Error)
	case !p.ran:
		p.unsteady = true
		p.giveUp("it never fired: this run did not do what the plain runs did")
	case outcome.Verdict == result.Fail:
		p.Caught = true
		p.Message = fmt.Sprintf("%s: %s", outcome.Failure.Position(), outcome.Failure.Headline())
	default:
		p.Message = fmt.Sprintf("%s passes although %s: %s", e.out.name(), p.event(), p.Kind.flaw())
		p.Remedy = p.remedy(e.out.inGo)
	}
}

func (k Kind) flaw() string {
	switch k {
	case NoInput:
		return "nothing checks what the input does"
	case WriteFails:
		return "nothing checks that it succeeded"
	default:
		return "nothing reads the change back"
	}
}

func (p *plot) remedy(inGo bool) string {
	remedies := map[Kind]string{
		NoInput:    "assert something that is true only after the input",
		WriteFails: `assert on what success looks like, or give a request step "expectStatus"`,
		WriteLost:  "reload the page, or fetch the data with a request step, and assert on what comes back",
	}
	if inGo {
		remedies = map[Kind]string{
			NoInput:    "Expect() something that is true only after the input",
			WriteFails: "Expect() what success looks like, or check the response with Status",
			WriteLost:  "call s.Reload, fetch the data with s.Get or query the database, and check what comes back",
		}
	}
	if p.write != nil && p.write.FromPage && !p.write.By.IsInput() {
		return remedies[p.Kind] + "; " + p.write.howToIgnore()
	}
	return remedies[p.Kind]
}

func (x *exchange) howToIgnore() string {
	if x.in.run.Program.Sequence.GoTest != nil {
		return "if it is not the test's doing, list its URL in Sequence.AuditIgnore"
	}
	return `if it is not the sequence's doing, list its URL in "auditIgnore"`
}
