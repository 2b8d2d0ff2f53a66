package devicesteps_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const passkeys = `<p id=out></p><button id=create>Create</button><button id=use>Use</button><script>
	const challenge = new Uint8Array(16), refused = (error) => out.textContent = error.name;
	create.onclick = () => navigator.credentials.create({publicKey: {
		challenge, rp: {name: 'Shop'}, user: {id: new TextEncoder().encode('ada'), name: 'ada', displayName: 'Ada'},
		pubKeyCredParams: [{type: 'public-key', alg: -7}], authenticatorSelection: {residentKey: 'required', userVerification: 'required'},
	}}).then((made) => out.textContent = 'made ' + made.response.getTransports(), refused);
	use.onclick = () => navigator.credentials.get({publicKey: {challenge}})
		.then((used) => out.textContent = new TextDecoder().decode(used.response.userHandle), refused);
</script>`

const (
	add    = `webauthn add`
	visit  = `navigate goto "url": "$OTHER/passkeys"`
	create = `input click "selector": "#create"`
	use    = `input click "selector": "#use"`
)

func shows(text string) string {
	return `assert "selector": "#out", "condition": "text", "operator": "equals", "right": "` + text + `"`
}

// CLK-2.
func TestAnAuthenticatorMakesAndUsesPasskeys(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := runtest.New(t, runner.Options{})
	e.Page("/passkeys", passkeys)
	byName := runner.RunOptions{BaseURL: e.OtherURL}
	e.Check(t,
		runtest.Case{Name: "across navigation", Options: byName, Steps: []string{add, visit, create, shows("made internal"), visit, use, shows("ada")}},
		runtest.Case{Name: "the next sequence has none", Options: byName, Steps: []string{add, visit, use, shows("NotAllowedError")}},
		runtest.Case{Name: "a security key", Options: byName, Steps: []string{visit, add + ` "transport": "usb"`, create, shows("made usb")}},
		runtest.Case{Name: "a user who is not verified", Options: byName, Steps: []string{add + ` "verified": false`, visit, create, shows("NotAllowedError")}},
		runtest.Case{Name: "a page at an IP address", Page: passkeys, Steps: []string{add}, FailsAt: 1, Says: []string{"IP address", "$URL", "localhost"}},
		runtest.Case{Name: "an app at an IP address", Steps: []string{add}, FailsAt: 1, Says: []string{"IP address"}},
	)

	// A tab that is borrowed loses it, so the next can add its own, which is empty.
	e.Helper(t, "makes", "", visit, add, create, shows("made internal"))
	e.Helper(t, "follows", "", visit, add, use, shows("NotAllowedError"))
	session := e.Engine.NewSession(true)
	defer session.Close()
	require.NoError(t, session.Call(t.Context(), "launchChrome", jsonv.NewObject().With("reference", jsonv.NewString("shared"))).Err)
	for _, name := range []string{"makes", "follows"} {
		tree, seq := e.Load(t, name)
		out := session.Run(t.Context(), tree, seq, runner.RunOptions{Connection: "shared"})
		require.Equal(t, result.Pass, out.Verdict, out.Error)
	}
}
