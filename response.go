package seqtest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin/httpsteps"
)

// A Response is the whole answer to a request.
//
// A status outside 2xx fails the test unless the test looks at it, with [Response.Status] or
// [Response.StatusCode]. It fails when the body is read, or else when the body, or the
// function that [Session.Retry] calls, ends.
type Response struct {
	session   *Session
	variable  string
	request   string // such as: GET /api/orders
	saved     jsonv.Value
	payload   step.Payload
	unchecked *gobody.Debt
}

func (s *Session) response(variable, request string, payload step.Payload) *Response {
	r := &Response{session: s, variable: variable, request: request, saved: s.saved(variable), payload: payload}
	if !r.saved.Get("ok").Bool() {
		r.unchecked = s.code.Owe(fault.New("%s was answered with status %d, which the test does not check", request, r.status()).OfKind(fault.Assertion).
			With("to", r.Header().Get("Location")).With("body", strings.TrimSpace(r.saved.Get("body").Str())).
			With("hint", fmt.Sprintf("if that is meant, go on with .Status(%d)", r.status())))
	}
	return r
}

func (r *Response) status() int { return int(r.saved.Get("status").Num()) }

// Status fails the test unless the status is want, or one of others. It returns r.
func (r *Response) Status(want int, others ...int) *Response {
	wanted := jsonv.NewInt(want)
	if len(others) > 0 {
		wanted, _ = jsonv.Of(append([]int{want}, others...)) // numbers always convert
	}
	r.unchecked.Pay()
	r.check(fmt.Sprintf("has status %s", wanted), httpsteps.CheckStatus(r.saved, r.payload, wanted))
	r.session.code.StatusRead(r.variable) // only now is a 5xx known to be expected
	return r
}

// check makes a step of a check's outcome.
func (r *Response) check(claim string, outcome error) {
	check := step.Define("assert", "", "", func(context.Context, step.Host, jsonv.Value) (any, error) {
		return nil, outcome
	}).With(step.Check | step.Observes | step.Confined).Called("assert " + r.request + " " + claim)
	r.session.code.Do(step.Made{Own: &check})
}

// Includes fails the test unless the body is a JSON object with all that subset has, at any depth.
// subset is converted as encoding/json does, so a struct's zero fields count unless they are omitted. It returns r.
func (r *Response) Includes(subset any) *Response {
	r.Text()
	wanted, err := jsonv.Of(subset)
	if err != nil {
		r.session.code.Fatal(fmt.Errorf("the subset cannot be converted to JSON: %w", err))
	}
	if wanted.Kind() != jsonv.Object {
		r.session.code.Fatal(fault.New("the subset must be a JSON object, not %s", wanted.Describe()).With("hint", "use a map, a struct or json.RawMessage"))
	}
	r.check("has the expected body", httpsteps.CheckBody(r.saved, r.payload, wanted))
	return r
}

// URL returns the address that answered, which is the last one if redirects were followed.
func (r *Response) URL() string { return r.saved.Get("url").Str() }

// Redirected reports whether the answer came through a redirect, as it can with [Request.Follow].
func (r *Response) Redirected() bool { return r.saved.Get("redirected").Bool() }

// An Event is a server-sent one.
type Event struct {
	Name string `json:"event"` // "message" unless the server names it
	Data string `json:"data"`
	ID   string `json:"id"` // the latest that the server has given
}

// Events returns those that [Request.Events] asked for.
func (r *Response) Events() (events []Event) {
	r.Text()
	if r.saved.Get("events").IsZero() {
		r.session.code.Fatal(fault.New("%s has read no events", r.request).With("hint", "say how many in Request.Events"))
	}
	Value{r.session, r.saved.Get("events")}.Decode(&events)
	return events
}

// StatusCode returns the status, which is then the test's to judge.
func (r *Response) StatusCode() int {
	r.unchecked.Pay()
	r.session.code.StatusRead(r.variable)
	return r.status()
}

// Header returns the response's header.
func (r *Response) Header() http.Header { return r.payload.Header }

// Bytes returns the body as it was sent, but unpacked if it was compressed. Of a page's response, one that the browser takes for text is in UTF-8.
func (r *Response) Bytes() []byte {
	r.Text()
	return []byte(r.payload.Data)
}

// Text returns the body, decoded from its charset.
func (r *Response) Text() string {
	if err := r.unchecked.Unpaid(); err != nil {
		r.session.code.Fatal(err)
	}
	body := r.saved.Get("body")
	if body.IsZero() {
		r.session.code.Fatal(fmt.Errorf("the body of %s cannot be unpacked from %s", r.request, r.Header().Get("Content-Encoding")))
	}
	return body.Str()
}

// JSON stores the body in what into points to, as json.Unmarshal does. The test fails if it does not fit.
func (r *Response) JSON(into any) {
	body := r.Text()
	if err := json.Unmarshal([]byte(body), into); err != nil {
		r.session.code.Fatal(fault.New("the body of %s does not fit %T: %w", r.request, into, err).OfKind(fault.Assertion).With("body", body))
	}
}
