package plan_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/suite"
)

// compile loads files, each a header and short steps, and compiles the one named main.
func compile(t *testing.T, files map[string][]string) (*plan.Set, *plan.Program) {
	t.Helper()
	table, err := builtin.Table(config.Default())
	require.NoError(t, err)
	folder := fstest.MapFS{}
	for name, file := range files {
		folder[name+".json"] = &fstest.MapFile{Data: []byte(runtest.File(name, file[0], file[1:]...))}
	}
	tree, err := suite.Load(folder, table)
	require.NoError(t, err)
	seq, err := tree.Find("main")
	require.NoError(t, err)
	require.Empty(t, seq.Errors)
	set := plan.New(tree, table)
	return set, set.Program(seq)
}

func alone(t *testing.T, header string, steps ...string) *plan.Program {
	t.Helper()
	_, p := compile(t, map[string][]string{"main": append([]string{header}, steps...)})
	return p
}

func listed(steps []*plan.Step) (names []string) {
	for _, s := range steps {
		names = append(names, s.Sequence.Name+":"+s.Tool)
	}
	return names
}

const (
	get   = `request "url": "/"`
	click = `input click "selector": "a"`
)

func TestCalleesFollowTheirFirstCallerAndAuthComesLast(t *testing.T) {
	set, p := compile(t, map[string][]string{
		"main":    {`"auth": "sign-in", "locks": ["db"], "teardown": ` + runtest.Steps(`replay run "sequenceId": "t1"`), `replay run "name": "loop"`, `replay run "name": "loop"`},
		"loop":    {``, `forEach "in": [], "as": "x", "do": "loop"`, `forEach "in": [], "as": "x", "do": "{{var:body}}"`},
		"tidy":    {`"id": "t1"`, get},
		"sign-in": {`"auth": "seed", "locks": ["mail"]`, click},
		"seed":    {``, `launchChrome "profile": "admin"`},
	})
	reached := []string{"main:replay", "loop:forEach", "loop:forEach", "main:replay", "main:replay", "tidy:request"}
	assert.Equal(t, reached, listed(p.Reached))
	assert.Equal(t, append(reached, "sign-in:input", "seed:launchChrome"), listed(p.AllSteps))
	assert.ElementsMatch(t, set.Tree.Reach(p.Sequence), p.AllSequences)
	assert.Len(t, p.Steps, 2)
	assert.Equal(t, "tidy", p.Teardown[0].Callees[0].Name)
	assert.Equal(t, []bool{false, true}, []bool{p.Reached[1].HidesCallee, p.Reached[2].HidesCallee})
	assert.Equal(t, []string{"db", "mail"}, p.Locks)
	assert.Equal(t, []string{"admin"}, p.Profiles)
	assert.False(t, p.Opens, "only its auth opens a browser")
	assert.True(t, p.UsesBrowser && p.SharesBrowser)
}

func TestAScriptOrAHiddenCalleeMayUseABrowser(t *testing.T) {
	assert.False(t, alone(t, ``, get).MayUseBrowser)
	assert.True(t, alone(t, ``, `script "script": "1"`).MayUseBrowser)
	assert.True(t, alone(t, ``, `replay run "name": "{{var:next}}"`).MayUseBrowser)
}

func TestARetryOpensTheStartURLOfAllButAContract(t *testing.T) {
	retry := `retry "do": ` + runtest.Steps(get)
	assert.True(t, alone(t, `"startUrl": "/"`, retry).Opens)
	assert.False(t, alone(t, `"startUrl": "/", "tags": ["contract"]`, retry).Opens)
	assert.False(t, alone(t, ``, retry).Opens)
	assert.False(t, alone(t, `"startUrl": "/"`, get).Opens)
}

func TestASequenceIsCompiledOnce(t *testing.T) {
	set, p := compile(t, map[string][]string{"main": {``, `replay run "name": "part"`}, "part": {``, get}})
	assert.Same(t, p, set.Program(p.Sequence))
	assert.Same(t, p.Reached[1], set.Program(p.Steps[0].Callees[0]).Steps[0])
}

