package demoapp_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/demoapp"
)

// A client calls the app, with a bearer token if it has one.
type client struct {
	t     *testing.T
	http  *http.Client
	url   string
	token string
}

func newApp(t *testing.T) client {
	server := httptest.NewServer(demoapp.New())
	t.Cleanup(server.Close)
	return client{t: t, http: &http.Client{}, url: server.URL}
}

// call requires the status and returns the body.
func (c client) call(method, path, body string, status int) string {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	require.NoError(c.t, err)
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := c.http.Do(req)
	require.NoError(c.t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	require.NoError(c.t, err)
	require.Equal(c.t, status, resp.StatusCode, "%s %s: %s", method, path, data)
	return string(data)
}

func (c client) authenticate(path, name string, status int) client {
	c.t.Helper()
	var session struct{ Token string }
	body := c.call("POST", path, `{"name":"`+name+`","password":"long enough"}`, status)
	require.NoError(c.t, json.Unmarshal([]byte(body), &session))
	c.token = session.Token
	return c
}

func (c client) signUp(name string) client { return c.authenticate("/api/users", name, 201) }
func (c client) signIn(name string) client { return c.authenticate("/api/session", name, 200) }

func TestPageAndItsFiles(t *testing.T) {
	app := newApp(t)
	files := regexp.MustCompile(`/static/[\w.]+`).FindAllString(app.call("GET", "/", "", 200), -1)
	require.NotEmpty(t, files)
	for _, file := range files {
		assert.NotEmpty(t, app.call("GET", file, "", 200))
	}
	app.call("GET", "/static/missing.js", "", 404)
	assert.JSONEq(t, `{"status":"ok"}`, app.call("GET", "/api/health", "", 200))
}

func TestSignUpRefusals(t *testing.T) {
	app := newApp(t)
	app.signUp("ada")
	for body, status := range map[string]int{
		`{"name":" ADA ","password":"long enough"}`: 409,
		`{"name":"<b>","password":"long enough"}`:   422,
		`{"name":"bob","password":"short"}`:         422,
		`{"user":"bob"}`:                            400,
		`{`:                                         400,
	} {
		assert.Contains(t, app.call("POST", "/api/users", body, status), `"error"`)
	}
	newApp(t).signUp("ada")
}

func TestCookieSession(t *testing.T) {
	browser := newApp(t)
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	browser.http.Jar = jar

	assert.JSONEq(t, `{}`, browser.call("GET", "/api/session", "", 200))
	bearer := browser.signUp("ada")
	assert.JSONEq(t, `{"name":"ada"}`, browser.call("GET", "/api/session", "", 200))
	browser.call("DELETE", "/api/session", "", 204)
	browser.call("GET", "/api/me", "", 401)
	bearer.call("GET", "/api/me", "", 401)
}

func TestFailedSignInsAreCounted(t *testing.T) {
	app := newApp(t)
	app.signUp("ada")
	app.call("POST", "/api/session", `{"name":"ada","password":"a bad guess"}`, 401)
	app.call("POST", "/api/session", `{"name":"bob","password":"long enough"}`, 401)
	assert.JSONEq(t, `{"name":"ada","failedSignIns":1}`, app.signIn("Ada").call("GET", "/api/me", "", 200))
}

func TestDeletingAnAccountEndsItsSessionsAndNotes(t *testing.T) {
	app := newApp(t)
	first, second := app.signUp("ada"), app.signIn("ada")
	first.call("POST", "/api/notes", `{"text":"milk"}`, 201)
	first.call("DELETE", "/api/me", "", 204)
	second.call("GET", "/api/me", "", 401)
	assert.JSONEq(t, `{"notes":[]}`, app.signUp("ada").call("GET", "/api/notes", "", 200))
}

func TestNotes(t *testing.T) {
	ada := newApp(t).signUp("ada")
	assert.JSONEq(t, `{"id":1,"text":"milk","done":false}`, ada.call("POST", "/api/notes", `{"text":" milk "}`, 201))
	ada.call("POST", "/api/notes", `{"text":"eggs"}`, 201)
	ada.call("POST", "/api/notes", `{}`, 422)
	ada.call("POST", "/api/notes", `{"text":"`+strings.Repeat("x", 501)+`"}`, 422)

	ada.call("PATCH", "/api/notes/1", `{"done":true}`, 200)
	ada.call("PATCH", "/api/notes/1", `{"text":" ","done":false}`, 422)
	assert.JSONEq(t, `{"id":1,"text":"milk","done":true}`, ada.call("GET", "/api/notes/1", "", 200))

	ada.call("DELETE", "/api/notes/1", "", 204)
	ada.call("DELETE", "/api/notes/1", "", 404)
	assert.JSONEq(t, `{"notes":[{"id":2,"text":"eggs","done":false}]}`, ada.call("GET", "/api/notes", "", 200))
}

func TestNotesArePrivate(t *testing.T) {
	app := newApp(t)
	app.signUp("ada").call("POST", "/api/notes", `{"text":"secret"}`, 201)
	bob := app.signUp("bob")
	for _, method := range []string{"GET", "PATCH", "DELETE"} {
		app.call(method, "/api/notes/1", `{}`, 401)
		bob.call(method, "/api/notes/1", `{}`, 404)
	}
}
