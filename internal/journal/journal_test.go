package journal_test

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/journal"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
)

func events(j *journal.Journal, secrets *secret.Masker) []result.Event {
	run := &result.Sequence{Opening: &result.Step{}}
	j.Fill(run, secrets, journal.OfFailure)
	return run.Opening.Events
}

func causes(j *journal.Journal, secrets *secret.Masker) (lines []string) {
	for _, d := range j.Causes(&result.Failure{}, secrets, false) {
		lines = append(lines, strings.TrimPrefix(d.Text, "before step 1: "))
	}
	return lines
}

// serve returns the URL of a handler whose requests go to the journal.
func serve(t *testing.T, j *journal.Journal, handler http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := j.Serve(w, r)
		defer response.End("")
		handler(response, r)
	}))
	t.Cleanup(server.Close)
	j.SetOrigin(server.URL)
	return server.URL
}

func get(t *testing.T, url string) *http.Response {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	return resp
}

func read(t *testing.T, url string) {
	resp := get(t, url)
	defer resp.Body.Close()
	_, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
}

type lazy struct{}

func (lazy) LogValue() slog.Value { return slog.StringValue("resolved") }

// ENV-3
func TestRecordsKeepAttrsGroupsAndSource(t *testing.T) {
	j, secrets := journal.New(), secret.New()
	logger := j.Logger().With("app", "shop").WithGroup("db")
	logger.Debug("query", slog.Group("rows", "n", 2), "value", lazy{}, slog.Attr{})
	logger.Error("saving post", "err", errors.New(`no user "a\b pass"`))
	secrets.Add(`a\b pass`) // only now known to be one

	got := events(j, secrets)
	require.Len(t, got, 2)
	assert.Equal(t, "DEBUG query app=shop db.rows.n=2 db.value=resolved", got[0].Text)
	assert.Equal(t, "debug", got[0].Level)
	require.Len(t, causes(j, secrets), 1)
	assert.Regexp(t, `^ERROR saving post app=shop db.err="no user \\"\*\*\*\\"" \(journal_test.go:\d+\)$`, causes(j, secrets)[0])
}

func TestLoggerOutlivesItsJournal(t *testing.T) {
	j := journal.New()
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { j.Logger().Error("busy") })
	}
	j.Close()
	all.Wait()
	j.Logger().Error("late")
	assert.Empty(t, events(j, nil))
}

func TestFloodDoesNotHideTheCause(t *testing.T) {
	j := journal.New()
	j.Logger().Error("the cause")
	for i := range 10000 {
		j.Logger().Warn("slow", "n", i)
	}
	lines := causes(j, nil)
	require.Len(t, lines, 5)
	assert.Contains(t, lines[0], "ERROR the cause")
	assert.Regexp(t, `n=9999 .*\nand \d+ more$`, lines[4])
	assert.Len(t, events(j, nil), 500)
}

func explode() { panic("no such order") }

func TestRecoveredPanicNamesItsPlace(t *testing.T) {
	for name, recovered := range map[string]func(*slog.Logger, http.ResponseWriter, any){
		"a stack in an attr": func(l *slog.Logger, _ http.ResponseWriter, p any) {
			logApart(l, fmt.Sprint(p), "stack", debug.Stack())
		},
		"a stack in the message": func(l *slog.Logger, _ http.ResponseWriter, p any) {
			logApart(l, fmt.Sprintf("%v %s", p, debug.Stack()))
		},
		"no stack": func(l *slog.Logger, _ http.ResponseWriter, p any) { l.Error(fmt.Sprint(p)) },
		"no log": func(_ *slog.Logger, w http.ResponseWriter, p any) {
			http.Error(w, fmt.Sprint(p), http.StatusInternalServerError)
		},
	} {
		t.Run(name, func(t *testing.T) {
			j := journal.New()
			read(t, serve(t, j, func(w http.ResponseWriter, _ *http.Request) {
				defer func() { recovered(j.Logger(), w, recover()) }()
				explode()
			}))
			require.Len(t, causes(j, nil), 1)
			assert.Regexp(t, `^.* no such order( \(\S+\))?\n  at journal_test.explode \(journal_test.go:\d+\)\n`, causes(j, nil)[0])
		})
	}
}

