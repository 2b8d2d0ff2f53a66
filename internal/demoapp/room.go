package demoapp

import (
	"slices"
	"sync"
)

const (
	maxHistory = 100
	// backlog is how far a member may fall behind. It must hold the history.
	backlog = 2 * maxHistory
)

type message struct {
	From string `json:"from"`
	Text string `json:"text"`
}

// An event is a new message or a new list of who is in the room.
type event struct {
	Message *message `json:"message,omitempty"`
	People  []string `json:"people,omitempty"`
}

type member struct {
	name   string
	events chan event
	drop   func() // disconnects a member who does not keep up
}

type room struct {
	mu      sync.Mutex
	history []message
	members []*member
}

// join adds a member, whose first events are the history.
func (r *room) join(name string, drop func()) *member {
	m := &member{name: name, events: make(chan event, backlog), drop: drop}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, past := range r.history {
		m.events <- event{Message: &past}
	}
	r.members = append(r.members, m)
	r.announcePeople()
	return m
}

func (r *room) leave(m *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	r.announcePeople()
}

func (r *room) say(m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, m)
	r.history = r.history[max(0, len(r.history)-maxHistory):]
	r.broadcast(event{Message: &m})
}

func (r *room) messages() []message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return append([]message{}, r.history...)
}

func (r *room) announcePeople() {
	var names []string
	for _, m := range r.members {
		names = append(names, m.name)
	}
	slices.Sort(names)
	r.broadcast(event{People: slices.Compact(names)})
}

func (r *room) broadcast(e event) {
	for _, m := range r.members {
		select {
		case m.events <- e:
		default:
			m.drop()
		}
	}
}
