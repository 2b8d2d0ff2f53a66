package network

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

type headerEntry struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// fulfil answers the request. A page on another origin may read the answer, unless its headers say who may.
func (r *pausedRequest) fulfil(answer Response) proto.Request {
	headers := []headerEntry{}
	var names []string
	for _, header := range answer.Headers {
		headers, names = append(headers, headerEntry{header[0], header[1]}), append(names, strings.ToLower(header[0]))
	}
	if origin := r.header("Origin"); origin != "" && !slices.Contains(names, "access-control-allow-origin") {
		for _, header := range []headerEntry{
			{"access-control-allow-origin", origin},
			{"access-control-allow-credentials", "true"},
			{"access-control-expose-headers", strings.Join(names, ", ")},
		} {
			if header.Value != "" && !slices.Contains(names, header.Name) {
				headers = append(headers, header)
			}
		}
	}
	// The browser refuses a status whose phrase it neither knows nor is given.
	phrase := cmp.Or(answer.StatusText, http.StatusText(answer.Status), "Unknown")
	return cdp.Command("Fetch.fulfillRequest", struct {
		RequestID string        `json:"requestId"`
		Status    int           `json:"responseCode"`
		Phrase    string        `json:"responsePhrase"`
		Headers   []headerEntry `json:"responseHeaders"`
		Body      string        `json:"body"`
	}{r.RequestID, answer.Status, phrase, headers, base64.StdEncoding.EncodeToString([]byte(answer.Body))})
}

// allowPreflight is the answer to a preflight that allows what it asks for, this once.
func (r *pausedRequest) allowPreflight() Response {
	return Response{Status: http.StatusNoContent, Headers: [][2]string{
		{"Access-Control-Allow-Methods", r.header("Access-Control-Request-Method")},
		{"Access-Control-Allow-Headers", r.header("Access-Control-Request-Headers")},
		{"Access-Control-Max-Age", "0"},
	}}
}

// keepBody keeps the body of an answer, which may be nil. The browser has none for a request that it did not send.
func (in *interception) keepBody(networkID string, answer *Response) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if answer == nil {
		delete(in.supplied, networkID) // the hops of a redirect share an id
		return
	}
	in.supplied[networkID] = answer.Body
}

func (in *interception) suppliedBody(networkID string) (body string, supplied bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	body, supplied = in.supplied[networkID]
	return body, supplied
}

// reply answers or aborts a held request after a delay, which may be zero.
func (in *interception) reply(s *cdp.Session, r *pausedRequest, delay time.Duration, reply proto.Request) {
	if delay == 0 {
		s.Tell(reply)
		return
	}
	in.usage.Held(r.ResourceType)
	send := sync.OnceFunc(func() { s.Start(reply) })
	timer := time.AfterFunc(delay, send)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.postponed = append(in.postponed, func() {
		timer.Stop()
		send()
	})
}

// replyNow cuts the delays short.
func (in *interception) replyNow() {
	in.mu.Lock()
	postponed := in.postponed
	in.postponed = nil
	in.mu.Unlock()
	for _, send := range postponed {
		send()
	}
}
