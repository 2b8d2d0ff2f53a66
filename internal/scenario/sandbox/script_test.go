package sandbox_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/scenario/sandbox"
)

var errTool = errors.New("no such element")

type played struct {
	sandbox.Outcome
	err         error
	vars        *interp.Store
	calls, logs []string
}

// play runs source with the tools echo, save and broken.
func play(ctx context.Context, source string) *played {
	p := &played{vars: interp.NewStore()}
	p.vars.Set("old", jsonv.NewInt(1))
	p.Outcome, p.err = sandbox.Run(ctx, sandbox.Script{
		Source: source, Vars: p.vars, Args: jsonv.NewObject().With("n", jsonv.NewInt(2)),
		Log: func(text string) { p.logs = append(p.logs, text) },
		Call: func(_ context.Context, tool string, input jsonv.Value) (jsonv.Value, error) {
			p.calls = append(p.calls, tool)
			switch tool {
			case "broken":
				return jsonv.Value{}, errTool
			case "save":
				p.vars.Set("old", input.Get("value"))
			}
			return input, nil
		},
	})
	return p
}

func explain(err error) string {
	text := err.Error()
	for _, d := range fault.From(err).Details {
		text += "\n" + d.Label + ": " + d.Text
	}
	return text
}

func TestSCR1_Results(t *testing.T) {
	for source, want := range map[string]string{
		`return args.n + ctx.old`:                                                           `3`,
		`return "{{var:old}}" // a last comment`:                                            `"{{var:old}}"`,
		`return await callTool("echo", {b: 1, a: [null]})`:                                  `{"b":1,"a":[null]}`,
		`return Promise.all([1, 2].map((n) => callTool("echo", {n})))`:                      `[{"n":1},{"n":2}]`,
		`const p = callTool("echo", {n: 1}); await callTool("echo"); return (await p).n`:    `1`,
		`try { await callTool("broken") } catch (e) { return e.message }`:                   `"no such element"`,
		`ctx.old = 5; await callTool("save", {value: 1}); return ctx.old`:                   `1`,
		`return [typeof require, typeof process, typeof fetch, typeof setTimeout].join("")`: `"` + strings.Repeat("undefined", 4) + `"`,
	} {
		p := play(t.Context(), source)
		require.NoError(t, p.err, source)
		assert.Equal(t, want, p.Value.String(), source)
	}
}

func TestSCR1_ASourceMapIsNotRead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "map")
	require.NoError(t, os.WriteFile(file, []byte("not a map"), 0o644))
	comment := "//# sourceMappingURL=file://" + filepath.ToSlash(file)
	require.NoError(t, play(t.Context(), "eval('1\\n"+comment+"')\n"+comment).err)
}

func TestSCN4_CtxIsKeptEvenAfterAFailure(t *testing.T) {
	p := play(t.Context(), `const o = ctx.order = {}; await callTool("echo"); o.id = 7; delete ctx.old; console.log("id", o); throw 1`)
	require.ErrorContains(t, p.err, "the script threw 1")
	assert.Equal(t, `{"order":{"id":7}}`, p.vars.Snapshot().String())
	assert.Equal(t, []string{`id {"id":7}`}, p.logs)
}

func TestAVariableCanBeKeptSetOrDeleted(t *testing.T) {
	for source, want := range map[string]string{
		`ctx.a = Object.keys(ctx)`:    `{"old":1,"a":["old"]}`,
		`ctx.a = {...ctx}`:            `{"old":1,"a":{"old":1}}`,
		`ctx.old = 2`:                 `{"old":2}`,
		`ctx.old = undefined`:         `{}`,
		`delete ctx.old`:              `{}`,
		`delete ctx.old; ctx.old = 3`: `{"old":3}`,
		`await callTool("save", {value: {n: 1}}); ctx.old.n++`: `{"old":{"n":2}}`,
	} {
		p := play(t.Context(), source)
		require.NoError(t, p.err, source)
		assert.Equal(t, want, p.vars.Snapshot().String(), source)
	}
}

