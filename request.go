package seqtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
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

// A Request is one for [Session.Send]. It has at most one of JSON, Form and Multipart.
type Request struct {
	Method    string     // by default GET, or POST if there is a body
	URL       string     // absolute, or relative to the app
	Query     url.Values // added to the URL's own
	Header    http.Header
	JSON      any        // the body, as for [Session.Post]
	Form      url.Values // the body, URL-encoded
	Multipart []Part     // the body, as multipart/form-data

	Follow  bool          // follow redirects, and give the last answer
	Events  int           // read this many server-sent events, and end the request; fewer fail the test
	Timeout time.Duration // for the whole answer; by default 30 seconds
}

// A Part is a field of a multipart body. It has a File or a Text. Those of one name are sent together.
type Part struct {
	Name        string
	Text        string // the content, which may be any bytes
	File        string // the content, from a file
	Filename    string // by default that of File; with Text, it makes the part a file
	ContentType string // of a file, by default that of its name or its content
}

// Send sends a request that the shorter methods cannot. It shares the tab's cookies, as [Session.Do] does.
func (s *Session) Send(req Request) *Response {
	params := s.jsonBody(req.JSON)
	if req.Form != nil {
		params["form"] = fieldsOf(req.Form)
	}
	if req.Multipart != nil {
		params["multipart"] = multipartOf(req.Multipart)
	}
	method := http.MethodGet
	if len(params) > 0 {
		method = http.MethodPost
	}
	if len(req.Query) > 0 {
		params["query"] = fieldsOf(req.Query)
	}
	if len(req.Header) > 0 {
		params["headers"] = joined(req.Header)
	}
	if req.Follow {
		params["redirect"] = "follow"
	}
	set(params, "events", req.Events)
	set(params, "timeoutMs", s.millis(req.Timeout))
	return s.send(cmp.Or(req.Method, method), req.URL, params)
}

func fieldsOf(values url.Values) jsonv.Value {
	fields := jsonv.NewObject()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fields = fields.With(name, texts(values[name]))
	}
	return fields
}

func multipartOf(parts []Part) jsonv.Value {
	fields := jsonv.NewObject()
	for _, p := range parts {
		part := jsonv.NewObject(
			jsonv.Member{Key: "file", Value: jsonv.NewString(p.File)},
			jsonv.Member{Key: "filename", Value: jsonv.NewString(p.Filename)},
			jsonv.Member{Key: "contentType", Value: jsonv.NewString(p.ContentType)},
		)
		if p.Text != "" || p.File == "" {
			part = part.With("text", jsonv.NewString(p.Text))
		}
		fields = fields.With(p.Name, jsonv.NewArray(append(fields.Get(p.Name).Items(), part)...))
	}
	return fields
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
	return s.send(method, address, s.jsonBody(body))
}

// jsonBody returns the parameters that send body as JSON, or none if it is nil.
func (s *Session) jsonBody(body any) Args {
	params := Args{}
	switch body.(type) {
	case nil:
	case string, []byte, io.Reader, url.Values:
		s.code.Fatal(fault.New("a body of type %T would be encoded as JSON, and not sent as it is", body).
			With("hint", "use json.RawMessage, PostForm or Do"))
	default:
		params["json"] = body
	}
	return params
}

func (s *Session) send(method, url string, params Args) *Response {
	name := s.newName("response")
	all := Args{"method": method, "url": s.filled("URL", url), "cookies": "page", "redirect": "manual", "saveAs": name}
	maps.Copy(all, params)
	return s.response(name, method+" "+url, s.code.Do(s.made("request", all)).Payload)
}
