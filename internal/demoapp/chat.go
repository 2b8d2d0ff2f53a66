package demoapp

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// chat serves the rooms. A room exists from the first time that it is named.
type chat struct {
	accounts *accounts

	mu    sync.Mutex
	rooms map[string]*room
}

func newChat(a *accounts) *chat { return &chat{accounts: a, rooms: map[string]*room{}} }

// roomOf returns the room that the path names. If the name is not valid, it
// answers the request and returns nil.
func (c *chat) roomOf(w http.ResponseWriter, r *http.Request) *room {
	name := canonical(r.PathValue("room"))
	if !validName.MatchString(name) {
		refuse(w, http.StatusUnprocessableEntity, nameRule)
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rooms[name] == nil {
		c.rooms[name] = &room{}
	}
	return c.rooms[name]
}

func (c *chat) showHistory(w http.ResponseWriter, r *http.Request, _ *user) {
	if room := c.roomOf(w, r); room != nil {
		reply(w, http.StatusOK, map[string][]message{"messages": room.messages()})
	}
}

// connect keeps a user in a room for as long as the socket is open.
func (c *chat) connect(w http.ResponseWriter, r *http.Request, u *user) {
	room := c.roomOf(w, r)
	if room == nil {
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()

	m := room.join(u.name, cancel)
	defer room.leave(m)
	go func() {
		defer cancel()
		forward(ctx, m.events, conn)
	}()

	for {
		var said message
		if wsjson.Read(ctx, conn, &said) != nil {
			return
		}
		if c.accounts.userOf(r) != u {
			_ = conn.Close(websocket.StatusPolicyViolation, "signed out")
			return
		}
		if text := strings.TrimSpace(said.Text); validText(text) {
			room.say(message{From: u.name, Text: text})
		}
	}
}

func forward(ctx context.Context, events <-chan event, conn *websocket.Conn) {
	for {
		select {
		case e := <-events:
			if wsjson.Write(ctx, conn, e) != nil {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