func TestAVariableIsAnOrdinaryProperty(t *testing.T) {
	for source, want := range map[string]string{
		`const keys = []; for (const key in ctx) keys.push(key); return keys`:           `["old"] 1`,
		`assert.equal(ctx, {old: 1}); return JSON.stringify(ctx).length`:                `9 1`,
		`Object.assign(ctx, {old: 2}); return await callTool('echo', ctx)`:              `{"old":2} 2`,
		`with (ctx) { old++ } return ctx`:                                               `{"old":2} 2`,
		`const heir = Object.create(ctx); heir.old = 2; return heir.old + ctx.old`:      `3 1`,
		`Object.freeze(ctx); try { ctx.old = 2 } catch {} return ctx.old`:               `1 1`,
		`Object.seal(ctx); ctx.old = 2; return ctx.old`:                                 `2 2`,
		`Object.seal(ctx); await callTool('save', {value: 2}); return ctx.old`:          `2 2`,
		`Object.defineProperty(ctx, 'old', {writable: false}); return ctx.old`:          `1 1`,
		`ctx.old; return Object.getOwnPropertyDescriptor(ctx, 'old').value`:             `1 1`,
		`const kept = ctx.old; ctx.old = 2; ctx.old = kept; return {...ctx}.old`:        `1 1`,
		`await callTool('save', {value: {n: 1}}); ctx.old.n++; return ctx.old.n`:        `2 {"n":2}`,
		`await callTool('save', {value: {status: {toString: 1}}}); return !!ctx.old`:    `true {"status":{"toString":1}}`,
		`await callTool('save', {value: [1]}); Array.prototype.toJSON = Date; return 0`: `0 [1]`,
	} {
		p := play(t.Context(), source)
		require.NoError(t, p.err, source)
		after, _ := p.vars.Get("old")
		assert.Equal(t, want, p.Value.String()+" "+after.String(), source)
	}
}

func TestALockedCtxDoesNotUndoWhatACallSaves(t *testing.T) {
	for _, lock := range []string{
		`Object.freeze(ctx)`,
		`Object.defineProperty(ctx, 'old', {writable: false, configurable: false})`,
		`delete ctx.old; Object.preventExtensions(ctx)`,
	} {
		p := play(t.Context(), lock+`; try { await callTool('save', {value: 2}) } catch {}`)
		require.ErrorContains(t, p.err, "ctx.old cannot be saved, since the script has locked it or ctx", lock)
		after, _ := p.vars.Get("old")
		assert.Equal(t, "2", after.String(), lock)
	}
}

func TestAScriptIsNotSentTheVariablesThatItDoesNotRead(t *testing.T) {
	vars := interp.NewStore()
	vars.Set("small", jsonv.NewInt(1))
	megabyte := jsonv.NewString(strings.Repeat("x", 1<<20))
	vars.Set("tooLarge", jsonv.NewArray(slices.Repeat([]jsonv.Value{megabyte}, 600)...))
	outcome, err := sandbox.Run(t.Context(), sandbox.Script{Source: "return ctx.small", Vars: vars})
	require.NoError(t, err)
	assert.Equal(t, "1", outcome.Value.String())
}

func TestSCR2_Failures(t *testing.T) {
	for source, want := range map[string]string{
		"\nnull.x":          "line 2: TypeError",
		"\n\nlet = = 1":     "line 3: syntax error",
		"let a\nlet a":      "line 2: syntax error",
		"if (1) {":          "line 1: syntax error",
		"}); (function() {": "closes nothing",
		"\nawait callTool('broken', {selector: '#a'})":                     "line 2: broken #a: no such element\ncode: await callTool",
		"\ncallTool('echo')":                                               "line 2: the call of echo was not awaited",
		"callTool('broken')\nawait callTool('echo')":                       "line 1: the call of broken was not awaited",
		"[1].forEach(async () => await callTool('echo'))":                  "was not awaited",
		"callTool('broken').then(() => {})\nawait callTool('echo')":        "line 1: broken: no such element",
		"(async () => {\nthrow new Error('lost') })()":                     "line 2: Error: lost",
		"await callTool('echo', 'x')":                                      "must be an object",
		"await callTool('echo', {n: NaN})":                                 `line 1: TypeError: the input of echo must be JSON: "n" is NaN`,
		"ctx.f = () => 1":                                                  "ctx.f must be JSON",
		"ctx.a = {}; ctx.a.a = ctx.a":                                      "ctx.a must be JSON",
		"ctx.p = Promise.resolve()":                                        "is an await missing?",
		"ctx = {}":                                                         "ctx cannot be replaced",
		"assert((async () => false)())":                                    "was given a promise",
		"assert.equal(undefined)":                                          "needs two values",
		"ctx.s = 'x'.repeat(9 << 20)":                                      "larger than the limit of 8 MiB",
		"for (const k of 'abc') ctx[k] = 'x'.repeat(3 << 20)":              "more than 8 MiB in ctx",
		"let a = []; for (let i = 0; i < 300; i++) a = [a]; ctx.deep = a;": "ctx.deep cannot be kept",
		strings.Repeat(" ", 200<<10):                                       "longer than the limit",
	} {
		p := play(t.Context(), source)
		require.Error(t, p.err, source)
		assert.Contains(t, explain(p.err), want)
		assert.Equal(t, fault.Ordinary, fault.KindOf(p.err), source)
	}
	assert.ErrorIs(t, play(t.Context(), `await callTool("broken")`).err, errTool)
}

