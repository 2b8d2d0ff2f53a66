package history_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/author/history"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
)

const password = `it's "p&ss" é`

func record(t *testing.T, h *history.History, tool, text string) history.Entry {
	t.Helper()
	params, err := jsonv.Parse(text)
	require.NoError(t, err)
	index, err := h.Add(history.Entry{Tool: tool, Params: params})
	require.NoError(t, err)
	return h.Since(index)[0]
}

// AGT-3
func TestAnEncodedSecretIsHiddenAndReplaysByteForByte(t *testing.T) {
	basic := base64.StdEncoding.EncodeToString([]byte("u:" + password))
	for _, c := range []struct{ tool, given, want string }{
		{"request", `{"url":"/","headers":{"Authorization":"Basic ` + basic + `"}}`, `"Basic {{env:SEQTEST_SECRET_BASIC_AUTH}}"`},
		{"request", `{"url":"/","headers":{"authorization":"token abc"}}`, `"token {{env:SEQTEST_SECRET_BEARER_TOKEN}}"`},
		{"request", `{"url":"/","headers":{"X-API-Key":"k"}}`, `"{{env:SEQTEST_SECRET_API_KEY}}"`},
		{"request", `{"url":"/","headers":{"Cookie":"lang=en; sid=0123456789"}}`, `"lang=en; sid={{env:SEQTEST_SECRET_COOKIE_SID}}"`},
		{"request", `{"url":"/","body":"pw=it%27s+%22p%26ss%22+%c3%a9"}`, `"pw={{env:SEQTEST_SECRET_PW_URLENCODED}}"`},
		{"request", `{"url":"/","body":"pin=4821&n=4821"}`, `"pin={{env:SEQTEST_SECRET_PIN}}&n=4821"`},
		{"request", `{"url":"/","body":"<p>it&#39;s &quot;p&amp;ss&quot; é</p>"}`, `"<p>{{env:SEQTEST_SECRET_PW_ESCAPED}}</p>"`},
		{"navigate", `{"action":"goto","url":"http://u:other@a/b@c"}`, `"http://u:{{env:SEQTEST_SECRET_URL_PASSWORD}}@a/b@c"`},
		{"navigate", `{"action":"goto","url":"http://u:it's%20%22p&ss%22%20%C3%A9@a/"}`, `u:{{env:SEQTEST_SECRET_PW_URLENCODED}}@a/`},
		{"inspect", `{"expression":"login('it\\'s \"p&ss\" \\u00e9')"}`, `login('{{env:SEQTEST_SECRET_PW_ESCAPED}}')`},
		{"inspect", `{"expression":"send('` + basic + `')"}`, `send('{{env:SEQTEST_SECRET_PW_BASE64}}')`},
		{"inspect", `{"expression":"get({Authorization: 'Bearer 0a1b2c3d4e'})"}`, `'Bearer {{env:SEQTEST_SECRET_BEARER_TOKEN}}'`},
		{"navigate", `{"action":"goto","url":"/?access_token=0a1b2c%2B3d4e&a=1"}`, `access_token={{env:SEQTEST_SECRET_BEARER_TOKEN}}&a=1`},
		{"request", `{"url":"/","query":{"access_token":"0a1b2c3d4e"}}`, `"access_token":"{{env:SEQTEST_SECRET_BEARER_TOKEN}}"`},
		{"assert", `{"right":"Bearer authentication"}`, `"Bearer authentication"`},
		{"input", `{"action":"fill","text":"***bold*** it's…"}`, `"***bold*** it's…"`},
	} {
		h := history.New(builtinTable(t), "")
		h.AddPassword(password, "pw")
		h.AddPassword("4821", "pin")
		entry := record(t, h, c.tool, c.given)
		assert.Contains(t, entry.Params.String(), c.want)
		assert.Empty(t, entry.Unfit)
		replayed, err := interp.ExpandEnv(entry.Params, func(name string) (string, error) { return h.Passwords()[name], nil })
		require.NoError(t, err)
		assert.JSONEq(t, c.given, replayed.String())
	}
}

// AGT-3
func TestARequestEncodesItsOwnSecretWhereItCan(t *testing.T) {
	const token, encoded = `"{{env:SEQTEST_SECRET_PW}}"`, `it%27s+%22p%26ss%22+%C3%A9`
	const form, json = `"headers":{"Content-Type":"application/x-www-form-urlencoded"}`, `"headers":{"content-type":"application/json"}`
	h := history.New(builtinTable(t), "")
	h.AddPassword(password, "pw")
	for given, want := range map[string]string{
		`{"url":"/in?u=a+b&pw=` + encoded + `"}`:                   `{"url":"/in","query":{"u":"a b","pw":` + token + `}}`,
		`{` + form + `,"body":"pw=` + encoded + `"}`:               `{` + form + `,"form":{"pw":` + token + `}}`,
		`{` + json + `,"body":"{\"pw\":\"it's \\\"p&ss\\\" é\"}"}`: `{` + json + `,"json":{"pw":` + token + `}}`,
	} {
		assert.JSONEq(t, want, record(t, h, "request", given).Params.String())
	}
}

