package demoapp

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

const maxText = 500

type note struct {
	ID   int64  `json:"id"`
	Text string `json:"text"`
	Done bool   `json:"done"`
}

// A notebook is one user's notes, oldest first.
type notebook struct {
	ids *atomic.Int64 // shared by all users

	mu    sync.Mutex
	notes []note
}

// withNote calls use, with the lock held, for the note that the path names.
func (b *notebook) withNote(w http.ResponseWriter, r *http.Request, use func(index int)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	index := slices.IndexFunc(b.notes, func(n note) bool { return strconv.FormatInt(n.ID, 10) == r.PathValue("id") })
	if index < 0 {
		refuse(w, http.StatusNotFound, "There is no such note.")
		return
	}
	use(index)
}

// A noteChange holds the fields that a request sets.
type noteChange struct {
	Text *string `json:"text"`
	Done *bool   `json:"done"`
}

// apply changes n if the result is valid. If not, it answers the request and returns false.
func (c noteChange) apply(w http.ResponseWriter, n *note) bool {
	changed := *n
	if c.Text != nil {
		changed.Text = strings.TrimSpace(*c.Text)
	}
	if c.Done != nil {
		changed.Done = *c.Done
	}
	if !validText(changed.Text) {
		refuse(w, http.StatusUnprocessableEntity, "A note has 1 to 500 characters.")
		return false
	}
	*n = changed
	return true
}

func validText(text string) bool { return text != "" && utf8.RuneCountInString(text) <= maxText }

func listNotes(w http.ResponseWriter, _ *http.Request, u *user) {
	b := &u.notebook
	b.mu.Lock()
	defer b.mu.Unlock()
	reply(w, http.StatusOK, map[string][]note{"notes": append([]note{}, b.notes...)})
}

func addNote(w http.ResponseWriter, r *http.Request, u *user) {
	var change noteChange
	var n note
	if !decode(w, r, &change) || !change.apply(w, &n) {
		return
	}
	b := &u.notebook
	b.mu.Lock()
	defer b.mu.Unlock()
	n.ID = b.ids.Add(1)
	b.notes = append(b.notes, n)
	reply(w, http.StatusCreated, n)
}

func showNote(w http.ResponseWriter, r *http.Request, u *user) {
	b := &u.notebook
	b.withNote(w, r, func(i int) { reply(w, http.StatusOK, b.notes[i]) })
}

func editNote(w http.ResponseWriter, r *http.Request, u *user) {
	var change noteChange
	if !decode(w, r, &change) {
		return
	}
	b := &u.notebook
	b.withNote(w, r, func(i int) {
		if change.apply(w, &b.notes[i]) {
			reply(w, http.StatusOK, b.notes[i])
		}
	})
}

func deleteNote(w http.ResponseWriter, r *http.Request, u *user) {
	b := &u.notebook
	b.withNote(w, r, func(i int) {
		b.notes = slices.Delete(b.notes, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	})
}
