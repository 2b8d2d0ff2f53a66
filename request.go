package seqtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin/httpsteps"
)

// Get sends a GET request. See [Session.Do].
func (s *Session) Get(url string) *Response { return s.sendJSON(http.MethodGet, url, nil) }

// Post sends a POST request with body as JSON, or with no body if that is nil. A string, bytes, a
// reader or a form is refused; for JSON that is encoded already, use json.RawMessage. See [Session.Do].
func (s *Session) Post(url string, body any) *Response { return s.sendJSON(http.MethodPost, url, body) }

// Put is [Session.Post] with the method PUT.
func (s *Session) Put(url string, body any) *Response { return s.sendJSON(http.MethodPut, url, body) }

// Patch is [Session.Post] with the method PATCH.
func (s *Session) Patch(url string, body any) *Response {
	return s.sendJSON(http.MethodPatch, url, body)
}

// Delete sends a DELETE request. See [Session.Do].
func (s *Session) Delete(url string) *Response { return s.sendJSON(http.MethodDelete, url, nil) }

// PostForm sends a POST request with a URL-encoded form. See [Session.Do].
func (s *Session) PostForm(url string, form url.Values) *Response {
	return s.send(http.MethodPost, url, Args{"body": form.Encode(), "headers": Args{"Content-Type": "application/x-www-form-urlencoded"}})
}

// Do sends a request with req's method, URL, header, body and deadline. The URL may be relative to the app.
//
// The request shares the tab's cookies both ways, and needs no browser. A redirect is
// not followed, so that a sign-in page cannot pass for the page that was asked for.
func (s *Session) Do(req *http.Request) *Response {
	header := joined(req.Header)
	madeUp := req.RequestURI != "" && req.Host == "example.com" // by httptest.NewRequest
	if req.Host != "" && req.Host != req.URL.Host && !madeUp {
		header["Host"] = req.Host
	}
	params := Args{"headers": header}
	if err := context.Cause(req.Context()); err != nil {
		s.code.Fatal(fmt.Errorf("the request's context has ended: %w", err))
	}
	if deadline, ok := req.Context().Deadline(); ok {
		params["timeoutMs"] = max(1, time.Until(deadline).Milliseconds())
	}
	if req.Body != nil {
		body, err := io.ReadAll(req.Body)
		if err := errors.Join(err, req.Body.Close()); err != nil {
			s.code.Fatal(fmt.Errorf("cannot read the request's body: %w", err))
		}
		set(params, "body", string(body))
	}
	return s.send(cmp.Or(req.Method, http.MethodGet), req.URL.String(), params)
}

func joined(header http.Header) map[string]string {
	all := map[string]string{}
	for name, values := range header {
		separator := ", "
		if strings.EqualFold(name, "Cookie") {
			separator = "; "
		}
		all[name] = strings.Join(values, separator)
	}
	return all
}

func (s *Session) sendJSON(method, address string, body any) *Response {
	params := Args{}
	switch body.(type) {
	case nil:
	case string, []byte, io.Reader, url.Values:
		s.code.Fatal(fault.New("a body of type %T would be encoded as JSON, and not sent as it is", body).
			With("hint", "use json.RawMessage, PostForm or Do"))
	default:
		params["json"] = body
	}
	return s.send(method, address, params)
}

func (s *Session) send(method, url string, params Args) *Response {
	name := s.newName("response")
	maps.Copy(params, Args{"method": method, "url": s.filled("URL", url), "cookies": "page", "redirect": "manual", "saveAs": name})
	return s.response(name, method+" "+url, s.code.Do(s.made("request", params)).Payload)
}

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
	check := step.Define("assert", "", "", func(context.Context, step.Host, jsonv.Value) (any, error) {
		return nil, httpsteps.CheckStatus(r.saved, wanted)
	}).With(step.Check | step.Observes).Called(fmt.Sprintf("assert %s has status %s", r.request, wanted))
	r.session.code.Do(step.Made{Own: &check})
	r.session.code.StatusRead(r.variable) // only now is a 5xx known to be expected
	return r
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
