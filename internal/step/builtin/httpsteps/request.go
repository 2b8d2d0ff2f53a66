// Package httpsteps holds the built-in steps that send a request or answer one, and what
// every step that gets a response shares: how its status is checked, and how it is saved.
package httpsteps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// Request returns the request step.
func Request() step.Def {
	return step.Define("request", "", "Sends an HTTP request. Without expectStatus any status passes, but for a 5xx under rule set 2.", runRequest).
		With(step.Requests).
		Reading(multipartFiles).
		WithIf(step.Check, step.Given("expectStatus", "expectBody", "events")).
		WithIf(step.Writes, cannotBeRepeated).
		NeedingBy(func(params jsonv.Value) step.Needs {
			return step.Needs{Page: params.IsZero() || params.Get("destination").Str() == "browser"}
		}).
		Summarized(func(params jsonv.Value) string {
			return cmp.Or(params.Get("method").Str(), http.MethodGet) + " " + params.Get("url").Str()
		})
}

// cannotBeRepeated counts OPTIONS too, since here it is never the browser's own preflight.
func cannotBeRepeated(params jsonv.Value) bool {
	method := cmp.Or(params.Get("method").Str(), http.MethodGet)
	return method != http.MethodGet && method != http.MethodHead
}

type requestParams struct {
	URL         string            `json:"url" role:"url" required:"true" doc:"Absolute, or relative to the base URL or else startUrl; from the browser, to the page."`
	Destination string            `json:"destination" default:"node" enum:"node,browser" doc:"node: sent by seqtest, with no browser. browser: fetch in the page, with its cookies and CORS."`
	Method      string            `json:"method" default:"GET" enum:"GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS" doc:"The HTTP method."`
	Query       jsonv.Value       `json:"query" type:"object" doc:"Fields to add to the URL's query; a list repeats its field."`
	Headers     map[string]string `json:"headers" doc:"Request headers."`
	Body        *string           `json:"body" doc:"A raw body; text/plain unless a header says otherwise."`
	JSON        jsonv.Value       `json:"json" large:"true" doc:"Any value, sent as JSON."`
	Form        jsonv.Value       `json:"form" type:"object" doc:"Fields to send URL-encoded; a list repeats its field."`
	Multipart   jsonv.Value       `json:"multipart" type:"object" doc:"Fields to send as multipart/form-data: text, a list, or {file or text, filename, contentType} with a file named relative to the sequence."`
	Expecting
	ExpectBody jsonv.Value   `json:"expectBody" large:"true" type:"object" check:"true" doc:"What the JSON body must include, as with that operator."`
	Events     int           `json:"events" min:"1" check:"true" doc:"Read this many server-sent events, and end the request. Fewer fail."`
	Cookies    jsonv.Value   `json:"cookies" type:"boolean,string" doc:"page: share the page's cookies, both ways. true: share a jar with other such requests."`
	Redirect   string        `json:"redirect" enum:"follow,manual" doc:"manual gives the 3xx itself, as does an expectStatus of only 3xx. Under rule set 2 an expected 2xx may come through a redirect only with follow."`
	TimeoutMs  step.Millis   `json:"timeoutMs" default:"30000" min:"1" doc:"The limit, reading the body included."`
	SaveAs     step.Variable `json:"saveAs" role:"variable" check:"true" doc:"Stores {ok, status, statusText, headers, body, durationMs, url, redirected}, and any events, each {event, data, id}."`
}

func (p requestParams) Validate() error {
	bodies := 0
	for _, given := range []bool{p.Body != nil, !p.JSON.IsZero(), !p.Form.IsZero(), !p.Multipart.IsZero()} {
		if given {
			bodies++
		}
	}
	switch {
	case bodies > 1:
		return errors.New(`give only one of "body", "json", "form" and "multipart"`)
	case bodies > 0 && (p.Method == http.MethodGet || p.Method == http.MethodHead):
		return fmt.Errorf("a %s request cannot have a body", p.Method)
	case p.Cookies.Kind() == jsonv.String && p.Cookies.Str() != "page" && !step.HasToken(p.Cookies.Str()):
		return fmt.Errorf(`"cookies" must be true, false or "page", not %s`, p.Cookies)
	case p.Destination == "browser" && p.Redirect == "manual":
		return fmt.Errorf("%w; %s", network.ErrHiddenRedirect, sendItDirectly)
	case p.Destination == "browser" && p.Events > 0:
		return errors.New(`"events" are not read from the browser; ` + sendItDirectly)
	case p.Events > 0 && !p.ExpectBody.IsZero():
		return errors.New(`"expectBody" cannot check a stream; save it, and assert on its "events"`)
	}
	_, err := partsOf(p.Multipart)
	return cmp.Or(err, checkQuery(p.Query), p.ValidateStatuses())
}

const sendItDirectly = `leave "destination" out, and give "cookies": "page"`

func (p requestParams) build(h step.Host) (req network.FetchRequest, err error) {
	req = network.FetchRequest{URL: withQuery(p.URL, p.Query), Method: p.Method, Headers: map[string]string{}}
	for name, value := range p.Headers {
		h.Secrets().AddHeader(name, value)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return req, fmt.Errorf("the header %q has a character that HTTP does not allow", name)
		}
		req.Headers[http.CanonicalHeaderKey(name)] = value
	}
	given, isGiven := req.Headers["Content-Type"]
	body, contentType, err := p.payload(h, given)
	req.Body = body
	if body != nil && (!isGiven || !p.Multipart.IsZero()) {
		req.Headers["Content-Type"] = contentType
	}
	return req, err
}

func runRequest(ctx context.Context, h step.Host, p requestParams) (any, error) {
	wanted, err := p.Statuses()
	if err != nil {
		return nil, err
	}
	req, err := p.build(h)
	if err != nil {
		return nil, err
	}
	req.Manual = p.wantsRedirect(h, wanted)
	limit := p.TimeoutMs.Duration()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out: no whole response within %v", limit))
	defer cancel()
	send := p.sendDirect
	if p.Destination == "browser" {
		send = sendFromPage
	}
	began := time.Now()
	a, err := send(ctx, h, req)
	if err != nil {
		return nil, err
	}
	h.Answered(step.Answer{Method: p.Method, URL: a.URL, Status: a.Status, Body: a.Body, Page: a.page, Checked: p.Expects(), SavedAs: string(p.SaveAs)})
	stored := a.stored(h, time.Since(began))
	if err := h.Save(string(p.SaveAs), stored, fmt.Sprintf("%s %s -> %d", p.Method, p.URL, a.Status)); err != nil {
		return nil, err
	}
	return stored, p.check(h, a, stored.Get("body"), wanted)
}

func (p requestParams) check(h step.Host, a answer, body jsonv.Value, wanted []int) error {
	if err := p.CheckStatus(a.Response); err != nil {
		return err
	}
	return cmp.Or(p.checkDetour(h, a, wanted), a.checkBody(body, p.ExpectBody), p.checkEvents(a))
}

func sendFromPage(ctx context.Context, h step.Host, req network.FetchRequest) (answer, error) {
	page, err := h.Page(ctx)
	if err != nil {
		return answer{}, err
	}
	resp, err := network.Fetch(ctx, page, req)
	if errors.Is(err, network.ErrHiddenRedirect) {
		err = fmt.Errorf("%w; %s", err, sendItDirectly)
	}
	return answer{Response: resp, page: page}, err
}
