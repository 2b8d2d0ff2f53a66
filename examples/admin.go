package waitlist

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

func (a *App) addAdmin(mux *http.ServeMux) {
	mux.Handle("GET /web/passkey.js", http.FileServerFS(web))
	mux.Handle("GET /web/admin.js", http.FileServerFS(web))
	mux.Handle("GET /sign-in", a.logged(page("sign-in.html")))
	mux.Handle("POST /sign-in", a.logged(a.signIn))
	for pattern, next := range map[string]handler{
		"GET /admin":                 page("admin.html"),
		"POST /admin/import":         a.importPeople,
		"GET /admin/export":          a.exportPeople,
		"GET /api/people":            a.listPeople,
		"POST /api/people":           a.addPerson,
		"DELETE /api/people/{email}": a.removePerson,
		"POST /api/jobs":             a.startJob,
		"GET /api/jobs/{id}":         a.showJob,
	} {
		mux.Handle(pattern, a.logged(a.forAdmin(next)))
	}
}

func page(name string) handler {
	return func(w http.ResponseWriter, _ *http.Request) error { return pages.ExecuteTemplate(w, name, nil) }
}

func (a *App) forAdmin(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var token string
		if cookie, err := r.Cookie("session"); err == nil {
			token = cookie.Value
		}
		switch signedIn, err := a.Store.hasSession(r.Context(), token); {
		case err != nil:
			return err
		case signedIn:
			return next(w, r)
		}
		http.Redirect(w, r, "/sign-in", http.StatusSeeOther)
		return nil
	}
}

func (a *App) signIn(w http.ResponseWriter, r *http.Request) error {
	if subtle.ConstantTimeCompare([]byte(r.FormValue("password")), []byte(a.Password)) == 0 {
		a.Log.Warn("wrong password")
		w.WriteHeader(http.StatusUnauthorized)
		return pages.ExecuteTemplate(w, "sign-in.html", "That is not the password.")
	}
	if err := a.startSession(w, r); err != nil {
		return err
	}
	http.Redirect(w, r, "/admin", http.StatusSeeOther)
	return nil
}

func (a *App) startSession(w http.ResponseWriter, r *http.Request) error {
	token, err := a.Store.NewSession(r.Context())
	if err != nil {
		return err
	}
	http.SetCookie(w, &http.Cookie{Name: "session", Value: token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return nil
}

func sendJSON(w http.ResponseWriter, status int, body any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(body)
}

func (a *App) listPeople(w http.ResponseWriter, r *http.Request) error {
	people, err := a.Store.People(r.Context())
	if err != nil {
		return err
	}
	return sendJSON(w, http.StatusOK, people)
}

func (a *App) addPerson(w http.ResponseWriter, r *http.Request) error {
	var person struct{ Email string }
	if json.NewDecoder(r.Body).Decode(&person) != nil || person.Email == "" {
		http.Error(w, "An email is required.", http.StatusBadRequest)
		return nil //nolint:nilerr // it is the client's fault, and has been answered
	}
	if err := a.Store.Add(r.Context(), person.Email); err != nil {
		return err
	}
	w.WriteHeader(http.StatusCreated)
	return nil
}

func (a *App) removePerson(w http.ResponseWriter, r *http.Request) error {
	found, err := a.Store.remove(r.Context(), r.PathValue("email"))
	if err == nil && !found {
		http.NotFound(w, r)
	}
	return err
}

func (a *App) importPeople(w http.ResponseWriter, r *http.Request) error {
	file, _, err := r.FormFile("people")
	if err != nil {
		http.Error(w, "Choose a file.", http.StatusBadRequest)
		return nil
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if err := a.Store.Add(r.Context(), strings.Fields(string(text))...); err != nil {
		return err
	}
	http.Redirect(w, r, "/admin", http.StatusSeeOther)
	return nil
}

func (a *App) exportPeople(w http.ResponseWriter, r *http.Request) error {
	people, err := a.Store.People(r.Context())
	if err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", `attachment; filename="people.txt"`)
	_, err = io.WriteString(w, strings.Join(people, "\n")+"\n")
	return err
}
