package builtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const storagePage = `<p>storage</p>`

func TestStorage_CookiesAndAreas(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	fill := []string{
		`storage setCookie "name": "lang", "value": "en"`,
		`storage setLocalStorage "key": 7, "value": "local"`,
		`storage setSessionStorage "key": "length", "value": "session"`,
	}
	read := `inspect evaluateExpression "expression": "[document.cookie.length, localStorage.getItem('7'), sessionStorage.getItem('length')]"`
	after := func(steps ...string) []string { return append(append([]string{}, fill...), steps...) }
	env.Check(t,
		runtest.Case{Name: "the page sees writes", Page: storagePage, Steps: after(read), Output: `[7,"local","session"]`},
		runtest.Case{Name: "one key", Page: storagePage, Steps: after(`storage getLocalStorage "key": "7"`), Output: `"value":"local"`},
		runtest.Case{Name: "all keys", Page: storagePage, Steps: after(`storage getSessionStorage`), Output: `{"items":{"length":"session"}}`},
		runtest.Case{Name: "G3 a missing key passes", Page: storagePage, Output: `"value":null`,
			Steps: after(`storage removeLocalStorage "key": 7`, `storage removeSessionStorage "key": "none"`, `storage getLocalStorage "key": 7`)},
		runtest.Case{Name: "clear", Page: storagePage, Steps: after(`storage clear "reason": "reset"`, read), Output: `[0,null,null]`},
		runtest.Case{Name: "clear some", Page: storagePage, Output: `[7,null,"session"]`,
			Steps: after(`storage clear "reason": "reset", "types": ["localStorage"]`, read)},
		runtest.Case{Name: "clear spares other hosts", Page: storagePage, Output: `"name":"other"`, Steps: []string{
			`storage setCookie "name": "other", "value": "1", "domain": "localhost"`, `storage clear "reason": "reset"`, `storage getCookies "url": "$OTHER/"`}},
		runtest.Case{Name: "an expired cookie is gone", Page: storagePage, Output: `{"cookies":[]}`,
			Steps: after(`storage setCookie "name": "lang", "value": "en", "expires": 0`, `storage getCookies`)},
		runtest.Case{Name: "a refused cookie", Page: storagePage, FailsAt: 1, Says: []string{"the browser refused the cookie"},
			Steps: []string{`storage setCookie "name": "__Host-id", "value": "1", "path": "/sub"`}},
		runtest.Case{Name: "no origin", FailsAt: 1, Says: []string{"about:blank has no storage"}, Steps: []string{`storage getLocalStorage`}},
		runtest.Case{Name: "no host", FailsAt: 1, Says: []string{"about:blank has no host"}, Steps: fill[:1]},
		runtest.Case{Name: "over quota", Page: `<script>for (let n = 1 << 23, i = 0; n; ) try { localStorage[i++] = 'x'.repeat(n) } catch { n >>= 1 }</script>`,
			FailsAt: 1, Says: []string{"QuotaExceededError"}, Steps: []string{`storage setLocalStorage "key": "one more", "value": "than fits"`}},
	)
	t.Run("CK-6 cookie values are secrets", func(t *testing.T) {
		out := env.Run(t, runtest.Case{Page: `<script>document.cookie = 'a=made-by-the-page'</script>`, Output: `"httpOnly":true`,
			Steps: []string{`storage setCookie "name": "sid", "value": "made-by-a-step", "httpOnly": true`, `storage getCookies`}})
		assert.Contains(t, out.Steps[1].Output, `"name":"a","value":"***"`)
		assert.NotContains(t, out.Steps[1].Output, "made-by")
	})
}

