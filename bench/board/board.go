// Package board is the app of the app and gotest workloads: a task list in React and MUI, behind a sign-in.
package board

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
)

const (
	page    = `<!doctype html><meta charset="utf-8"><title>Board</title><div id="root"></div><script src="/board.4f2a.js"></script>`
	session = "s-1234"
	token   = "t-5678"
)

type task struct {
	Title  string `json:"title"`
	Urgent bool   `json:"urgent"`
}

// Handler serves the app with the script that [Bundle] made, and adds each new task to writes.
// It keeps no task, so every test sees the same twenty.
func Handler(script []byte, writes *atomic.Int64) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /board", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, page)
	})
	mux.HandleFunc("GET /board.4f2a.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		_, _ = w.Write(script)
	})
	mux.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("POST /api/session", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: session, Path: "/", HttpOnly: true})
		writeJSON(w, map[string]string{"token": token})
	})
	mux.HandleFunc("GET /api/tasks", signedIn(func(w http.ResponseWriter, _ *http.Request) {
		tasks := make([]task, 20)
		for i := range tasks {
			tasks[i].Title = fmt.Sprint("Chore ", i)
		}
		writeJSON(w, tasks)
	}))
	mux.HandleFunc("POST /api/tasks", signedIn(func(w http.ResponseWriter, r *http.Request) {
		var added task
		if err := json.NewDecoder(r.Body).Decode(&added); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		writes.Add(1)
		writeJSON(w, added)
	}))
	return mux
}

// signedIn wants both the cookie and the token that signing in gives.
func signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		cookie, err := r.Cookie("session")
		if err != nil || cookie.Value != session || r.Header.Get("Authorization") != token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}
