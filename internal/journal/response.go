package journal

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// maxHeaders bounds the credentials that are remembered, for an app that sets a new cookie with each answer.
const maxHeaders = 50_000

type header struct{ name, value string }

// A Response records a handler's answer as it is written. It can do all that the
// ResponseWriter of an HTTP/1 server can, since apps ask by type assertion.
type Response struct {
	http.ResponseWriter

	journal *Journal
	from    *http.Request
	began   time.Time
	request *request
}

// Serve records a request that a server has got. Its handler must be given the Response, which must then be ended.
func (j *Journal) Serve(w http.ResponseWriter, r *http.Request) *Response {
	j = j.active()
	seen := &request{seenBy: byServer, method: r.Method, url: cleanURL("http://" + r.Host + r.URL.RequestURI())}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.add(&entry{request: seen})
	j.noteCredentials(r.Header, "Cookie", "Authorization")
	return &Response{ResponseWriter: w, journal: j, from: r, began: time.Now(), request: seen}
}

// noteCredentials needs the lock.
func (j *Journal) noteCredentials(from http.Header, names ...string) {
	for _, name := range names {
		for _, value := range from[name] {
			if len(j.headers) < maxHeaders && !j.closed {
				j.headers[header{name, value}] = true
			}
		}
	}
}

// End says that the handler has returned or, given a failure, that it has panicked.
func (w *Response) End(failure string) {
	givenUp := w.from.Context().Err() != nil
	if failure == "" && !givenUp {
		w.noteStatus(http.StatusOK)
	}
	w.journal.mu.Lock()
	defer w.journal.mu.Unlock()
	r := w.request
	r.took = time.Since(w.began)
	switch {
	case failure != "":
		r.failure = failure
		r.unwanted = givenUp
	case r.status == 0 && r.failure == "":
		r.failure = unanswered
	}
}

// noteStatus keeps the first status, and reports whether that is an error's.
func (w *Response) noteStatus(status int) (isError bool) {
	var stack []frame
	if status >= http.StatusInternalServerError {
		stack = panicUnderWay()
	}
	w.journal.mu.Lock()
	defer w.journal.mu.Unlock()
	r := w.request
	if r.status == 0 {
		r.status = status
		r.stack = stack
		r.unwanted = w.from.Context().Err() != nil
		r.encoding = strings.ToLower(w.Header().Get("Content-Encoding"))
		w.journal.noteCredentials(w.Header(), "Set-Cookie")
	}
	return r.status >= http.StatusBadRequest
}

// WriteHeader implements [http.ResponseWriter].
func (w *Response) WriteHeader(status int) {
	if status >= http.StatusOK || status == http.StatusSwitchingProtocols {
		w.noteStatus(status)
	}
	w.ResponseWriter.WriteHeader(status)
}

// Write records before it sends, so that the journal has an answer by the time that its client does.
func (w *Response) Write(data []byte) (int, error) {
	if w.noteStatus(http.StatusOK) {
		w.journal.mu.Lock()
		w.request.keepBody(data)
		w.journal.mu.Unlock()
	}
	return w.ResponseWriter.Write(data)
}

// WriteString implements [io.StringWriter].
func (w *Response) WriteString(text string) (int, error) { return w.Write([]byte(text)) }

// ReadFrom implements [io.ReaderFrom]. It goes through Write, since only the first byte settles the status.
func (w *Response) ReadFrom(from io.Reader) (int64, error) {
	return io.Copy(struct{ io.Writer }{w}, from)
}

// Flush implements [http.Flusher].
func (w *Response) Flush() { _ = w.FlushError() }

// FlushError is what [http.ResponseController] flushes with.
func (w *Response) FlushError() error {
	w.noteStatus(http.StatusOK)
	return http.NewResponseController(w.ResponseWriter).Flush()
}

// Hijack implements [http.Hijacker]. What is then written cannot be seen, and is taken to be a switch of protocols.
func (w *Response) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.noteStatus(http.StatusSwitchingProtocols)
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

// CloseNotify is deprecated in package http, but routers still assert it.
func (w *Response) CloseNotify() <-chan bool {
	return w.ResponseWriter.(interface{ CloseNotify() <-chan bool }).CloseNotify()
}

// Unwrap gives [http.ResponseController] the rest.
func (w *Response) Unwrap() http.ResponseWriter { return w.ResponseWriter }