func TestP9_IndexedDB(t *testing.T) {
	const page = `<script>
	const ready = new Promise((resolve) => {
		const opening = indexedDB.open('app', 3);
		opening.onupgradeneeded = () => {
			const db = opening.result;
			db.createObjectStore('plain').put({when: new Date(0), bytes: new Uint8Array(3), set: new Set([1n])}, 'odd');
			db.createObjectStore('keyed', {keyPath: 'id'}).createIndex('mail', 'mail', {unique: true});
			db.createObjectStore('auto', {autoIncrement: true});
		};
		opening.onsuccess = () => { window.db = opening.result; db.onversionchange = () => db.close(); resolve() };
	});
	const putKey = async () => {
		const key = await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, false, ['encrypt']);
		await new Promise((resolve) => db.transaction('plain', 'readwrite').objectStore('plain').put(key, 'key').onsuccess = resolve);
	};
	</script>`
	const plain, keyed = `"db": "app", "store": "plain", `, `"db": "app", "store": "keyed", `
	steps := func(steps ...string) []string {
		return append([]string{`inspect evaluateExpression "expression": "ready"`}, steps...)
	}
	passes := func(name, output string, s ...string) runtest.Case {
		return runtest.Case{Name: name, Page: page, Steps: steps(s...), Output: output}
	}
	fails := func(name, says string, s ...string) runtest.Case {
		return runtest.Case{Name: name, Page: page, Steps: steps(s...), FailsAt: len(s) + 1, Says: []string{says}}
	}
	put42 := `storage idbPut ` + plain + `"key": 42, "record": {"b": [null], "__proto__": 1}`
	runtest.New(t, runner.Options{}).Check(t,
		passes("clear spares databases", `[{"name":"app","version":3}]`, `storage clear "reason": "r"`, `storage idbListDatabases`),
		passes("stores", `{"name":"keyed","keyPath":"id","autoIncrement":false,"indexes":["mail"],"count":0}`, `storage idbListStores "db": "app"`),
		passes("put and get", `{"found":true,"value":{"b":[null],"__proto__":1}}`, put42, `storage idbGet `+plain+`"key": 42`),
		passes("a number is not its text", `{"found":false}`, put42, `storage idbGet `+plain+`"key": "42"`),
		passes("delete", `{"found":false}`, put42, `storage idbDelete `+plain+`"key": 42`, `storage idbDelete `+plain+`"key": 42`, `storage idbGet `+plain+`"key": 42`),
		passes("limit", `{"total":2,"records":[{"key":1,"value":"a"}]}`, `storage idbPut "db": "app", "store": "auto", "record": "a"`,
			`storage idbPut "db": "app", "store": "auto", "record": null`, `storage idbGetAll "db": "app", "store": "auto", "limit": 1`),
		passes("not JSON", `{"when":{"__type":"Date","value":"1970-01-01T00:00:00.000Z"},"bytes":{"__type":"Uint8Array","byteLength":3}`, `storage idbGet `+plain+`"key": "odd"`),
		passes("a key", `{"__type":"CryptoKey","type":"secret"`, `inspect evaluateExpression "expression": "putKey()"`, `storage idbGet `+plain+`"key": "key"`),
		passes("clear", `{"databases":[]}`, `storage clear "reason": "r", "types": ["indexedDB"]`, `storage idbListDatabases`),
		fails("blocked", `cannot delete database "app"`, `inspect evaluateExpression "expression": "db.onversionchange = null"`, `storage clear "reason": "r", "types": ["indexedDB"]`),
		fails("no database", `there is no database "ap"; $URL has "app"`, `storage idbPut "db": "ap", "store": "plain", "key": 1, "record": 1`),
		fails("no store", `has no store "x"; it has "auto", "keyed", "plain"`, `storage idbGetAll "db": "app", "store": "x"`),
		fails("key forbidden", `"key" is not allowed`, `storage idbPut `+keyed+`"key": 1, "record": {"id": 1}`),
		fails("key required", `"key" is required`, `storage idbPut `+plain+`"record": 1`),
		fails("constraint", `ConstraintError`, `storage idbPut `+keyed+`"record": {"id": 1, "mail": "a"}`, `storage idbPut `+keyed+`"record": {"id": 2, "mail": "a"}`),
	)
}
