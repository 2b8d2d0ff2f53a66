package runner_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// inPage is a step that fails unless an expression, which may await, is true.
func inPage(expression string) string {
	script := fmt.Sprintf("(async () => { if (!(%s)) throw new Error('it does not hold') })()", expression)
	return `inspect evaluateExpression "expression": ` + jsonv.NewString(script).String()
}

func markStep(label string) string {
	return `request "method": "POST", "url": "$URL/mark/` + label + `"`
}

// runUsers writes that many sequences with the same fields and steps, and runs them as a suite.
func runUsers(t *testing.T, e *runtest.Env, count int, o runner.SuiteOptions, fields string, steps ...string) []result.Sequence {
	t.Helper()
	for i := range count {
		e.Write(t, fmt.Sprintf("user%d.json", i), runtest.File(fmt.Sprint("user", i), fields, steps...))
	}
	tree, _ := e.Load(t, "user0")
	var selected []*suite.Sequence
	for i := range count {
		seq, err := tree.Find(fmt.Sprint("user", i))
		require.NoError(t, err)
		selected = append(selected, seq)
	}
	return e.Engine.RunSuite(t.Context(), tree, selected, o).Sequences
}

func preparing(prepare func(*suite.Sequence, *runner.RunOptions)) runner.SuiteOptions {
	return runner.SuiteOptions{Around: func(seq *suite.Sequence, run func(runner.Prepare) *result.Sequence) *result.Sequence {
		return run(func(o *runner.RunOptions) (func(), error) { prepare(seq, o); return nil, nil })
	}}
}

const storagePage = `<link rel="icon" href="data:,"><input type="password" id="pw"><script>
const done = r => new Promise((ok, no) => { r.onsuccess = () => ok(r.result); r.onerror = () => no(r.error) });
const key = extractable => crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, extractable, ['encrypt']);
async function fill() {
  localStorage.home = location.origin + '/home';
  const value = {at: new Date(5), tags: ['a', 'b'], map: new Map([[1n, new Set([NaN])]]), bytes: new Uint8Array([1, 2, 3]).subarray(1),
    file: new File(['hi'], 'a.txt'), key: await key(true), none: undefined, re: /a/g};
  value.self = value;
  const locked = await key(false), opening = indexedDB.open('app', 3);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore('items', {keyPath: 'id', autoIncrement: true});
    store.createIndex('tags', 'tags', {multiEntry: true});
    store.put(value);
    const keys = opening.result.createObjectStore('keys');
    keys.put(locked, 'locked');
    keys.put('kept', [1, new Date(2)]);
  };
  return done(opening);
}
async function filled() {
  const db = await done(indexedDB.open('app')), store = name => db.transaction(name).objectStore(name);
  const v = await done(store('items').index('tags').get('b'));
  return localStorage.home === location.origin + '/home' && db.version === 3 && store('items').autoIncrement && v.id === 1 &&
    +v.at === 5 && v.map.get(1n).has(NaN) && v.bytes.join() === '2,3' && await v.file.text() === 'hi' && v.file.name === 'a.txt' &&
    v.key.type === 'secret' && 'none' in v && v.re.global && v.self === v && await done(store('keys').get([1, new Date(2)])) === 'kept';
}
</script>`

// TestAuth_CopiesStorageVariablesAndSecretsOncePerSuite covers the file field auth.
func TestAuth_CopiesStorageVariablesAndSecretsOncePerSuite(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Page("/app", storagePage)
	e.Mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Add("Set-Cookie", "sid=session-value-1; HttpOnly")
		w.Header().Add("Set-Cookie", "long=1; Max-Age=999; SameSite=Strict")
	})
	e.Mux.HandleFunc("/me", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Cookie")) })
	e.Page("/sw.js", `onfetch = e => e.request.url.endsWith('/') && e.respondWith(fetch('/mark/worker', {method: 'POST'}))`)
	e.Helper(t, "member", `"startUrl": "$OTHER/app"`, markStep("auth"), inPage(`localStorage.other = 'there'`),
		inPage(`await navigator.serviceWorker.register('/sw.js') && await navigator.serviceWorker.ready`),
		`navigate goto "url": "$URL/app"`, `input type "selector": "#pw", "text": "hunter-two"`, inPage(`await fetch('/login') && await fill()`),
		`inspect evaluateExpression "expression": "location.href", "saveAs": "at"`)

	var mu sync.Mutex
	paths := map[string]int{}
	o := preparing(func(_ *suite.Sequence, o *runner.RunOptions) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			paths[r.URL.Path]++
			mu.Unlock()
			e.Mux.ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		o.BaseURL, o.KeepOrigins = server.URL, []string{e.OtherURL}
	})
	for _, out := range runUsers(t, e, 3, o, `"auth": "member", "startUrl": "$URL/app"`,
		inPage(`await filled() && '{{var:at}}' === location.href && document.cookie === 'long=1' && history.length <= 2`),
		`inspect evaluateExpression "expression": "fetch('/me').then(r => r.text()).then(t => [t.includes('sid=session'), 'session-value-1', 'hunter-two'])"`,
		`navigate goto "url": "$OTHER/app"`, inPage(`localStorage.other === 'there' && (localStorage.other = 'changed')`)) {
		require.Equal(t, result.Pass, out.Verdict, out.Error)
		assert.Contains(t, out.Steps[1].Output, `[true,"***","***"]`)
		require.Len(t, out.Warnings, 1)
		assert.Regexp(t, `could not copy .*app/keys.*not extractable`, out.Warnings[0])
	}
	assert.Equal(t, map[string]int{"/mark/auth": 1, "/login": 1, "/app": 4, "/me": 3}, paths, "restoring sends no request")
	assert.Equal(t, []string{"auth"}, e.Marks(), "copying goes past a service worker")
}