// AGT-3
func TestAWordSentAsATokenStaysAWordElsewhere(t *testing.T) {
	h := history.New(builtinTable(t), "")
	record(t, h, "request", `{"headers":{"Authorization":"Bearer invalid"}}`)
	record(t, h, "request", `{"headers":{"Authorization":"Bearer 0a1b2c3d4e"}}`)
	assert.Equal(t, "invalid {{env:SEQTEST_SECRET_BEARER_TOKEN_2}}", record(t, h, "assert", `{"right":"invalid 0a1b2c3d4e"}`).Params.Get("right").Str())
}

// AGT-3
func TestASelectorHidesASecretThatThePageShows(t *testing.T) {
	h := history.New(builtinTable(t), "")
	require.NoError(t, h.NamePassword("password1", "KEY"))
	require.NoError(t, h.NamePassword("Password", "WEAK"))
	for given, want := range map[string]string{
		`text=password1`:                         `text={{env:KEY}}`,
		`#password1 >> li:has-text('password1')`: `#password1 >> li:has-text('{{env:KEY}}')`,
		`role=cell[name='password1']`:            `role=cell[name='{{env:KEY}}']`,
		`input[name='password1']`:                `input[name='password1']`,
		`role=textbox[name='Password']`:          `role=textbox[name='Password']`,
	} {
		entry := record(t, h, "assert", `{"condition":"visible","selector":"`+given+`"}`)
		assert.Equal(t, want, entry.Params.Get("selector").Str())
		assert.Empty(t, entry.Unfit)
	}
}

// AGT-3
func TestWhatCannotReplaySaysWhy(t *testing.T) {
	h := history.New(builtinTable(t), "")
	h.AddPassword("hunter2", "pw")
	assert.Contains(t, record(t, h, "request", `{"headers":{"Authorization":"Basic dTp***"}}`).Unfit, "the Authorization header holds ***")
	assert.Contains(t, record(t, h, "navigate", `{"action":"goto","url":"/in?access_token=***&a=1"}`).Unfit, "the field access_token holds ***")
	assert.Contains(t, record(t, h, "request", `{"json":{"password":"***"}}`).Unfit, "the field password holds ***")
	assert.Empty(t, record(t, h, "request", `{"json":{"rule":"***","secret":"***bold***"}}`).Unfit)
	assert.Contains(t, record(t, h, "command", `{"command":"login hunter2"}`).Unfit, `"command" holds a secret`)
}

// AGT-3
func TestTheLogHoldsNeitherASecretNorAMask(t *testing.T) {
	log := filepath.Join(t.TempDir(), "history.log")
	record(t, history.New(builtinTable(t), log), "navigate", `{"action":"goto","url":"/in?pw=hunter2+%26+more"}`)
	restarted := history.New(builtinTable(t), log)
	restarted.AddPassword("hunter2 & more", "pw")
	record(t, restarted, "request", `{"headers":{"Authorization":"Bearer 0a1b2c3d4e"}}`)
	text, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.NotRegexp(t, `hunter2|0a1b|\*`, string(text))
	assert.Contains(t, string(text), "{{env:SEQTEST_SECRET_PW_URLENCODED}}")
}

// AGT-2
func TestANameStandsForOneSecret(t *testing.T) {
	h := history.New(builtinTable(t), "")
	h.AddPassword("first one", "password")
	require.NoError(t, h.NamePassword("first one", "ADMIN"))
	assert.Equal(t, "ADMIN", h.AddPassword("first one", "password"))
	assert.ErrorContains(t, h.NamePassword("second", "admin"), "ADMIN already stands for another secret")
	assert.ErrorContains(t, h.NamePassword("second", "a b"), "cannot name an environment variable")
	assert.Equal(t, map[string]string{"ADMIN": "first one", "SEQTEST_SECRET_PASSWORD": "first one"}, h.Passwords())
}

func TestLookingUpAPasswordDoesNotHideTheHistoryAnew(t *testing.T) {
	h := history.New(builtinTable(t), "")
	for range 50 {
		record(t, h, "navigate", `{"action":"goto","url":"/?q=p%26ss-word"}`)
	}
	variable := h.AddPassword("p&ss-word", "pw")
	assert.Equal(t, "p%26ss-word", h.Password(variable+"_URLENCODED"), "a spelling from before it was typed")
	assert.Less(t, testing.AllocsPerRun(5, func() { h.Password(variable) }), 50.0)
	assert.Empty(t, h.Password("OTHER"))
}