func TestWhatARunNeedsIsKnownBeforeIt(t *testing.T) {
	type needs struct{ opens, shares, network, sockets, launch bool }
	for name, test := range map[string]struct {
		header string
		steps  []string
		want   needs
	}{
		"requests":          {steps: []string{get}},
		"a click":           {steps: []string{click}, want: needs{opens: true, shares: true}},
		"skipped":           {header: `"skip": "later"`, steps: []string{click}, want: needs{opens: true}},
		"a hidden action":   {steps: []string{`tab "action": "{{var:how}}"`}, want: needs{opens: true, shares: true}},
		"a leading launch":  {steps: []string{get, `launchChrome`, click}, want: needs{opens: true, shares: true, launch: true}},
		"a later launch":    {steps: []string{click, `launchChrome`}, want: needs{opens: true, shares: true}},
		"teardown's launch": {header: `"teardown": ` + runtest.Steps(`launchChrome`), steps: []string{get}, want: needs{opens: true, shares: true}},
		"a profile":         {header: `"requiredConnections": [{"reference": "a", "profile": "p"}]`, steps: []string{get}, want: needs{opens: true}},
		"a request log":     {steps: []string{`network list`}, want: needs{opens: true, shares: true, network: true, sockets: true}},
		"required sockets":  {header: `"requiredSockets": ["/ws"]`, steps: []string{get}, want: needs{sockets: true}},
		"a nested run's":    {steps: []string{`replay run "name": "{{var:x}}", "requireSockets": true`}, want: needs{sockets: true}},
	} {
		p := alone(t, test.header, test.steps...)
		assert.Equal(t, test.want, needs{p.Opens, p.SharesBrowser, p.LogsNetwork, p.LogsSockets, p.Launch != nil}, name)
	}
}

func TestOnlyWhatCannotLeaveTheAppIsConfined(t *testing.T) {
	for step, leaves := range map[string]bool{
		`request "url": "/in?next=ftp://a.test"`:                     false,
		`request "url": "//a.test/"`:                                 true,
		`navigate goto "url": "file:///page.html"`:                   true,
		`replay run "name": "{{var:which}}"`:                         true,
		`launchChrome "reference": "a"`:                              false,
		`launchChrome "reference": "a", "profile": "{{var:who}}"`:    true,
		`launchChrome "reference": "a", "chromeArgs": ["--lang=de"]`: true,
		`connectDebugger "reference": "a", "port": 9229`:             true,
		`saveToDisk "url": "/a", "filename": "a"`:                    true,
		`request "url": "/orders/{{var:id}}"`:                        false,
		`request "url": "http://a.test/{{var:id}}"`:                  false,
		`request "url": "http://{{var:host}}/"`:                      true,
		`navigate goto "url": "{{var:link}}"`:                        true,
		`script "script": "return 1"`:                                true,
		`llm-action "name": "a", "intent": "sign in"`:                true,
	} {
		assert.Equal(t, !leaves, alone(t, "", step).Confined, step)
	}
}

// R3
func TestRecordedOriginsComeFromFilesAndSteps(t *testing.T) {
	p := alone(t, `"startUrl": "http://a.test", "requiredConnections": [{"reference": "x", "url": "http://b.test"}]`,
		`request "url": "http://c.test", "json": {"url": "http://data.test"}`,
		click+`, "response": {"url": "http://d.test"}`,
		`replay run "name": "{{var:x}}", "startUrl": "http://e.test"`)
	assert.ElementsMatch(t, []string{"http://a.test", "http://b.test", "http://c.test", "http://d.test", "http://e.test"}, p.URLs())
}

func TestAMappingMayNameOnlyTheConnectionsInUse(t *testing.T) {
	p := alone(t, `"requiredConnections": [{"reference": "admin", "profile": "p"}]`,
		click+`, "connectionReason": "First User", "popup": "help"`, `tab rename "reference": "help", "newReference": "docs"`)
	assert.Equal(t, []string{"admin", "docs", "first-user", "help"}, p.Connections)
	mapping, err := p.Mapping(map[string]string{"First User": "Live One"})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"first-user": "live-one"}, mapping)
	for says, given := range map[string]map[string]string{
		"which the sequence does not use": {"nobody": "a"},
		"to no name":                      {"help": " "},
		"is an identity":                  {"admin": "a"},
		"on the one browser":              {"help": "docs"},
	} {
		_, err := p.Mapping(given)
		assert.ErrorContains(t, err, says)
	}
}

func TestAVariableMustBeUsedUnlessAScriptMayReadIt(t *testing.T) {
	set, p := compile(t, map[string][]string{
		"main":    {`"auth": "sign-in", "params": [{"name": "who"}]`, `input type "selector": "#a", "text": "x"`},
		"sign-in": {``, `request "url": "/{{var:tenant}}"`},
		"code":    {``, `script "script": "return 1"`},
	})
	selected := []*suite.Sequence{p.Sequence}
	type texts = map[string]string
	require.NoError(t, set.CheckVariables(selected, texts{"tenant": "", "var_0_#a": ""}, texts{"who": ""}))
	require.EqualError(t, set.CheckVariables(selected, texts{"other": ""}, nil), `no selected sequence uses the variable "other"; those in use are tenant, var_0__a`)
	require.ErrorContains(t, set.CheckVariables(selected, nil, texts{"whom": ""}), `the argument "whom"`)
	require.NoError(t, set.CheckVariables(set.Tree.Sequences, texts{"other": ""}, nil))
	require.ErrorContains(t, set.CheckVariables(set.Tree.Sequences, texts{"var_1_x": ""}, nil), `"var_1_x"`)
}
