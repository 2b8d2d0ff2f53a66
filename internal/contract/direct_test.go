package contract_test

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// OAS-1
func TestAMismatchFailsItsStep(t *testing.T) {
	file := writeDocument(t, document)
	e := newSite(t, file)
	e.Mux.HandleFunc("/api/notes/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		defer packer.Close()
		fmt.Fprint(packer, `{"id": "7"}`)
	})
	e.Helper(t, "reads", "", get("good"), get("bad"))
	post := func(kind, body string) string { return get(kind) + `, "method": "POST", "json": ` + body }
	underFirst := failing(passes("under rule set 1 too", "", get("bad")), 1, badID)
	underFirst.Fields = `"rules": 1`
	e.Check(t,
		failing(passes("a body", "", get("good"), get("bad"), get("good")), 2,
			"GET /api/notes/bad -> 200: "+badID, `got:     "7" (string)`, "want:    integer", file+":6"),
		failing(passes("a status, even if it is expected", "", get("teapot")+`, "expectStatus": 418`), 1, "has no status 418", "200, 302", file+":11"),
		failing(passes("beside the step's own failure", "", get("bad")+`, "expectStatus": 201`), 1, "201", badID),
		failing(passes("the first hop of a redirect", "", get("moved")), 1, "has no status 301"),
		failing(passes("the last hop", "", `request "url": "/elsewhere"`), 1, badID),
		failing(passes("a packed body", "", get("packed")+`, "headers": {"Accept-Encoding": "gzip"}`), 1, badID),
		failing(passes("in a helper", "", `replay run "name": "reads"`), 1, "> step 2", badID),
		failing(passes("that a script would catch", "", `script "script": "try { await callTool('request', {url: '/api/notes/bad'}) } catch {}"`), 1, badID),
		failing(passes("a request that the app takes", "", post("good", `{"n": "x"}`)), 1, "request.body.n is string"),
		passes("not one that it refuses", "", post("refused", `{"n": "x"}`)),
		passes("not on another origin", "", `request "url": "$OTHER/api/notes/bad"`),
		underFirst,
	)
}

// OAS-1
func TestAnUndocumentedOperationOnlyWarns(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	out := e.Run(t, passes("", "", `request "url": "/api/other?key=k"`, `request "url": "/api/other"`, `request "url": "/fine"`))
	require.Len(t, out.Warnings, 1)
	assert.Contains(t, out.Warnings[0], "GET /api/other -> 200: the OpenAPI document has no such operation")
	assert.Equal(t, []string{"GET /api/other is undocumented"}, out.OpenAPI.Undocumented)
}

// OAS-2
func TestOnlyWhatFitsIsCovered(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	assert.Equal(t, []string{getNote + " 200", getNote + " 302"}, e.Run(t, passes("", "", get("found"))).OpenAPI.Covered)
	for kind, says := range map[string]string{"bad": badID, "cut": "cut short", "huge": "larger than the limit of 32 MiB"} {
		assert.Empty(t, e.Run(t, failing(passes("", "", get(kind)), 1, says)).OpenAPI.Covered, kind)
	}
}

func TestAMismatchInSigningInOrTeardownFailsTheSequence(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	e.Helper(t, "signs-in", "", get("found"))
	e.Helper(t, "signs-in-badly", "", get("bad"))
	const mark = `request "method": "POST", "url": "/mark/tidied"`
	assert.Len(t, e.Run(t, with(passes("", "", `wait "ms": 1`), `"auth": "signs-in"`)).OpenAPI.Covered, 2)
	e.Run(t, failing(with(passes("", "", get("good")), `"auth": "signs-in-badly"`), 0, "signs-in-badly", badID))
	e.Run(t, failing(with(passes("", "", get("good")), `"teardown": `+runtest.Steps(get("bad"), mark)), 0, "in teardown", badID))
	assert.Equal(t, []string{"tidied"}, e.Marks(), "teardown goes on")
	e.Run(t, failing(with(passes("", "", get("teapot")), `"teardown": `+runtest.Steps(get("bad"))), 1, "418", "in teardown", badID))
}

