// Package demoapp is Jot, the small web app that the demo suite tests:
// accounts, private notes behind a JSON API, and chat rooms over WebSocket.
// It keeps everything in memory and is not meant to face a network.
package demoapp

import (
	"embed"
	"net/http"
	"path"
)

//go:embed web
var web embed.FS

// DocumentPath is where the app serves its OpenAPI document.
const DocumentPath = "/static/openapi.yaml"

// New returns an app with no accounts. Two apps share nothing.
func New() http.Handler {
	accounts := newAccounts()
	chat := newChat(accounts)
	private := accounts.require

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", serveFile("index.html"))
	mux.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) {
		serveFile(r.PathValue("file"))(w, r)
	})
	mux.HandleFunc("GET /api/health", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]string{"status": "ok"})
	})

	mux.HandleFunc("POST /api/users", accounts.signUp)
	mux.HandleFunc("POST /api/session", accounts.signIn)
	mux.HandleFunc("GET /api/session", accounts.showSession)
	mux.HandleFunc("DELETE /api/session", private(accounts.signOut))
	mux.HandleFunc("GET /api/me", private(accounts.showProfile))
	mux.HandleFunc("DELETE /api/me", private(accounts.remove))

	mux.HandleFunc("GET /api/notes", private(listNotes))
	mux.HandleFunc("POST /api/notes", private(addNote))
	mux.HandleFunc("GET /api/notes/{id}", private(showNote))
	mux.HandleFunc("PATCH /api/notes/{id}", private(editNote))
	mux.HandleFunc("DELETE /api/notes/{id}", private(deleteNote))

	mux.HandleFunc("GET /api/rooms/{room}/messages", private(chat.showHistory))
	mux.HandleFunc("GET /ws/rooms/{room}", private(chat.connect))

	return http.NewCrossOriginProtection().Handler(mux)
}

func serveFile(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, web, path.Join("web", name))
	}
}
