package seqtest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// HTP-1, HTP-2, HTP-6
func TestSendReachesEveryKindOfRequest(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/latest", http.RedirectHandler("/form?q=moved", http.StatusFound))
	mux.HandleFunc("/form", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		fmt.Fprintf(w, `{"method": %q, "fields": %q}`, r.Method, r.Form.Encode())
	})
	mux.HandleFunc("POST /upload", func(w http.ResponseWriter, r *http.Request) {
		if file, header, err := r.FormFile(r.FormValue("pick")); err == nil {
			w.Header().Set("Filename", header.Filename)
			_, _ = io.Copy(w, file)
		}
	})
	mux.HandleFunc("/feed", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "event: tick\nid: 1\ndata: a\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	seqtest.Test(t, seqtest.Options{Handler: mux, Artifacts: t.TempDir()}, func(s *seqtest.Session) {
		s.Send(seqtest.Request{URL: "/form", Query: url.Values{"q": {"a&b"}}, Form: url.Values{"n": {"1", "2"}}}).
			Includes(map[string]string{"method": "POST", "fields": "n=1&n=2&q=a%26b"})

		assert.False(s, s.Send(seqtest.Request{URL: "/latest"}).Status(http.StatusFound).Redirected())
		followed := s.Send(seqtest.Request{URL: "/latest", Follow: true}).Status(http.StatusOK)
		assert.True(s, followed.Redirected())
		assert.Equal(s, s.Env().BaseURL+"/form?q=moved", followed.URL())

		upload := func(pick string) *seqtest.Response {
			return s.Send(seqtest.Request{URL: "/upload", Multipart: []seqtest.Part{
				{Name: "pick", Text: pick}, {Name: "disk", File: "LICENSE"}, {Name: "memory", Text: "\x00\xff", Filename: "raw.bin"},
			}})
		}
		licence, err := os.ReadFile("LICENSE")
		require.NoError(s, err)
		assert.Equal(s, licence, upload("disk").Bytes())
		assert.Equal(s, []byte("\x00\xff"), upload("memory").Bytes())
		assert.Equal(s, "raw.bin", upload("memory").Header().Get("Filename"))

		assert.Equal(s, []seqtest.Event{{Name: "tick", Data: "a", ID: "1"}}, s.Send(seqtest.Request{URL: "/feed", Events: 1}).Events())
	})
}

func TestIncludesFailsUntilTheBodyFits(t *testing.T) {
	tries := 0
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	seqtest.Test(t, seqtest.Options{Handler: echo, Artifacts: t.TempDir(), Retries: 1}, func(s *seqtest.Session) {
		tries++
		s.Post("/", map[string]int{"try": tries, "more": 0}).Includes(map[string]int{"try": 2})
	})
	assert.Equal(t, 2, tries)
}

// HTP-5, HTP-6
func TestOptionsReachAGuardedApp(t *testing.T) {
	runtest.NeedsBrowser(t)
	app := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<p>%s and %s", r.Header.Get("Gate"), r.Header.Get("Role"))
	}))
	defer app.Close()
	options := seqtest.Options{
		BaseURL: app.URL, Artifacts: t.TempDir(), IgnoreHTTPSErrors: true, Headers: map[string]string{"gate": "open", "role": "guest"},
		Setup: func(_ *testing.T, env *seqtest.Env) { env.Headers = http.Header{"Role": {"admin"}} },
	}
	seqtest.Test(t, options, func(s *seqtest.Session) {
		assert.Equal(s, "<p>open and admin", s.Get("/").Text())
		s.Goto("/")
		s.Find("p").Expect().Text("open and admin")

		guest := s.NewUser("guest")
		guest.Goto("/")
		guest.Find("p").Expect().Text("open and guest")
		assert.Equal(s, "<p>open and guest", guest.Get("/").Text())

		s.Route("/slow", seqtest.Route{Body: "late", Delay: time.Hour})
		s.Route("/fast", seqtest.Route{Body: "early"})
		assert.Equal(s, "early", s.Eval("Promise.any([fetch('/slow'), fetch('/fast')]).then(r => r.text())").String())
	})
}
