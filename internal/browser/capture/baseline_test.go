package capture_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	baselinePath = "sequences/card.json.snapshots/card.png"
	compareCard  = `screenshot compare "name": "card", "selector": "#card", "timeoutMs": 0`
)

// baselines runs one sequence, which checks or updates its baseline.
type baselines struct {
	t                  *testing.T
	checking, updating *runtest.Env
}

func newBaselines(t *testing.T) baselines {
	t.Chdir(t.TempDir())
	settings := config.Default()
	settings.UpdateSnapshots = true
	return baselines{t, newEnv(t, runner.Options{Dir: "sequences"}), newEnv(t, runner.Options{Dir: "sequences", Settings: settings})}
}

func (b baselines) run(env *runtest.Env, card, secret string, steps ...string) *result.Sequence {
	env.Page("/card", showing(red+`<div id=card style="width: 400px; height: 120px">`+card+`</div><input type=password>`, secret))
	env.Write(b.t, "card.json", runtest.File("card", `"startUrl": "$URL/card"`, steps...))
	tree, seq := env.Load(b.t, "card")
	session := env.Engine.NewSession(false)
	defer session.Close()
	return session.Run(b.t.Context(), tree, seq, withToken(secret))
}

func assertVerdict(t *testing.T, want result.Verdict, out *result.Sequence) {
	t.Helper()
	assert.Equal(t, want, out.Verdict, out.Error)
}

const (
	card        = `<p>SECRET</p><p style="color: blue">Hello</p>`
	changedCard = `<p>SECRET</p><p style="color: blue">Goodbye</p>`
)

func TestBaselineHasItsSecretPaintedOver(t *testing.T) {
	b := newBaselines(t)
	assertVerdict(t, result.Pass, b.run(b.updating, card, token, knowToken, compareCard))
	assertNoRed(t, baselinePath)
	assertVerdict(t, result.Pass, b.run(b.checking, card, otherToken, knowToken, compareCard))

	noSecret := strings.Replace(card, "SECRET", strings.Repeat("?", len(token)), 1)
	assertVerdict(t, result.Fail, b.run(b.checking, noSecret, token, knowToken, compareCard))

	out := b.run(b.checking, changedCard, token, knowToken, compareCard)
	assertVerdict(t, result.Fail, out)
	require.Len(t, pictures(out), 4, "expected, actual, diff and the page")
	other := b.run(b.checking, changedCard, otherToken, knowToken, compareCard)
	for _, path := range pictures(other) {
		assert.NotEmpty(t, extent(open(t, path), isPaint), path)
	}
	assertNoRed(t, pictures(other)[1])
}

func TestBaselineThatShowsASecretKeepsItsVerdict(t *testing.T) {
	b := newBaselines(t)
	assertVerdict(t, result.Pass, b.run(b.updating, card, token, compareCard))
	require.NotEmpty(t, extent(open(t, baselinePath), isRed), "it was written with no secret known")

	out := b.run(b.checking, card, token, knowToken, compareCard)
	assertVerdict(t, result.Pass, out)
	assert.Contains(t, strings.Join(out.Steps[1].Notes, "\n"), "shows a secret")

	out = b.run(b.checking, changedCard, token, knowToken, compareCard)
	assertVerdict(t, result.Fail, out)
	require.Len(t, pictures(out), 4)
	assertNoRed(t, pictures(out)[0])
	assertNoRed(t, pictures(out)[1])
	assert.NotEmpty(t, extent(open(t, pictures(out)[2]), isPaint), "the diff")

	assertVerdict(t, result.Fail, b.run(b.checking, card, otherToken, knowToken, compareCard))

	out = b.run(b.checking, `<p style="margin-top: 60px; padding-top: 50px">SECRET</p>`, token, knowToken, compareCard)
	assertVerdict(t, result.Fail, out)
	assert.Contains(t, out.Error, "the baseline may show in another place")
	require.Len(t, pictures(out), 2, "actual and the page")
	assertNoRed(t, pictures(out)[0])

	assertVerdict(t, result.Pass, b.run(b.updating, card, token, knowToken, compareCard))
	assertNoRed(t, baselinePath)
}

func TestMaskedSecretLeavesItsBaselineAlone(t *testing.T) {
	b := newBaselines(t)
	masked := compareCard + `, "mask": "#card p"`
	assertVerdict(t, result.Pass, b.run(b.updating, card, token, masked))
	before, err := os.ReadFile(baselinePath)
	require.NoError(t, err)
	assertVerdict(t, result.Pass, b.run(b.updating, card, token+token, knowToken, masked))
	after, err := os.ReadFile(baselinePath)
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestBaselineWithALaterPasswordIsPaintedOver(t *testing.T) {
	b := newBaselines(t)
	out := b.run(b.updating, card, token, compareCard, `input type "selector": "input", "text": "`+token+`"`)
	assertNoRed(t, baselinePath)
	assert.Contains(t, strings.Join(out.Warnings, "\n"), `put its element in "mask"`)
}
