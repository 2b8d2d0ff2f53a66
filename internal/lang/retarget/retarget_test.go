package retarget

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
)

const base = "https://new.test:8443"

func newMap(t *testing.T) *Map {
	t.Helper()
	m, err := New(base+"/", []string{"http://Kept.test:80/api"})
	require.NoError(t, err)
	return m
}

func TestR3_URL(t *testing.T) {
	m := newMap(t)
	assert.Equal(t, base, m.Base())
	for u, want := range map[string]string{
		"http://localhost:3000":                  base,
		"HTTPS://Old.test/a b/{{var:id}}?q=%2f#": base + "/a b/{{var:id}}?q=%2f#",
		"http://[::1]:3000?to=a@b.test":          base + "?to=a@b.test",
		"http://u:{{env:PW}}@old.test/":          "https://u:{{env:PW}}@new.test:8443/",
		"http://localhost:3000{{var:path}}":      base + "{{var:path}}",
		"http://kept.test:81/":                   base + "/",
	} {
		assert.Equal(t, want, m.URL(u))
	}
	for _, u := range []string{
		"http://kept.test/x", "http://{{var:host}}/", "http://api-{{var:n}}.test/", "http://localhost:{{var:port}}/",
		"http://*.test/**", "{{var:url}}", "/path?to=http://old.test", "ws://old.test/", "about:blank", "",
	} {
		assert.Equal(t, u, m.URL(u))
	}
}

func TestR3_TextSwapsOnlyRecordedOrigins(t *testing.T) {
	m := newMap(t)
	for _, u := range []string{"http://old.test:80/a", "http://localhost:3000", "http://kept.test"} {
		m.Learn(u)
	}
	for text, want := range map[string]string{
		"http://old.test":                     base,
		"http://localhost:3000 is up":         base + " is up",
		"{{url:http://old.test}}":             "{{url:" + base + "}}",
		"{{!url:contains:http://old.test/x}}": "{{!url:contains:" + base + "/x}}",
		"{{url:matches:^http://old.test/.*}}": "{{url:matches:^" + base + "/.*}}",
	} {
		assert.Equal(t, want, m.Text(text))
	}
	for _, text := range []string{
		"https://example.org", "http://old.test.example.org", "http://old.test:81", "http://localhost:30001", "https://old.test",
		"see http://old.test", "http://old.test@example.org/", "http://kept.test", "{{cookie:http://old.test}}",
	} {
		assert.Equal(t, text, m.Text(text))
	}
}

func TestR3_Params(t *testing.T) {
	params, err := jsonv.Parse(`{"url":"http://a.test/1","startUrl":"http://b.test","response":{"url":"http://c.test/2"},
		"headers":{"Origin":"http://a.test"},"json":{"url":"https://example.org"},"n":1}`)
	require.NoError(t, err)
	m := newMap(t)
	keys := []string{"url", "startUrl"}
	learn := func(m *Map) {
		for _, url := range []string{"http://a.test/1", "http://b.test", "http://c.test/2"} {
			m.Learn(url)
		}
	}
	learn(m)
	assert.Equal(t, `{"url":"`+base+`/1","startUrl":"`+base+`","response":{"url":"`+base+`/2"},`+
		`"headers":{"Origin":"`+base+`"},"json":{"url":"https://example.org"},"n":1}`, m.Params(params, keys).String())

	noBase, err := New("", nil)
	require.NoError(t, err)
	for _, idle := range []*Map{nil, noBase} {
		learn(idle)
		assert.Equal(t, params, idle.Params(params, keys))
		assert.Equal(t, "http://a.test", idle.Text(idle.URL("http://a.test")))
		assert.Empty(t, idle.Base())
	}
}

func TestBadOptions(t *testing.T) {
	for u, want := range map[string]string{
		"localhost:3000":                "must start with http:// or https://",
		"ftp://a.test":                  "must start with",
		"http://":                       "no valid host",
		"http://a.test:x":               "invalid port",
		"http://a.test:70000":           "port outside",
		"http://u:hunter2/@a.test":      "percent-encode",
		"u:hunter2@a.test":              "must start with",
		"http://u:hunter2@a.test:70000": "port outside",
	} {
		_, err := New(u, nil)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
		_, err = New(base, []string{u})
		assert.ErrorContains(t, err, "origin to keep")
	}
}

func TestOnlyTheBaseURLMayHoldCredentials(t *testing.T) {
	m, err := New("http://u:hunter2@a.test", nil)
	require.NoError(t, err)
	assert.Equal(t, "http://a.test/x", m.URL("http://old.test/x"))
	_, err = New(base, []string{"http://u:hunter2@a.test"})
	require.ErrorContains(t, err, "cannot hold a user name or password")
	assert.NotContains(t, err.Error(), "hunter2")
}
