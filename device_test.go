package seqtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// CLK-2.
func TestGoReachesTheClipboardAndTheDevice(t *testing.T) {
	runtest.NeedsBrowser(t)
	keepNoArtifacts(t)
	emulate := seqtest.Emulation{ReducedMotion: "reduce", Permissions: []string{"clipboard-read"}, Geolocation: &seqtest.Geolocation{}}
	seqtest.Sequence{Emulate: emulate, Localhost: true}.Test(t, seqtest.Options{Handler: shop}, func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Expect().URLContains("//localhost:")
		s.Expect().Truthy(`matchMedia("(prefers-reduced-motion: reduce)").matches`)
		assert.Equal(s, "0", s.Eval(`new Promise((done) => navigator.geolocation.getCurrentPosition((at) => done(at.coords.latitude)))`).String())

		assert.Empty(s, s.Clipboard())
		s.SetClipboard("{{unique}}")
		assert.Equal(s, "{{unique}}", s.Clipboard())
		assert.Equal(s, "{{unique}}", s.Eval(`navigator.clipboard.readText()`).String())
		s.SetClipboard("")
		s.Expect().Clipboard("")

		s.AddAuthenticator()
		assert.Equal(s, "true", s.Eval(`PublicKeyCredential.isUserVerifyingPlatformAuthenticatorAvailable()`).String())
	})
}

// LST-1.
func TestVarTakesPathsIntoLists(t *testing.T) {
	setup := func(_ *testing.T, env *seqtest.Env) {
		env.Vars["users"] = []seqtest.Args{{"id": 1, "name": "Ada"}, {"id": 2, "name": "Grace"}}
	}
	seqtest.Test(t, seqtest.Options{Handler: shop, Setup: setup}, func(s *seqtest.Session) {
		assert.Equal(s, "Grace", s.Var("users.-1.name").String())
		assert.Equal(s, "[1,2]", s.Var("users.*.id").String())
		s.Step("assert", seqtest.Args{"left": s.Var("users"), "operator": "hasItem", "right": seqtest.Args{"id": s.Var("users[name=Ada].id")}})
	})
}
