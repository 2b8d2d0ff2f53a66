package runner_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

func TestAroundPreparesEachAttemptAndHasTheLastWord(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	var log []string
	around := func(seq *suite.Sequence, run func(runner.Prepare) *result.Sequence) *result.Sequence {
		switch seq.Name {
		case "left-out":
			return nil
		case "replaced":
			run(nil)
			return &result.Sequence{Name: seq.Name, Verdict: result.Skip}
		}
		return run(func(o *runner.RunOptions) (func(), error) {
			assert.Nil(t, o.Variables, "each attempt starts from the suite's options")
			o.Variables = map[string]string{"label": seq.Name}
			done := func() { log = append(log, seq.Name) }
			switch seq.Name {
			case "refused":
				return done, errors.New("no database")
			case "watched":
				o.Watch = func() error { return errors.New("it broke") }
			}
			return done, nil
		})
	}
	labelled := []string{"", mark("{{var:label}}")}
	out := runAll(t.Context(), t, env, runner.SuiteOptions{Parallel: 1, Retries: 1, Around: around}, map[string][]string{
		"left-out": labelled, "prepared": labelled, "refused": labelled, "replaced": {"", mark("plain")}, "watched": labelled,
	})
	assert.Equal(t, "prepared:pass refused:fail replaced:skip watched:fail ", verdicts(out))
	assert.Equal(t, []string{"prepared", "plain"}, env.Marks())
	assert.Equal(t, []string{"prepared", "refused", "refused", "watched", "watched"}, log)
	assert.Contains(t, out.Sequences[1].Error, "no database")
	assert.Contains(t, out.Sequences[3].Error, "it broke")
}

func TestTamperAndKeptStillReachARun(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	env.Mux.HandleFunc("/cookie", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Set-Cookie", "a=1") })
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	var writes []string
	env.Run(t, runtest.Case{Steps: []string{`request "url": "/cookie", "cookies": true`, mark("lost")}, Options: runner.RunOptions{
		Kept: map[any]any{(*cookiejar.Jar)(nil): jar},
		Tamper: &runner.Tamper{Write: func(w runner.Write) *network.Ruling {
			writes = append(writes, w.Key+" "+w.Method)
			return &network.Ruling{Answer: &network.Response{Status: http.StatusOK}}
		}},
	}})
	assert.Empty(t, env.Marks())
	require.Len(t, writes, 1)
	assert.Regexp(t, `case-1.json:3:2#1/1 POST$`, writes[0])
	site, err := url.Parse(env.URL)
	require.NoError(t, err)
	assert.Len(t, jar.Cookies(site), 1)
}

func TestPlansAndTextsAreStillGiven(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	env.Helper(t, "part", "", `launchChrome "profile": "ann"`)
	env.Write(t, "a.json", runtest.File("a", `"params": [{"name": "n", "type": "number"}], `+teardown(mark("x")),
		`replay run "name": "part"`, `input type "selector": "#pwd", "text": "hunter2"`))
	tree, seq := env.Load(t, "a")
	var steps []string
	for _, s := range env.Engine.Plan(tree, seq) {
		steps = append(steps, fmt.Sprint(s.Sequence.Name, ":", s.Def.Name(), " ", s.Needs.Page, s.Teardown))
	}
	assert.Equal(t, []string{"a:replay run false false", "part:launchChrome false false", "a:input type true false", "a:request false true"}, steps)
	assert.Equal(t, []string{"ann"}, env.Engine.Profiles(tree, seq))
	assert.Equal(t, []runner.RecordedText{{Key: "var_1__pwd", Text: "***"}}, runner.RecordedTexts(seq))
	args, err := runner.ResolveArgs(seq, runner.RunOptions{}.Args, map[string]string{"n": "2"})
	require.NoError(t, err)
	assert.JSONEq(t, `{"n": 2}`, args.String())
}