func TestAuth_Connections(t *testing.T) {
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Page("/app", "app")
	for _, name := range []string{"ann", "bob"} {
		e.Helper(t, name, `"startUrl": "$URL/app"`, inPage(`document.cookie = 'who=`+name+`'`))
	}
	e.Helper(t, "admin", `"auth": "ann", "startUrl": "$URL/app"`, inPage(`localStorage.role = document.cookie`))
	e.Helper(t, "broken", `"startUrl": "$URL/app"`, `assert "left": 1, "operator": "equals", "right": 2`)
	e.Helper(t, "closed", `"startUrl": "$URL/app"`, inPage("true"), `killChrome "reason": "done"`)
	isAnn := inPage(`document.cookie === 'who=ann'`)
	e.Check(t,
		runtest.Case{
			Name: "declared", Page: "x", Fields: `"auth": "ann", "requiredConnections": [{"reference": "b", "auth": "bob"}, {"reference": "c"}]`,
			Steps: []string{
				isAnn, inPage(`document.cookie === 'who=bob'`) + `, "connectionReason": "b"`, inPage(`!document.cookie`) + `, "connectionReason": "c"`,
			},
		},
		runtest.Case{Name: "chained", Page: "x", Fields: `"auth": "admin"`, Steps: []string{isAnn, inPage(`localStorage.role === 'who=ann'`)}},
		runtest.Case{
			Name: "the user's options stay its own", Page: "x", Fields: `"auth": "ann"`, Steps: []string{inPage("false"), isAnn},
			Options: runner.RunOptions{StartFrom: 2, StepTo: 2, Connection: "mine"},
		},
		runtest.Case{
			Name: "two in one jar", Page: "x", Steps: []string{isAnn}, Says: []string{"shares its storage"},
			Fields: `"auth": "ann", "requiredConnections": [{"reference": "b", "auth": "bob", "forceNewInstance": false}]`,
		},
		runtest.Case{
			Name: "failed", Fields: `"auth": "broken"`, Steps: []string{markStep("ran")},
			Says: []string{`.json:1: the auth sequence "broken" failed`, "broken.json:2: step 1 of 1"},
		},
		runtest.Case{Name: "closed", Fields: `"auth": "closed"`, Steps: []string{markStep("ran")}, Says: []string{"no sign-in to copy"}},
	)
	assert.Empty(t, e.Marks())

	t.Run("in a shared tab", func(t *testing.T) {
		runtest.NeedsBrowser(t)
		for _, out := range runUsers(t, e, 2, runner.SuiteOptions{SharedTab: true}, `"auth": "ann", "startUrl": "$URL/app"`,
			isAnn, inPage(`document.cookie = 'who=nobody'`)) {
			assert.Equal(t, result.Pass, out.Verdict, out.Error)
		}
	})
}

