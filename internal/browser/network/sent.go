package network

import (
	"net/http"
	"sync"
)

const keptSent = 1000

// A SentLog keeps the latest requests that seqtest has sent itself. The zero value is ready.
type SentLog struct {
	mu       sync.Mutex
	requests []Request
}

// Note adds a request that got resp, or else err.
func (l *SentLog) Note(req *http.Request, resp *http.Response, err error) {
	sent := Request{Method: req.Method, URL: req.URL.Redacted(), ResourceType: "request step", Done: true}
	if err != nil {
		sent.Error = err.Error()
	} else {
		sent.Status = resp.StatusCode
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests = append(l.requests[max(0, len(l.requests)-keptSent):], sent)
}

// Requests returns them, oldest first.
func (l *SentLog) Requests() []Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.requests
}