func TestSCR3_Assertions(t *testing.T) {
	p := play(t.Context(), `assert(1); assert.ok("x"); assert.equal(NaN, NaN); assert.notEqual(1, "1"); assert.deepEqual({a: [1], b: 2}, {b: 2, a: [1]})
		assert.match("abc", /B/i); assert.match("abc", "^a"); assert.contains("abc", "b"); assert.contains([{a: 1}], {a: 1}); assert.soft(true)`)
	require.NoError(t, p.err)
	assert.Equal(t, sandbox.Outcome{Passed: 10}, p.Outcome)

	for source, want := range map[string]string{
		"\nassert(0, 'no rows')":                      "line 2: no rows\ngot: 0\nwant: a truthy value",
		`assert.equal("42", 42)`:                      "got: \"42\"\nwant: 42",
		`assert.notEqual([1], [1])`:                   "want: anything but [1]",
		`assert.deepEqual({a: [1]}, {a: [2]})`:        "got: {\"a\":[1]}\nwant: {\"a\":[2]}",
		`assert.deepEqual(new Set([1]), new Set())`:   "got: Set [1]",
		`assert.deepEqual([], {})`:                    "got: []",
		`assert.match(undefined, /undefined/)`:        "got: undefined",
		`assert.contains("a1", 1)`:                    "contains 1",
		`assert.fail("never")`:                        "line 1: never",
		`try { assert.equal(1, 2) } catch {}; null.x`: "assert.equal failed",
		`try { assert.equal(1, 2) } catch {}`:         "assert.equal failed",
	} {
		p := play(t.Context(), source)
		require.Error(t, p.err, source)
		assert.Contains(t, explain(p.err), want)
		assert.Equal(t, fault.Assertion, fault.KindOf(p.err), source)
		assert.Equal(t, 1, p.Failed)
	}

	p = play(t.Context(), "for (let i = 0; i < 1000; i++)\nassert.soft.equal(i, -1); return 1")
	require.NoError(t, p.err)
	assert.Equal(t, 1000, p.SoftFailed)
	assert.Len(t, p.Soft, 200)
	assert.Contains(t, explain(p.Soft[0]), "line 2: assert.soft.equal failed\ngot: 0\nwant: -1")
}

func TestSCR1_CancelStopsWhatNeverEnds(t *testing.T) {
	cause := errors.New("time is up")
	for _, source := range []string{
		`for (;;) {}`,
		`for (;;) try { for (;;) {} } catch {} finally { continue }`,
		`for (;;) await null`,
		`/^(?=a)(a+)+\1$/.test("a".repeat(200) + "!")`,
		`Array.prototype.indexOf.call({length: 2 ** 53 - 1}, 1)`,
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		_, err := sandbox.Run(ctx, sandbox.Script{
			Source: "console.log('go');\n" + source, Vars: interp.NewStore(),
			Log: func(string) { time.AfterFunc(100*time.Millisecond, func() { cancel(cause) }) },
		})
		cancel(nil)
		require.ErrorIs(t, err, cause, source)
		assert.Regexp(t, `^(line \d: )?the script was stopped`, err.Error(), source)
		t.Log(err)
	}
}

func TestSCR1_RunawaysAreNamedAndCostUsNoMemory(t *testing.T) {
	const memory, depth = "more than 512 MiB of memory", "recurses too deeply"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	hoard := `const a = []; for (;;) a.push("x".repeat(1e6) + a.length)`
	if testing.Short() { // under the race detector, hoarding strings takes a minute
		hoard = `const a = []; for (;;) a.push(new Uint8Array(1e6))`
	}
	for source, want := range map[string]string{
		"const f = () =>\nf(); try { f() } catch {}":       "line 2: the script was stopped: it " + depth,
		`const o = {toString() { return "" + o }}; "" + o`: depth,
		`JSON.parse("[".repeat(5e6))`:                      "",
		hoard:                                              memory,
		`let s = "x"; for (;;) s += s`:                     "",
		`new Uint8Array(2e9).fill(1)`:                      memory,
		`"x".repeat(2 ** 40)`:                              "",
		`await new Promise(() => {})`:                      "a promise that nothing can settle",
		`for (;;) await callTool("echo")`:                  "more than 10000 calls",
	} {
		p := play(t.Context(), source)
		require.ErrorContains(t, p.err, want, source)
		assert.NotContains(t, p.err.Error(), "ended early", source)
		t.Log(source, " -> ", p.err)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.Sys-before.Sys, uint64(64<<20))
}

func TestLLM8_CompileRunsNothing(t *testing.T) {
	require.NoError(t, sandbox.Compile(t.Context(), "for (;;) await callTool('x')"))
	require.ErrorContains(t, sandbox.Compile(t.Context(), "\nbreak"), "line 2: syntax error")
	require.ErrorContains(t, sandbox.CheckSyntax("\n)"), "line 2: syntax error")
	require.Error(t, sandbox.CheckSyntax(strings.Repeat("[", 5000)))

	slow := strings.Repeat("(a=", 40) + "1" + strings.Repeat(")=>1", 40)
	require.NoError(t, sandbox.CheckSyntax(slow))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, sandbox.Compile(ctx, slow), context.DeadlineExceeded)
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		require.NoError(b, play(b.Context(), `await callTool("echo")`).err)
	}
}