func TestAuth_Sharing(t *testing.T) {
	const fields = `"auth": "member"`
	check := `assert "left": "{{var:me.status}}", "operator": "equals", "right": 200`
	setUp := func(t *testing.T, answer func(call int32) int) (*runtest.Env, *atomic.Int32) {
		e, calls := runtest.New(t, runner.Options{}), &atomic.Int32{}
		e.Mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(answer(calls.Add(1))) })
		e.Helper(t, "member", "", `request "url": "$URL/login", "saveAs": "me"`, check)
		return e, calls
	}
	ok := func(int32) int { return 200 }
	verdicts := func(outs []result.Sequence) (all []result.Verdict) {
		for _, out := range outs {
			all = append(all, out.Verdict)
		}
		return all
	}
	t.Run("a failure is shared", func(t *testing.T) {
		e, calls := setUp(t, func(int32) int { return 500 })
		assert.Equal(t, []result.Verdict{result.Fail, result.Fail}, verdicts(runUsers(t, e, 2, runner.SuiteOptions{}, fields, check)))
		assert.EqualValues(t, 1, calls.Load())
	})
	t.Run("SU-3 a retry tries it again", func(t *testing.T) {
		e, _ := setUp(t, func(call int32) int { return map[bool]int{true: 500, false: 200}[call == 1] })
		assert.True(t, runUsers(t, e, 1, runner.SuiteOptions{Retries: 1}, fields, check)[0].Flaky)
	})
	t.Run("an error stays one", func(t *testing.T) {
		e, _ := setUp(t, ok)
		dead := httptest.NewServer(nil)
		dead.Close()
		outs := runUsers(t, e, 2, runner.SuiteOptions{Run: runner.RunOptions{BaseURL: dead.URL}}, fields, check)
		assert.Equal(t, []result.Verdict{result.Error, result.Error}, verdicts(outs))
	})
	t.Run("GO-2 an app of its own", func(t *testing.T) {
		e, calls := setUp(t, ok)
		runUsers(t, e, 2, runner.SuiteOptions{Run: runner.RunOptions{OwnApp: true}}, fields, check)
		assert.EqualValues(t, 2, calls.Load())
	})
	t.Run("GO-1 one user's watch", func(t *testing.T) {
		e, _ := setUp(t, ok)
		o := preparing(func(seq *suite.Sequence, o *runner.RunOptions) {
			if seq.Name == "user0" {
				o.Watch = func() error { return errors.New("the handler panicked") }
			}
		})
		o.Parallel = 1
		assert.Equal(t, []result.Verdict{result.Fail, result.Pass}, verdicts(runUsers(t, e, 2, o, fields, check)))
	})
	t.Run("CK-3 the jar", func(t *testing.T) {
		e, _ := setUp(t, ok)
		e.Mux.HandleFunc("/jar", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", "visits="+fmt.Sprint(len(r.Cookies())+1))
			fmt.Fprint(w, r.Header.Get("Cookie") == "visits=1")
		})
		visit := `request "url": "$URL/jar", "cookies": true, "saveAs": "signedIn"`
		e.Helper(t, "member", "", visit)
		outs := runUsers(t, e, 2, runner.SuiteOptions{Parallel: 1}, fields, visit, `assert "left": "is {{var:signedIn.body}}", "operator": "equals", "right": "is true"`)
		assert.Equal(t, []result.Verdict{result.Pass, result.Pass}, verdicts(outs), outs[0].Error)
	})
	t.Run("presets", func(t *testing.T) {
		e, _ := setUp(t, ok)
		e.Helper(t, "member", "", markStep("{{var:who}}"))
		runUsers(t, e, 3, preparing(func(seq *suite.Sequence, o *runner.RunOptions) {
			o.Presets = jsonv.NewObject().With("who", jsonv.NewBool(seq.Name == "user0")).With("unread", jsonv.NewString(seq.Name))
		}), fields, `wait "ms": 1`)
		assert.ElementsMatch(t, []string{"true", "false"}, e.Marks())
	})
	t.Run("cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		e, _ := setUp(t, func(int32) int { cancel(); return 200 })
		assert.Equal(t, result.Fail, e.Start(ctx, t, runtest.Case{Fields: fields, Steps: []string{check}}).Verdict)
	})
}

func TestAnAuthSequenceIsSparedTheSettingsOfTheRunThatUsesIt(t *testing.T) {
	settings := config.Default()
	settings.Pace, settings.Args = "recorded", map[string]string{"who": "the run's"}
	e := runtest.New(t, runner.Options{Settings: settings})
	e.Write(t, "_helpers/ann.json", `{"name": "ann", "params": [{"name": "who", "default": "ann"}], "commands": [
		{"tool": "request", "params": {"method": "POST", "url": "$URL/mark/{{args.who}}"}, "delay": 600000}]}`)
	e.Run(t, runtest.Case{Fields: `"auth": "ann"`, Steps: []string{markStep("run")}, Options: runner.RunOptions{TotalTimeout: runtest.Patience}})
	assert.Equal(t, []string{"ann", "run"}, e.Marks())
}
