// Package waitlist is a small web app on SQLite, tested with seqtest: people join
// a list and confirm by a link that is mailed to them, and an admin looks after it.
package waitlist

import (
	"crypto/rand"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"net/mail"
	"sync"
)

//go:embed web
var web embed.FS

var pages = template.Must(template.ParseFS(web, "web/*.html"))

// An App is the waiting list, with all that it needs.
type App struct {
	Store    *Store
	URL      string // its own address, for links in mail
	Password string // the admin's
	Log      *slog.Logger
	Mail     func(to, link string) // is called in the background

	keyring keyring
	jobs    sync.Map // of job, by its id
}

// Handler returns the app's routes.
func (a *App) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", a.logged(a.home))
	mux.Handle("POST /join", a.logged(a.join))
	mux.Handle("GET /confirm/{token}", a.logged(a.confirm))
	a.addAdmin(mux)
	a.addPasskeys(mux)
	return mux
}

// A handler leaves it to logged to answer for its error.
type handler func(http.ResponseWriter, *http.Request) error

func (a *App) logged(next handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := next(w, r); err != nil && r.Context().Err() == nil {
			a.Log.Error("request failed", "path", r.URL.Path, "err", err)
			http.Error(w, "Something went wrong.", http.StatusInternalServerError)
		}
	}
}

func (a *App) home(w http.ResponseWriter, r *http.Request) error {
	return a.show(w, r, http.StatusOK, "")
}

func (a *App) join(w http.ResponseWriter, r *http.Request) error {
	address, err := mail.ParseAddress(r.FormValue("email"))
	if err != nil {
		return a.show(w, r, http.StatusUnprocessableEntity, "That is not an email address.")
	}
	token := rand.Text()
	added, err := a.Store.invite(r.Context(), address.Address, token)
	if err != nil {
		return err
	}
	if !added {
		return a.show(w, r, http.StatusConflict, "You have joined already.")
	}
	a.Log.Info("invited", "email", address.Address)
	go a.Mail(address.Address, a.URL+"/confirm/"+token)
	return a.show(w, r, http.StatusOK, "Check your inbox.")
}

func (a *App) confirm(w http.ResponseWriter, r *http.Request) error {
	found, err := a.Store.confirm(r.Context(), r.PathValue("token"))
	if err != nil {
		return err
	}
	if !found {
		return a.show(w, r, http.StatusNotFound, "That link is not valid.")
	}
	return a.show(w, r, http.StatusOK, "You are on the list.")
}

func (a *App) show(w http.ResponseWriter, r *http.Request, status int, message string) error {
	people, err := a.Store.People(r.Context())
	if err != nil {
		return err
	}
	w.WriteHeader(status)
	return pages.ExecuteTemplate(w, "home.html", struct {
		Message string
		People  []string
	}{message, people})
}
