package runner_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// runAll writes the files, each named for its key, and runs them.
func runAll(ctx context.Context, t *testing.T, env *runtest.Env, o runner.SuiteOptions, files map[string][]string) *result.Suite {
	t.Helper()
	for name, file := range files {
		env.Write(t, name+".json", runtest.File(name, file[0], file[1:]...))
	}
	tree, err := env.Engine.Load()
	require.NoError(t, err)
	selected, err := tree.Select(suite.Filter{})
	require.NoError(t, err)
	o.Run.BaseURL = env.URL
	return env.Engine.RunSuite(ctx, tree, selected, o)
}

func verdicts(s *result.Suite) (all string) {
	for _, seq := range s.Sequences {
		all += fmt.Sprintf("%s:%s ", seq.Name, seq.Verdict)
	}
	return all
}

func TestD6AFailureDoesNotStopTheSuite(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	files := map[string][]string{
		"a": {`"quarantine": "known"`, fails}, "b": {"", mark("b")}, "c": {"", fails}, "d": {"", mark("d")},
		"e": {`"skip": "later"`, mark("e")}, "f": {"", `nope`},
	}
	out := runAll(t.Context(), t, env, runner.SuiteOptions{Parallel: 1}, files)
	assert.Equal(t, "a:fail b:pass c:fail d:pass e:skip f:fail ", verdicts(out))
	assert.True(t, out.Sequences[0].Quarantined && out.Sequences[5].Unloadable)
	assert.Equal(t, "later", out.Sequences[4].Reason)

	out = runAll(t.Context(), t, env, runner.SuiteOptions{Parallel: 1, FailFast: true}, files)
	assert.Equal(t, "a:fail b:pass c:fail d:skip e:skip f:fail ", verdicts(out))
	assert.Equal(t, []string{"b", "d", "b"}, env.Marks())
}

func TestFileFields_SkipAndQuarantine(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	out := runAll(t.Context(), t, env, runner.SuiteOptions{Parallel: 1}, map[string][]string{
		"a": {`"quarantine": "known"`, mark("a"), fails}, "b": {`"quarantine": "mended"`, mark("b")},
		"c": {`"skip": "later"`, mark("c")}, "d": {"", mark("d")},
	})
	assert.Equal(t, []string{"a", "b", "d"}, env.Marks())
	for i, reason := range []string{"known", "mended", "later", ""} {
		assert.Equal(t, reason, out.Sequences[i].Reason)
		assert.False(t, out.Sequences[i].Failed())
	}
	assert.Equal(t, "a:fail b:pass c:skip d:pass ", verdicts(out))
	assert.True(t, out.Sequences[0].Quarantined && out.Sequences[1].Quarantined, "neither counts as passed")
	assert.Zero(t, out.ExitCode())
}

func TestAnInterruptedSuiteIsNeverGreen(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("interrupted"))
	out := runAll(ctx, t, env, runner.SuiteOptions{}, map[string][]string{"a": {"", mark("a")}})
	assert.Equal(t, "a:skip ", verdicts(out))
	assert.Equal(t, result.ExitFail, out.ExitCode())
}

func TestSU3RetriesAndCount(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	var calls atomic.Int64
	env.Page("/", "<p>")
	env.Mux.HandleFunc("/third", func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1)%3 != 0 {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	files := map[string][]string{"a": {`"startUrl": "/"`, on("", "!localStorage.a && (localStorage.a = 1)"), `request "url": "/third", "expectStatus": 200`}}
	run := func(o runner.SuiteOptions) result.Sequence {
		calls.Store(0)
		return runAll(t.Context(), t, env, o, files).Sequences[0]
	}
	out := run(runner.SuiteOptions{Retries: 5})
	assert.True(t, out.Verdict == result.Pass && out.Flaky && len(out.Attempts) == 2, out)
	out = run(runner.SuiteOptions{Retries: 5, FailOnFlaky: true})
	assert.True(t, out.Failed() && out.Flaky, out)
	out = run(runner.SuiteOptions{Retries: 1})
	assert.True(t, out.Failed() && !out.Flaky && len(out.Attempts) == 1 && out.FailedStep == 2, out)
	out = run(runner.SuiteOptions{Count: 3})
	assert.True(t, out.Failed())
	assert.Equal(t, &result.Repeats{Runs: 3, Failed: 2}, out.Repeats)
}

// TestLocks covers the file field locks.
func TestLocks(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	var mu sync.Mutex
	inside, overlaps := map[string]bool{}, map[string]bool{}
	env.Mux.HandleFunc("/{move}/{name}", func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		name := r.PathValue("name")
		if delete(inside, name); r.PathValue("move") == "in" {
			for other := range inside {
				overlaps[min(name, other)[:1]+max(name, other)[:1]] = true
			}
			inside[name] = true
		}
	})
	var meeting sync.WaitGroup
	meeting.Add(2)
	env.Mux.HandleFunc("/meet", func(http.ResponseWriter, *http.Request) { meeting.Done(); meeting.Wait() })
	files := map[string][]string{}
	for name, locks := range map[string]string{"a1": `"db"`, "a2": `"db"`, "a3": `"db", "mail"`, "b": `"*"`, "c1": "", "c2": ""} {
		middle := `wait "ms": 30`
		if locks == "" {
			middle = `request "url": "/meet"` // SU-2: these two pass only side by side
		}
		files[name] = []string{`"locks": [` + locks + `]`, `request "url": "/in/` + name + `"`, middle, `request "url": "/out/` + name + `"`}
	}
	assert.Zero(t, runAll(t.Context(), t, env, runner.SuiteOptions{}, files).ExitCode())
	delete(overlaps, "ac")
	assert.Equal(t, map[string]bool{"cc": true}, overlaps)
}

