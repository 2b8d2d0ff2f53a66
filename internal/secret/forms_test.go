package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	key = "Zq7xKp9wMv3Rt8Yb"
	pem = "-----BEGIN KEY-----\nMIIEvQIBADANBgkq\nhkiG9w0BAQEFAASC\n-----END KEY-----\n"
)

func TestCK6_AlteredSecretsAreMasked(t *testing.T) {
	for _, c := range []struct{ name, secret, text, want string }{
		{"a URL in a URL", key + "+/=", "?next=%2Fx%3Fkey%3D" + key + "%252B%252f%253D&a=1", "?next=%2Fx%3Fkey%3D***&a=1"},
		{"JSON in JSON", `a"b\c-d`, `"{\"k\":\"a\\\"b\\\\c-d\"}"`, `"{\"k\":\"***\"}"`},
		{"JSON in a form", `a"b c-d`, "q=%22a%5C%22b+c-d%22", "q=%22***%22"},
		{"entities", "é<'&x-1", "<b>&eacute;&#x3C;&#39;&amp;amp;x-1</b>", "<b>***</b>"},
		{"unicode escapes", "pä😀ss-é", `"p\u00E4\ud83d\uDE00\u0073s-\u00e9"`, `"***"`},
		{"a plus that was read as a space", "ab+cd/ef", "got ab cd/ef.", "got ***."},
		{"what looks like an escape", `50%25"off\now`, `"50%25\"off\\now"`, `"***"`},
		{"base64 of JSON", `pa"ss-word`, base64.StdEncoding.EncodeToString([]byte(`pa\"ss-word`)), "***"},
		{"base64 in a URL", "a?>~?>b", "t=YT8%2Bfj8%2BYg%3D%3D&", "t=***&"},
		{"base64 in lines", key, "WnE3eEtwOXdN\r\ndjNSdDhZYg==", "***"},
		{"white space collapsed", pem, "<p>" + strings.Join(strings.Fields(pem), " ") + "</p>", "<p>***</p>"},
		{"line breaks removed", pem, strings.ReplaceAll(pem, "\n", ""), "***"},
		{"CRLF in a form", pem, "k=" + url.QueryEscape(strings.ReplaceAll(pem, "\n", "\r\n")), "k=***%0D%0A"},
		{"one line", pem, "line 3: hkiG9w0BAQEFAASC", "line 3: ***"},
		{"in groups", "4242424242424242", "card 4242 4242 4242 4242.", "card ***."},
		{"upper case", "straße-é-9", "STRASSE-É-9", "***"},
		{"lower case", "Hunter2", "hunter2", "***"},
		{"a maxlength", key, `holds "Zq7xKp9w"`, `holds "***"`},
		{"cut, then a word like the rest", key, "Zq7xKp9w More", "*** More"},
		{"cut, and run into a word", key, "Zq7xKp9wMv3RtSave", "***Save"},
		{"words cut", "correct horse battery staple", `"correct horse b"`, `"***"`},
		{"an ellipsis", key, "Zq7x… Zq7xK...", "***… ***..."},
		{"an ellipsis in an escape", "Zq7x/Kp9w", "Zq7x%2…", "***…"},
		{"the middle left out", key, "Zq7xK…3Rt8Yb, and …v3Rt8Yb ...3RT8YB", "***…***, and …*** ...***"},
		{"a URL cut", "https://hooks.test/" + key, "https://hooks.test/Zq7xKp9w ", "*** "},
		{"the password of a URL", "postgres://app:s3c%2Fret@db/shop", "bad password s3c/ret", "bad password ***"},
		{"JSON", `{"key": "` + key + `"}`, `sent {"key":"` + key + `"}`, "sent ***"},
		{"fields", `{"a":[{"b":"` + key + `"}],"pin":4711,"c":"{\"d\":\"x9-inner\"}"}`, key + " 4711 x9-inner", "*** *** ***"},
	} {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.want, masking(c.secret).Mask(c.text)) })
	}
}

func TestCK6_FailuresStayReadable(t *testing.T) {
	for secret, text := range map[string]string{
		"true":                       `{"ok": true}`,
		"password":                   "Password: {{env:SEQTEST_SECRET_PASSWORD}}, pass word",
		"password123":                `<input type="password">`,
		"test123":                    "Test 123",
		"Pin":                        "pin PIN spinning",
		"admin@example.com":          "admin@example.org",
		"sk_live_" + key:             "a key starts with sk_live_",
		"2026-12-31T10:00:00Z":       "2026-12-31",
		"1798761600123":              "17987616 1798761600999",
		"one-more":                   "… more lines",
		"https://hooks.test/" + key:  "https://hooks.test https://hooks.test/ https://hooks.test/help https://… https://hooks.te…",
		"http://127.0.0.1:8080/a/b1": "http://127.0.0.1:8080/login",
		"postgres://app:postgres@db": "postgres://app is not a postgres URL",
		pem:                          "-----BEGIN KEY----- expected, and -----END KEY-----",
		`{"client_secret":"` + key + `","enabled":true,"role":"admin","retries":200}`: `{"client_secret":"","enabled":true,"role":"admin","retries":200}`,
	} {
		assert.Equal(t, text, masking(secret).Mask(text), secret)
	}
	m := New()
	m.AddUnused("200")
	m.AddHeader("Cookie", "session_identifier=abc; theme=dark")
	assert.False(t, m.Contains("200, no cookie session_identifier"))
}

