package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/result"
)

func masking(secrets ...string) *Masker {
	m := New()
	for _, s := range secrets {
		m.Add(s)
	}
	return m
}

func TestCK6_Encodings(t *testing.T) {
	const secret = "p a/s+s\"w<'&é!\x01~"
	inner := func(s string) string { return s[1 : len(s)-1] }
	asJSON := func(s string) string {
		data, err := json.Marshal(s)
		require.NoError(t, err)
		return inner(string(data))
	}
	m := masking(secret)
	for _, form := range []string{
		secret, url.QueryEscape(secret), url.PathEscape(secret), (&url.URL{Path: secret}).EscapedPath(),
		"p%20a%2Fs%2Bs%22w%3C'%26%C3%A9!%01~",
		asJSON(secret), asJSON(asJSON(secret)), inner(jsonv.NewString(secret).String()),
		inner(strconv.Quote(secret)), inner(strconv.Quote(asJSON(secret))), html.EscapeString(secret),
		base64.StdEncoding.EncodeToString([]byte(secret)), base64.RawURLEncoding.EncodeToString([]byte(secret)),
	} {
		assert.Equal(t, "x***y", m.Mask("x"+form+"y"), form)
		assert.True(t, m.Contains(form))
	}
	assert.False(t, m.Contains("p a/s"))
}

func TestCK6_Base64AtEveryAlignment(t *testing.T) {
	for _, secret := range []string{"a?>~?>", "a?>~?>b", "a?>~?>bc"} {
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			for n := range 9 {
				before, after := strings.Repeat("\xff", n/3), strings.Repeat("\xff", n%3)
				masked := masking(secret).Mask(encoding.EncodeToString([]byte(before + secret + after)))
				assert.Regexp(t, `^.{0,3}\*\*\*.{0,4}=*$`, masked)
			}
		}
	}
}

func TestMask(t *testing.T) {
	m := masking("hunter2-long", "long-tail", "abab-abab", "pin", "from-a-file\n", "", " ")
	for text, want := range map[string]string{
		"a hunter2-long-tail b":     "a *** b",
		"abab-abab-abab":            "***",
		`"hunt…" "hunter2-l…" hun…`: `"***…" "***…" hun…`,
		"hunter2 alone":             "hunter2 alone",
		"pin, spin, pins, pin":      "***, spin, pins, ***",
		`a%3Dpin&b\npin`:            `a%3D***&b\n***`,
		"cGlu":                      "cGlu",
		"from-a-file.":              "***.",
	} {
		assert.Equal(t, want, m.Mask(text))
	}
}

func TestCK6_Headers(t *testing.T) {
	m := New()
	m.AddHeader("authorization", "Bearer token-1")
	m.AddHeader("Proxy-Authorization", "basic "+base64.StdEncoding.EncodeToString([]byte("ada:pass:word")))
	m.AddHeader("Cookie", `lang=english; sid="cookie-1"`)
	m.AddHeader("Set-Cookie", "a=cookie-2; Path=/accounts\nb=cookie-3")
	m.AddHeader("Accept", "text/html")
	for _, secret := range []string{"Bearer token-1", "token-1", "pass:word", `lang=english; sid="cookie-1"`, "cookie-1", "cookie-2", "cookie-3"} {
		assert.Equal(t, "***", m.Mask(secret), secret)
	}
	assert.False(t, m.Contains("Bearer ada english /accounts text/html"))
}

func TestChild(t *testing.T) {
	parent := New()
	child := parent.Child()
	var wg sync.WaitGroup
	for m, secret := range map[*Masker]string{parent: "of-parent", child: "of-child"} {
		wg.Go(func() {
			m.Add(secret)
			assert.True(t, child.Contains(secret))
		})
	}
	wg.Wait()
	assert.Equal(t, "*** ***", child.Mask("of-parent of-child"))
	assert.Equal(t, "*** of-child", parent.Mask("of-parent of-child"))
}

func TestNoSecretsAllocateNothing(t *testing.T) {
	var none *Masker
	none.AddHeader("Cookie", "a=12345678")
	for _, m := range []*Masker{nil, New(), none.Child()} {
		seq := &result.Sequence{Notes: []string{"12345678…"}}
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			m.Scrub(seq)
			seq.Error = m.Mask(seq.Notes[0])
		}))
		assert.Equal(t, "12345678…", seq.Error)
	}
}

func TestValue(t *testing.T) {
	v, err := jsonv.Parse(`{"a":["x 123456",123456,7,null],"123456":true}`)
	require.NoError(t, err)
	assert.Equal(t, `{"a":["x ***","***",7,null],"***":true}`, masking("123456").Value(v).String())
}

func TestScrub(t *testing.T) {
	const s = "hunter2"
	type embedded struct{ Text string }
	type report struct {
		embedded
		Sequence result.Sequence
		JSON     jsonv.Value
		Map      map[string]any
		Array    [1]string
		Self     *report
		hidden   string
	}
	build := func(text string, notes []string) *report {
		r := &report{
			embedded: embedded{text},
			Sequence: result.Sequence{
				Name: s, Error: text, Notes: notes,
				Failure: &result.Failure{File: s, Details: []result.Detail{{Label: s, Text: text}}},
				Steps:   []result.Step{{Steps: []result.Step{{Summary: text}}}},
			},
			JSON:   jsonv.NewArray(jsonv.NewString(text)),
			Map:    map[string]any{text: []any{text, 1, nil}},
			Array:  [1]string{text},
			hidden: s,
		}
		r.Self = r
		return r
	}
	shared := []string{s}
	got := build(s, shared)
	masking(s).Scrub(got)
	assert.Equal(t, build("***", []string{"***"}), got)
	assert.Equal(t, []string{s}, shared)
}
