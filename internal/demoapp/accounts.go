package demoapp

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

const (
	sessionCookie = "session"
	minPassword   = 8
)

// validName matches the name of a user or of a room.
var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{1,39}$`)

const nameRule = "A name has 2 to 40 letters, digits, dots, dashes or underscores."

type user struct {
	name          string
	salt          string
	digest        []byte
	failedSignIns atomic.Int64
	notebook      notebook
}

// digestOf is quick because nothing is stored; a real app needs a slow hash.
func (u *user) digestOf(password string) []byte {
	mac := hmac.New(sha256.New, []byte(u.salt))
	mac.Write([]byte(password))
	return mac.Sum(nil)
}

type credentials struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

func canonical(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

type session struct {
	Name  string `json:"name,omitempty"`
	Token string `json:"token,omitempty"`
}

type accounts struct {
	mu       sync.Mutex
	users    map[string]*user // by name
	sessions map[string]*user // by token
	noteIDs  atomic.Int64
}

func newAccounts() *accounts {
	return &accounts{users: map[string]*user{}, sessions: map[string]*user{}}
}

// tokenOf returns a request's bearer token, else its session cookie.
func tokenOf(r *http.Request) string {
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return token
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}

// userOf returns who sent a request, or nil.
func (a *accounts) userOf(r *http.Request) *user {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sessions[tokenOf(r)]
}

// require lets only those who are signed in reach next.
func (a *accounts) require(next func(http.ResponseWriter, *http.Request, *user)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		u := a.userOf(r)
		if u == nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "Sign in first.")
			return
		}
		next(w, r, u)
	}
}

func (a *accounts) signUp(w http.ResponseWriter, r *http.Request) {
	var given credentials
	if !decode(w, r, &given) {
		return
	}
	u := &user{name: canonical(given.Name), salt: rand.Text(), notebook: notebook{ids: &a.noteIDs}}
	u.digest = u.digestOf(given.Password)

	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case !validName.MatchString(u.name):
		refuse(w, http.StatusUnprocessableEntity, nameRule)
	case utf8.RuneCountInString(given.Password) < minPassword:
		refuse(w, http.StatusUnprocessableEntity, "A password has at least 8 characters.")
	case a.users[u.name] != nil:
		refuse(w, http.StatusConflict, "That name is taken.")
	default:
		a.users[u.name] = u
		reply(w, http.StatusCreated, a.openSession(w, u))
	}
}

func (a *accounts) signIn(w http.ResponseWriter, r *http.Request) {
	var given credentials
	if !decode(w, r, &given) {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if u := a.users[canonical(given.Name)]; u != nil {
		if hmac.Equal(u.digest, u.digestOf(given.Password)) {
			reply(w, http.StatusOK, a.openSession(w, u))
			return
		}
		u.failedSignIns.Add(1)
	}
	refuse(w, http.StatusUnauthorized, "Wrong name or password.")
}

// openSession needs a.mu to be held.
func (a *accounts) openSession(w http.ResponseWriter, u *user) session {
	token := rand.Text()
	a.sessions[token] = u
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return session{Name: u.name, Token: token}
}

// showSession tells the page who is signed in; nobody is not an error.
func (a *accounts) showSession(w http.ResponseWriter, r *http.Request) {
	var current session
	if u := a.userOf(r); u != nil {
		current.Name = u.name
	}
	reply(w, http.StatusOK, current)
}

func (a *accounts) signOut(w http.ResponseWriter, r *http.Request, _ *user) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.sessions, tokenOf(r))
	endSession(w)
}

func (a *accounts) showProfile(w http.ResponseWriter, _ *http.Request, u *user) {
	reply(w, http.StatusOK, struct {
		Name          string `json:"name"`
		FailedSignIns int64  `json:"failedSignIns"`
	}{u.name, u.failedSignIns.Load()})
}

// remove deletes an account with its notes and all of its sessions.
func (a *accounts) remove(w http.ResponseWriter, _ *http.Request, u *user) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.users, u.name)
	maps.DeleteFunc(a.sessions, func(_ string, owner *user) bool { return owner == u })
	endSession(w)
}

func endSession(w http.ResponseWriter) {
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Path: "/", MaxAge: -1})
	w.WriteHeader(http.StatusNoContent)
}
