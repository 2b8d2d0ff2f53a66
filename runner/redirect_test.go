package runner_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestP5_RedirectsAreFollowedAsFetchDoes(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("/moved/{status}/{rest...}", func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.PathValue("status"))
		http.Redirect(w, r, "/"+r.PathValue("rest"), status)
	})
	env.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s,%s,%s,%t", r.Method, r.Header.Get("Content-Type"), body, r.Header.Get("Authorization") != "")
	})
	other := httptest.NewServer(env.Mux)
	defer other.Close()
	env.Mux.Handle("/away", http.RedirectHandler(other.URL+"/echo", http.StatusTemporaryRedirect))
	sent := func(destination, method, path string) string {
		return fmt.Sprintf(`request "destination": %q, "method": %q, "url": %q, "json": 7, "headers": {"Authorization": "Bearer for-the-app"}`, destination, method, path)
	}
	for _, c := range [][3]string{
		{"DELETE", "/moved/301/echo", "DELETE,application/json,7,true"},
		{"PUT", "/moved/302/moved/307/moved/301/echo", "PUT,application/json,7,true"},
		{"PUT", "/moved/303/moved/307/echo", "GET,,,true"},
		{"POST", "/moved/302/echo", "GET,,,true"},
		{"POST", "/moved/308/echo", "POST,application/json,7,true"},
	} {
		for _, destination := range []string{"browser", "node"} {
			env.Check(t, runtest.Case{Name: destination + c[0] + c[1], Page: "<p>", Steps: []string{sent(destination, c[0], c[1])}, Output: c[2]})
		}
	}
	env.Run(t, runtest.Case{Steps: []string{sent("node", "PUT", "/away")}, Output: "PUT,application/json,7,false"})
}
