package httpsteps_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// HTP-6
func TestEventsAreReadIntoAList(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	const three = "\ufeffdata: {\"n\": 1}\n\n: a comment\n\nevent: no data\n\nid: 7\r\nevent: tick\r\ndata:a\r\ndata:  b\r\n\r\ndata\r\r"
	hungUp := make(chan struct{}, 1)
	e.Mux.HandleFunc("/feed/{how}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.Header.Get("Accept"))
		how := r.PathValue("how")
		if how == "packed" {
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			_, _ = io.WriteString(packer, three)
			_ = packer.Flush()
		} else {
			_, _ = io.WriteString(w, three+"data: unfinished\n")
		}
		w.(http.Flusher).Flush()
		if how != "ends" {
			<-r.Context().Done()
		}
		if how == "watched" {
			hungUp <- struct{}{}
		}
	})
	e.Mux.HandleFunc("/hung-up", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-hungUp:
		case <-r.Context().Done():
		}
	})
	all := saved("events", `[{"event": "message", "data": "{\"n\": 1}", "id": ""}, {"event": "tick", "data": "a\n b", "id": "7"}, {"event": "message", "data": "", "id": "7"}]`)
	fails := func(name, step string, says ...string) runtest.Case {
		return runtest.Case{Name: name, Steps: []string{step}, FailsAt: 1, Says: says}
	}
	e.Check(t,
		runtest.Case{Name: "all", Steps: []string{get("/feed/open") + `, "events": 3`, all, saved("events.0.data.n", "1")}},
		runtest.Case{Name: "packed", Steps: []string{get("/feed/packed") + `, "events": 3`, all}},
		runtest.Case{Name: "no more than asked for", Steps: []string{get("/feed/open") + `, "events": 1`, bodyIs("data: {\"n\": 1}\n\n")}},
		runtest.Case{Name: "the request ends", Steps: []string{get("/feed/watched") + `, "events": 1`, get("/hung-up")}},
		fails("the stream ends", get("/feed/ends")+`, "events": 4`, "only 3 of 4 events came", "the stream ended", "event: tick"),
		fails("the time ends", get("/feed/open")+`, "events": 4, "timeoutMs": 300`, "of 4 events came", "within 300ms"),
		fails("no stream", get("/gone")+`, "events": 1`, "not a stream of events", "404 Not Found, text/plain"),
		fails("none", get("/feed/open")+`, "events": 0`, `"events"`),
		fails("with expectBody", get("/feed/open")+`, "events": 1, "expectBody": {}`, "cannot check a stream"),
	)
}
