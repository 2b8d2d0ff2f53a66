package network

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// An observation is a request whose response someone wants to see.
type observation struct {
	requestID, networkID string
	tell                 func(Response)
	raw                  chan rawHeaders // one for each hop of the request
}

// rawHeaders are the only place where the browser shows Set-Cookie.
type rawHeaders struct {
	RequestID  string
	StatusCode int
	Headers    map[string]string // repeats are joined by newlines
}

// rawHeadersLimit bounds the wait for them, since they travel apart from their response.
const rawHeadersLimit = time.Second

func (in *interception) expect(r *pausedRequest, tell func(Response)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.observed = append(in.observed, &observation{r.RequestID, r.NetworkID, tell, make(chan rawHeaders, 4)})
}

func (in *interception) noteRawHeaders(e *cdp.Event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.observed) == 0 {
		return
	}
	var raw rawHeaders
	e.Decode(&raw)
	for _, o := range in.observed {
		if o.networkID == raw.RequestID && len(o.raw) < cap(o.raw) {
			o.raw <- raw
		}
	}
}

// observe passes on a held response, if it is expected and can be read whole.
func (in *interception) observe(s *cdp.Session, r *pausedRequest) {
	fits := func(o *observation) bool { return o.requestID == r.RequestID }
	in.mu.Lock()
	expecting := slices.Clone(in.observed)
	in.mu.Unlock()
	if i := slices.IndexFunc(expecting, fits); i >= 0 && r.ResponseErrorReason == "" {
		if answer, whole := r.read(s); whole {
			answer.Headers = append(answer.Headers, expecting[i].cookies(answer.Status)...)
			expecting[i].tell(answer)
		}
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.observed = slices.DeleteFunc(in.observed, fits)
}

func (o *observation) cookies(status int) [][2]string {
	limit := time.After(rawHeadersLimit)
	var raw rawHeaders
	for raw.StatusCode != status {
		select {
		case raw = <-o.raw:
		case <-limit:
			return nil
		}
	}
	return raw.cookies()
}

// cookies returns the Set-Cookie headers.
func (raw rawHeaders) cookies() (headers [][2]string) {
	for name, lines := range raw.Headers {
		if strings.EqualFold(name, "Set-Cookie") {
			for line := range strings.SplitSeq(lines, "\n") {
				headers = append(headers, [2]string{name, line})
			}
		}
	}
	return headers
}

// read returns the held response, decoded and without its cookies. A stream of events is never whole.
func (r *pausedRequest) read(s *cdp.Session) (answer Response, whole bool) {
	answer = Response{Status: r.ResponseStatusCode, StatusText: r.ResponseStatusText}
	redirects := false
	for _, header := range r.ResponseHeaders {
		switch name := strings.ToLower(header.Name); {
		case name == "content-type" && strings.Contains(header.Value, "event-stream"):
			return answer, false
		case !slices.Contains([]string{"content-encoding", "content-length", "transfer-encoding", "set-cookie"}, name):
			answer.Headers = append(answer.Headers, [2]string{header.Name, header.Value})
			redirects = redirects || name == "location" && answer.Status/100 == 3
		}
	}
	if redirects {
		return answer, true
	}
	var read struct {
		Body          string
		Base64Encoded bool
	}
	err := s.Call(s.Context(), proto.FetchGetResponseBody{RequestID: proto.FetchRequestID(r.RequestID)}, &read)
	if answer.Body = read.Body; read.Base64Encoded {
		var decoded []byte
		decoded, err = base64.StdEncoding.DecodeString(read.Body)
		answer.Body = string(decoded)
	}
	return answer, err == nil
}