func TestNoRetryHidesAMismatch(t *testing.T) {
	e := newSite(t, writeDocument(t, document), func(c *config.Config) { c.Retries = 2 })
	var calls atomic.Int32
	e.Mux.HandleFunc("/api/notes/once", func(w http.ResponseWriter, r *http.Request) {
		id := "1"
		if calls.Add(1) == 1 {
			id = `"7"`
		}
		answer(http.StatusOK, `{"id": `+id+`}`)(w, r)
	})
	e.Run(t, failing(passes("", "", `retry "do": [{"tool": "request", "params": {"url": "/api/notes/once"}}]`), 1, badID))
	assert.EqualValues(t, 1, calls.Swap(0))

	e.Write(t, "once.json", runtest.File("once", "", get("once")))
	assert.Equal(t, result.ExitFail, runSuite(t, e, "once").ExitCode())
	assert.EqualValues(t, 1, calls.Load())
}

func runSuite(t *testing.T, e *runtest.Env, names ...string) *result.Suite {
	t.Helper()
	tree, err := e.Engine.Load()
	require.NoError(t, err)
	selected, err := tree.Select(suite.Filter{Names: names})
	require.NoError(t, err)
	return e.Engine.RunSuite(t.Context(), tree, selected, runner.SuiteOptions{Run: runner.RunOptions{BaseURL: e.URL}})
}

func TestEachCaseHasItsOwnFindings(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	e.Write(t, "kinds.json", runtest.File("kinds", `"rules": 2, "cases": {"a": {"kind": "bad"}, "b": {"kind": "good"}, "c": {"kind": "both"}}`, get("{{args.kind}}")))
	all := runSuite(t, e, "kinds")
	require.Len(t, all.Sequences, 3)
	assert.Contains(t, all.Sequences[0].Error, badID)
	assert.Equal(t, result.Pass, all.Sequences[1].Verdict)
	assert.Contains(t, all.Sequences[2].Error, badID)
	require.Len(t, all.OpenAPI, 1)
	assert.Equal(t, []string{"200"}, all.OpenAPI[0].Operations[0].Covered)
}

func TestAllowingAMismatchHidesNoOther(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	const nullTags = getNote + " 200 body.tags is null"
	allowing := func(c runtest.Case, entry string) runtest.Case { return with(c, `"allow": {"openapi": ["`+entry+`"]}`) }
	teapot := get("teapot") + `, "expectStatus": 418`
	assert.Empty(t, e.Run(t, allowing(passes("", "", `request "url": "/api/other"`), "* is undocumented")).Warnings)
	out := e.Run(t, allowing(passes("", "", get("nulls")), nullTags))
	assert.Equal(t, []string{nullTags}, out.OpenAPI.Allowed)
	assert.Equal(t, []string{getNote + " 200"}, out.OpenAPI.Covered)
	e.Check(t,
		allowing(passes("with a wildcard", "", get("nulls")), "*.tags is null"),
		allowing(failing(passes("another in the same body", "", get("both")), 1, badID), "* is null"),
		allowing(failing(passes("another kind at the same place", "", get("bad")), 1, badID), "* body.id is null"),
		allowing(failing(passes("a status, by an entry for operations", "", teapot), 1, "has no status 418"), "* is undocumented"),
		allowing(failing(passes("a status, by one for some paths", "", teapot), 1, "has no status 418"), "GET /notes/* is undocumented"),
		allowing(passes("a status of any operation", "", teapot), "* 418 is undocumented"),
		allowing(passes("any status of an operation", "", teapot), getNote+" * is undocumented"),
		allowing(failing(passes("an entry for everything", "", get("bad")), 0, "must end in what is wrong"), getNote+" *"),
	)
	_, line, found := strings.Cut(e.Start(t.Context(), t, passes("", "", get("both"))).Error, `seqtest.json: `)
	require.True(t, found)
	e.Run(t, with(passes("", "", get("both")), line))
}