// logApart logs from a goroutine that is not panicking.
func logApart(l *slog.Logger, message string, args ...any) {
	var done sync.WaitGroup
	done.Go(func() { l.Error(message, args...) })
	done.Wait()
}

func TestErrorShowsTheStartOfItsBody(t *testing.T) {
	var noise strings.Builder
	for range 2000 {
		noise.WriteString(rand.Text())
	}
	for _, c := range []struct{ name, encoding, body, want string }{
		{"plain", "", "it is\n  locked", `it is locked$`},
		{"gzip", "gzip", "it is locked", `it is locked$`},
		{"long gzip", "gzip", "locked " + noise.String(), `locked \w{200,240}…$`},
		{"brotli", "br", "\x1b", `\(a body packed with br\)$`},
		{"binary", "", "\x00\x01", `\(a body that is not text\)$`},
		{"a page", "", "<!DOCTYPE html><style>p{}</style><h1>Locked</h1>", `Locked$`},
		{"a cookie", "", "no session cookie-value", `no session \*\*\*$`},
	} {
		t.Run(c.name, func(t *testing.T) {
			j := journal.New()
			read(t, serve(t, j, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Set-Cookie", "id=cookie-value")
				w.Header().Set("Content-Encoding", c.encoding)
				w.WriteHeader(http.StatusEarlyHints)
				w.WriteHeader(http.StatusConflict)
				if c.encoding != "gzip" {
					_, _ = w.(io.ReaderFrom).ReadFrom(strings.NewReader(c.body))
					return
				}
				packed := gzip.NewWriter(w)
				defer packed.Close()
				_, _ = io.WriteString(packed, c.body)
			})+"/a?b=1")
			require.Len(t, causes(j, nil), 1)
			assert.Regexp(t, `^GET /a\?b=1 -> 409 `+c.want, causes(j, nil)[0])
		})
	}
}

func TestStreamsAndSocketsStillWork(t *testing.T) {
	j := journal.New()
	url := serve(t, j, func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, http.NewResponseController(w).SetWriteDeadline(time.Time{}))
		if r.URL.Path == "/events" {
			fmt.Fprint(w, "data: one\n\n")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
			return
		}
		assert.Implements(t, (*http.Hijacker)(nil), w)
		socket, err := websocket.Accept(w, r, nil)
		if assert.NoError(t, err) {
			assert.NoError(t, socket.Write(context.Background(), websocket.MessageText, []byte("two")))
			_ = socket.CloseNow()
		}
	})
	stream := get(t, url+"/events")
	defer stream.Body.Close()
	line, err := bufio.NewReader(stream.Body).ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, "data: one\n", line)

	socket, _, err := websocket.Dial(t.Context(), url+"/socket", nil) //nolint:bodyclose // the socket owns it
	require.NoError(t, err)
	_, message, err := socket.Read(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "two", string(message))
	_ = socket.CloseNow()

	got := events(j, nil)
	require.Len(t, got, 2)
	assert.Equal(t, "GET /events -> 200", got[0].Text)
	assert.Equal(t, "GET /socket -> 101", got[1].Text)
}

func TestStepsThatBeginTogetherKeepTheirOwnEvents(t *testing.T) {
	j := journal.New()
	loop := result.Step{Number: 1}
	around := j.Begin(nil, &loop, false)
	for pass := range 3 {
		inner := result.Step{Number: 1, Line: 2, StartMs: result.Millis(min(pass, 1))}
		span := j.Begin(around, &inner, false)
		j.Logger().Info(fmt.Sprint(pass))
		j.End(span)
		if pass > 0 { // the first is a try that the result does not keep
			loop.Steps = append(loop.Steps, inner)
		}
	}
	run := &result.Sequence{Steps: []result.Step{loop}}
	j.Fill(run, nil, journal.OfPass)
	for pass, step := range append(run.Steps, run.Steps[0].Steps...) {
		require.Len(t, step.Events, 1)
		assert.Equal(t, fmt.Sprint("INFO ", pass), step.Events[0].Text)
	}
}

func TestTheLatestOfManyCookiesIsMasked(t *testing.T) {
	j := journal.New()
	var value string
	for i := range 1000 {
		value = fmt.Sprintf("%04d-x9-cookie", i)
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		r.Header.Set("Cookie", "sid="+value)
		j.Serve(httptest.NewRecorder(), r).End("")
	}
	assert.Equal(t, "***", j.Secrets(nil).Mask(value))
}
