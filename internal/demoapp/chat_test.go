package demoapp_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type socket struct {
	t    *testing.T
	ctx  context.Context
	conn *websocket.Conn
}

func (c client) join(room string) socket {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	c.t.Cleanup(cancel)
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + c.token}}}
	conn, _, err := websocket.Dial(ctx, c.url+"/ws/rooms/"+room, options) //nolint:bodyclose // Dial closes it
	require.NoError(c.t, err)
	c.t.Cleanup(func() { _ = conn.CloseNow() })
	return socket{c.t, ctx, conn}
}

func (s socket) send(text string) {
	s.t.Helper()
	require.NoError(s.t, s.conn.Write(s.ctx, websocket.MessageText, []byte(text)))
}

func (s socket) expect(want string) {
	s.t.Helper()
	_, got, err := s.conn.Read(s.ctx)
	require.NoError(s.t, err)
	require.JSONEq(s.t, want, string(got))
}

func TestChat(t *testing.T) {
	const hello = `{"from":"ada","text":"hello"}`
	app := newApp(t)
	adaClient, bobClient := app.signUp("ada"), app.signUp("bob")

	ada := adaClient.join("general")
	ada.expect(`{"people":["ada"]}`)
	ada.send(`{"text":" "}`)
	ada.send(`{"from":"someone else","text":"hello"}`)
	ada.expect(`{"message":` + hello + `}`)

	bob := bobClient.join("general")
	bob.expect(`{"message":` + hello + `}`)
	bob.expect(`{"people":["ada","bob"]}`)
	ada.expect(`{"people":["ada","bob"]}`)
	assert.JSONEq(t, `{"messages":[`+hello+`]}`, bobClient.call("GET", "/api/rooms/general/messages", "", 200))
	assert.JSONEq(t, `{"messages":[]}`, bobClient.call("GET", "/api/rooms/other/messages", "", 200))

	bob.send(`{"text":"hi"}`)
	ada.expect(`{"message":{"from":"bob","text":"hi"}}`)
	require.NoError(t, bob.conn.CloseNow())
	ada.expect(`{"people":["ada"]}`)
}

func TestChatNeedsASessionAndAValidRoom(t *testing.T) {
	app := newApp(t)
	app.call("GET", "/ws/rooms/general", "", 401)
	ada := app.signUp("ada")
	ada.call("GET", "/ws/rooms/a%20b", "", 422)

	room := ada.join("general")
	room.expect(`{"people":["ada"]}`)
	ada.call("DELETE", "/api/session", "", 204)
	room.send(`{"text":"still here?"}`)
	_, _, err := room.conn.Read(room.ctx)
	assert.Equal(t, websocket.StatusPolicyViolation, websocket.CloseStatus(err))
}
