package seqtest_test

import (
	"encoding/json"
	"io"
	"net/http"
)

// shop is the app of the examples, and of the tests of a Session.
var shop = func() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir("testdata/shop")))
	mux.HandleFunc("GET /cart", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/shop/cart.html") })
	mux.HandleFunc("GET /receipt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="receipt.txt"`)
		_, _ = io.WriteString(w, "Total: 42")
	})
	mux.HandleFunc("POST /api/orders", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })
	mux.HandleFunc("GET /api/orders/1", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"total": 42}`) })
	mux.HandleFunc("GET /api/orders/1/progress", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: packed\n\ndata: shipped\n\n")
	})
	mux.HandleFunc("POST /api/returns", func(w http.ResponseWriter, r *http.Request) {
		_, file, err := r.FormFile("proof")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string]string{"reason": r.FormValue("reason"), "proof": file.Filename})
	})
	mux.HandleFunc("GET /sign-in", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user"), HttpOnly: true})
		http.Redirect(w, r, "/me", http.StatusSeeOther)
	})
	mux.HandleFunc("GET /me", func(w http.ResponseWriter, r *http.Request) {
		user, err := r.Cookie("user")
		if err != nil {
			http.Error(w, "nobody", http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, user.Value)
	})
	mux.HandleFunc("GET /binary", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = []string{"a=1", "b=2"}
		w.Header().Set("Asked-For", r.Host)
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write([]byte{0xff, 0xfe, 0, 0x80})
	})
	for _, method := range []string{"POST", "PUT", "PATCH", "DELETE"} {
		mux.HandleFunc(method+" /echo", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_ = json.NewEncoder(w).Encode(echo{r.Method, r.Header.Get("Content-Type"), body})
		})
	}
	return mux
}()

type echo struct {
	Method, Type string
	Body         []byte
}