func TestAMismatchShowsNoSecret(t *testing.T) {
	t.Setenv("NOTES_PHRASE", "known-phrase")
	e := newSite(t, writeDocument(t, document))
	e.Mux.HandleFunc("/api/notes/secrets", answer(http.StatusOK, `{"id": {"x": "inner-value"}, "token": "unknown-value", "text": "known-phrase"}`))
	out := e.Run(t, failing(passes("", "", `request "url": "/api/{{env:NOTES_PHRASE}}"`, get("secrets")), 2, "body.token fails maxLength", "body.text fails maxLength"))
	shown := fmt.Sprint(out.Error, out.Warnings, out.OpenAPI.Remarks)
	for _, secret := range []string{"inner-value", "unknown-value", "known-phrase"} {
		assert.NotContains(t, shown, secret)
	}
}

// OAS-1
func TestTheAppIsAskedOnceASuiteForItsDocument(t *testing.T) {
	e := newSite(t, "/api/openapi.yaml")
	var served atomic.Value
	var asked atomic.Int32
	e.Mux.HandleFunc("/api/openapi.yaml", func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		if text, _ := served.Load().(string); text != "" {
			fmt.Fprint(w, text)
		} else {
			http.NotFound(w, r)
		}
	})
	e.Run(t, failing(passes("", "", get("good")), 0, "/api/openapi.yaml: there is no such file, and the app answered", "404"))
	served.Store("openapi: 3.0.0\npaths: 7")
	e.Run(t, failing(passes("", "", get("good")), 0, `/api/openapi.yaml:2: "paths" must be an object`))

	served.Store(document)
	asked.Store(0)
	e.Write(t, "a.json", runtest.File("a", "", get("found")))
	e.Write(t, "b.json", runtest.File("b", "", get("bad")))
	all := runSuite(t, e, "a", "b")
	assert.EqualValues(t, 1, asked.Load())
	assert.Contains(t, all.Sequences[1].Error, "/api/openapi.yaml:6")
	require.Len(t, all.OpenAPI, 1)
	assert.Equal(t, result.Operation{Method: "GET", Path: "/notes/{kind}", Statuses: []string{"200", "302"}, Covered: []string{"200", "302"}}, all.OpenAPI[0].Operations[0])
	assert.Equal(t, []string{getNote + " 200 " + badID}, all.OpenAPI[0].Mismatches)
}

func TestAServedDocumentIsAskedForWithTheOptionHeaders(t *testing.T) {
	e := newSite(t, "/gated.yaml", func(c *config.Config) { c.Headers = map[string]string{"Gate": "open-sesame"} })
	e.Mux.HandleFunc("/gated.yaml", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Gate") == "open-sesame" {
			fmt.Fprint(w, document)
		}
	})
	e.Run(t, failing(passes("", "", get("bad")), 1, badID))
}

func TestADocumentAtAURLHoldsForItsOrigin(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, document) })
	mux.HandleFunc("/api/", answer(http.StatusOK, `{"id": "7"}`))
	api := httptest.NewServer(mux)
	defer api.Close()
	e := newSite(t, api.URL+"/openapi.yaml")
	c := failing(passes("", "", `request "url": "`+api.URL+`/api/notes/1"`), 1, badID)
	c.Options = runner.RunOptions{BaseURL: e.URL, KeepOrigins: []string{api.URL}}
	e.Run(t, c)
}

func TestALaterRunFollowsAnEditedFile(t *testing.T) {
	file := writeDocument(t, document)
	e := newSite(t, file)
	e.Run(t, failing(passes("", "", get("bad")), 1, badID))
	require.NoError(t, os.WriteFile(file, []byte(strings.Replace(document, "id: {type: integer}", "id: {}", 1)), 0o600))
	e.Run(t, passes("", "", get("bad")))
}

// OAS-3
func TestADocumentThatNothingCanReadIsRefused(t *testing.T) {
	settings := config.Default()
	settings.OpenAPI = writeDocument(t, document)
	_, err := runner.New(runner.Options{Settings: settings})
	assert.ErrorContains(t, err, "github.com/seqtest/seqtest/openapi")
}
