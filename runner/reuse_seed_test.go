package runner_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestEachSequenceStartsWithItsOwnSignInAndNoOther(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Page("/app", `<link rel="icon" href="data:,"><script>const found = Object.keys(localStorage).sort().join() + '|' + document.cookie</script>`)
	const start = `"startUrl": "$URL/app"`
	e.Helper(t, "ann", start, inPage(`localStorage.ann = document.cookie = 'user=ann'`))
	e.Helper(t, "bob", start, inPage(`localStorage.bob = 1`))
	e.Helper(t, "admin", start+`, "auth": "ann"`, inPage(`localStorage.admin = 1`))
	e.Helper(t, "idle", `"auth": "ann"`, `navigate goto "url": "about:blank"`)

	for _, c := range []struct{ auth, finds string }{
		{"ann", "ann|user=ann"}, {"bob", "bob|"}, {"admin", "admin,ann|user=ann"}, {"", "|"},
	} {
		fields := start
		if c.auth != "" {
			fields += `, "auth": "` + c.auth + `"`
		}
		outcome := e.Run(t, runtest.Case{Fields: fields, Steps: []string{inPage(`found === '` + c.finds + `'`)}})
		assert.Empty(t, outcome.NotReused, c.auth)
	}
	e.Run(t, runtest.Case{Fields: start + `, "auth": "idle"`, Steps: []string{inPage(`found === 'ann|user=ann'`)}})
}

func TestAResultSaysWhyItsContextWasNotReused(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Page("/app", `<p>App`)
	const start = `"startUrl": "$URL/app"`
	e.Helper(t, "member", start, inPage(`navigator.geolocation`))
	outcome := e.Run(t, runtest.Case{Fields: start + `, "auth": "member"`, Steps: []string{inPage(`navigator.sendBeacon('/app')`)}})
	assert.Equal(t, []string{
		`in auth "member", its browser context, since its page used navigator.geolocation`,
		"its browser context, since its page used navigator.sendBeacon",
	}, outcome.NotReused)
}