func TestSU2SharedTab(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Page("/", "<p>")
	files := map[string][]string{
		"a": {`"startUrl": "/"`, on("", "window.left = localStorage.left = 1"), `launchChrome "reference": "extra"`},
		"b": {"", `launchChrome "reference": "any"`, on("", "window.left")},
		"c": {"", on("extra", "true")},
	}
	assert.Equal(t, "a:pass b:pass c:fail ", verdicts(runAll(t.Context(), t, env, runner.SuiteOptions{SharedTab: true}, files)))
	assert.Equal(t, "a:pass b:fail c:fail ", verdicts(runAll(t.Context(), t, env, runner.SuiteOptions{Parallel: 1}, files)))
}

const keyStore = `<script>
const done = (request) => new Promise((resolve, reject) => { request.onsuccess = () => resolve(request.result); request.onerror = reject; });
async function keys(mode) {
	const opening = indexedDB.open('device');
	opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
	return (await done(opening)).transaction('keys', mode).objectStore('keys');
}
async function visit() {
	let key = await done((await keys()).get('key'));
	const enrolled = !!key && !key.extractable && localStorage.enrolled && document.cookie === 'device=1';
	key ??= await crypto.subtle.generateKey({name: 'HMAC', hash: 'SHA-256'}, false, ['sign']);
	await crypto.subtle.sign('HMAC', key, new Uint8Array(1));
	await done((await keys('readwrite')).put(key, 'key'));
	localStorage.enrolled = 1;
	document.cookie = 'device=1; max-age=3600';
	return fetch('/mark/' + (enrolled ? 'known' : 'new'), {method: 'POST'});
}
</script>`

// TestB7Profiles runs itself as the processes that share a profile.
func TestB7Profiles(t *testing.T) {
	runtest.NeedsBrowser(t)
	const stateVariable, siteVariable, browserVariable = "SEQTEST_TEST_STATE", "SEQTEST_TEST_SITE", "SEQTEST_TEST_BROWSER"
	if state := os.Getenv(stateVariable); state != "" {
		env := runtest.New(t, runner.Options{StateDir: state, Browser: os.Getenv(browserVariable)})
		env.URL = os.Getenv(siteVariable)
		file := []string{`"requiredConnections": [{"reference": "phone", "profile": "phone", "url": "/keys"}]`, on("phone", "await visit()")}
		for _, seq := range runAll(t.Context(), t, env, runner.SuiteOptions{}, map[string][]string{"a": file, "b": file}).Sequences {
			assert.Equal(t, result.Pass, seq.Verdict, seq.Error)
		}
		return
	}
	for _, browser := range []string{"", "chromium"} {
		env, state := runtest.New(t, runner.Options{}), t.TempDir()
		env.Page("/keys", keyStore)
		var processes sync.WaitGroup
		for range 2 {
			processes.Go(func() {
				cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestB7Profiles$")
				cmd.Env = append(os.Environ(), stateVariable+"="+state, siteVariable+"="+env.URL, browserVariable+"="+browser)
				output, err := cmd.CombinedOutput()
				assert.NoError(t, err, "%s", output)
			})
		}
		processes.Wait()
		assert.Equal(t, []string{"new", "known", "known", "known"}, env.Marks(), browser)
	}
}

func TestAProfileIsOneBrowser(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	opened := `launchChrome "reference": "a", "profile": "p"`
	env.Check(t,
		runtest.Case{Name: "a second tab", Steps: []string{opened, `launchChrome "reference": "b", "profile": "p"`}, Output: `"instance":1,"profile":"p"`},
		runtest.Case{Name: "forced", Steps: []string{opened, `launchChrome "reference": "b", "profile": "p", "forceNewInstance": true`}, FailsAt: 2, Says: []string{"in use"}},
		runtest.Case{Name: "another profile", Steps: []string{opened, `launchChrome "reference": "a", "profile": "q"`}, FailsAt: 2, Says: []string{"without the profile"}},
		runtest.Case{Name: "a bad name", Steps: []string{`launchChrome "profile": "../p"`}, FailsAt: 1, Says: []string{"../p"}},
	)
}
