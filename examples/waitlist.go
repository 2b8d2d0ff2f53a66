// Package waitlist is a small web app on SQLite, tested with seqtest: people
// join a list, and confirm by a link that is sent to them.
package waitlist

import (
	"crypto/rand"
	"database/sql"
	_ "embed" // for the page
	"encoding/json"
	"html/template"
	"net/http"
	"net/mail"
)

//go:embed page.html
var pageSource string

type app struct {
	db   *sql.DB
	page *template.Template
}

// New returns the app for a database that [Open] gave.
func New(db *sql.DB) http.Handler {
	a := &app{db: db, page: template.Must(template.New("page").Parse(pageSource))}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", a.home)
	mux.HandleFunc("POST /join", a.join)
	mux.HandleFunc("GET /confirm/{token}", a.confirm)
	mux.HandleFunc("GET /api/people", a.listPeople)
	return mux
}

func (a *app) home(w http.ResponseWriter, r *http.Request) { a.show(w, r, "") }

func (a *app) join(w http.ResponseWriter, r *http.Request) {
	address, err := mail.ParseAddress(r.FormValue("email"))
	if err != nil {
		a.show(w, r, "That is not an email address.")
		return
	}
	switch added, err := addPerson(r.Context(), a.db, address.Address, rand.Text()); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case added:
		a.show(w, r, "Check your inbox.")
	default:
		a.show(w, r, "You have joined already.")
	}
}

func (a *app) confirm(w http.ResponseWriter, r *http.Request) {
	switch found, err := confirmPerson(r.Context(), a.db, r.PathValue("token")); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case found:
		a.show(w, r, "You are on the list.")
	default:
		a.show(w, r, "That link is not valid.")
	}
}

func (a *app) listPeople(w http.ResponseWriter, r *http.Request) {
	people, err := confirmedPeople(r.Context(), a.db)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(people) // it fails only if the client has gone
}

func (a *app) show(w http.ResponseWriter, r *http.Request, message string) {
	people, err := confirmedPeople(r.Context(), a.db)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_ = a.page.Execute(w, struct { // it fails only if the client has gone
		Message string
		People  []string
	}{message, people})
}