func TestTextAndSecretThatRepeatThemselves(t *testing.T) {
	m := masking(strings.Repeat("ab", 20_000))
	assert.Equal(t, "<***>", m.Mask("<"+strings.Repeat("ab", 200_000)+">"))
}

var encoders = []func(string) string{
	url.QueryEscape,
	url.PathEscape,
	html.EscapeString,
	func(s string) string { return unquoted(strconv.QuoteToASCII(s)) },
	func(s string) string {
		data, _ := json.Marshal(s)
		return unquoted(string(data))
	},
	func(s string) (out string) {
		for _, unit := range utf16.Encode([]rune(s)) {
			out += fmt.Sprintf(`\u%04X`, unit)
		}
		return out
	},
}

func unquoted(s string) string { return s[1 : len(s)-1] }

// checkEncodedTwice puts a secret between two marks, encodes it twice, and wants only the marks back.
func checkEncodedTwice(t *testing.T, m *Masker, secret string, first, second int) {
	text := "( " + encoders[second](encoders[first](secret)) + " )"
	require.Equal(t, "( *** )", m.Mask(text), "%q as %q", secret, text)
}

func TestRandomSecretsAreMaskedHoweverEncoded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "B", "n", "7", "41", "é", "😀", " ", "\n", "+", "/", "%", `\`, `"`, "'", "&", "<", "=", ";", "-"}
	m := New() // one for all, so that they share the starts of their forms
	for range 300 {
		secret := "K"
		for range 6 + random.IntN(20) {
			secret += pieces[random.IntN(len(pieces))]
		}
		secret += "z9"
		m.Add(secret)
		for i := range len(encoders) * len(encoders) {
			checkEncodedTwice(t, m, secret, i/len(encoders), i%len(encoders))
		}
		before := strings.Repeat("x", random.IntN(3))
		assert.Regexp(t, `^.{0,3}\*\*\*.{0,4}=*$`, m.Mask(base64.StdEncoding.EncodeToString([]byte(before+secret+"y"))))
	}
}

func FuzzMask(f *testing.F) {
	f.Add(key, `a%5Cu00e9&amp;\ud83d\ude00…`, uint8(0))
	f.Add(`a"b\c %41+é`, "Zq7x%2… ...\xff&#x;", uint8(9))
	f.Add(`{"key":"value-1"}`, "value-1", uint8(29))
	f.Fuzz(func(t *testing.T, secret, text string, encoder uint8) {
		m := masking(secret)
		for _, text := range []string{text, text + secret + text} {
			done := 0
			for _, r := range m.Ranges(text) {
				require.True(t, done <= r.Start && r.Start < r.End && r.End <= len(text), "%v after %d in %q", r, done, text)
				done = r.End
			}
		}
		if !utf8.ValidString(secret) {
			return
		}
		secret = "Kq7x" + secret + "Wz9"
		m = masking(secret)
		assert.NotContains(t, m.Mask(text+secret+text), secret)
		encoded := encoders[int(encoder)%len(encoders)](secret)
		assert.NotEmpty(t, NewFinder(secret).All(secret))
		assert.Equal(t, "( *** )", m.Mask("( "+encoded+" )"), "%q as %q", secret, encoded)
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat(`{"id":4711,"name":"Ada Lovelace","url":"/a%20b?x=1&y=2","note":"line\nline"},`, 1000)
	for _, count := range []int{1, 100, 10_000} {
		m := New()
		for i := range count {
			m.AddHeader("Set-Cookie", fmt.Sprintf("sid=%016x", uint64(i+1)*0x9e3779b97f4a7c15))
		}
		m.Mask("once")
		b.Run(fmt.Sprint(count, " cookies"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				m.Mask(text)
			}
		})
	}
}

func TestACookieThatIsNoCredentialIsMaskedOnlyAsItIsSent(t *testing.T) {
	for value, text := range map[string]string{
		"http%3A%2F%2Flocalhost%3A3000":        "http://localhost:3000/login",
		"https%3A%2F%2Fapp1.test%2Forders%2F7": "https://app1.test/orders/7",
		"%2Faccount%2Fsettings":                "got /account/settings",
		"/account/settings":                    "/account/set… /Account/Settings",
		"Your+order+was+placed.":               "Your order was placed.",
		"Europe%2FBerlin":                      "Europe/Berlin",
		"ada1%40example.com":                   "Signed in as ada1@example.com",
		"administrator":                        "Administrator",
	} {
		m := New()
		m.AddHeader("Set-Cookie", "name="+value+"; Path=/")
		assert.Equal(t, text, m.Mask(text))
		assert.Equal(t, "is ***", m.Mask("is "+value))
		assert.Equal(t, "***", m.Mask(base64.StdEncoding.EncodeToString([]byte(value))))
	}
	m := New()
	m.AddCookieValue(`{"allowed":["necessary"],"id":"` + key + `"}`)
	assert.Equal(t, "necessary ***", m.Mask("necessary "+key))

	for value, text := range map[string]string{
		"s%3A" + key:                      "s:" + key,
		"%2Freset%2F" + key:               "/reset/" + key,
		"%2Freset%3Fcode%3Dabc":           "/reset?code=abc",
		"ftp%3A%2F%2Fada%3Aword%40a.test": "ftp://ada:word@a.test",
		"my-session-value":                "MY-SESSION-VALUE",
	} {
		m := New()
		m.AddCookieValue(value)
		assert.Equal(t, "***", m.Mask(text))
	}
}
