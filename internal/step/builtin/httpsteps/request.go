// Package httpsteps holds the built-in steps that send a request or answer one, and what
// every step that gets a response shares: how its status is checked, and how it is saved.
package httpsteps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// Request returns the request step.
func Request() step.Def {
	return step.Define("request", "", "Sends an HTTP request. Without expectStatus any status passes, but for a 5xx under rule set 2.", runRequest).
		With(step.Requests).
		WithIf(step.Check, step.Given("expectStatus")).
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
	Headers     map[string]string `json:"headers" doc:"Request headers."`
	Body        *string           `json:"body" doc:"A raw body; text/plain unless a header says otherwise."`
	JSON        jsonv.Value       `json:"json" doc:"Any value, sent as JSON."`
	Form        jsonv.Value       `json:"form" type:"object" doc:"Fields to send URL-encoded; a list repeats its field."`
	Expecting
	Cookies   jsonv.Value   `json:"cookies" type:"boolean,string" doc:"page: share the page's cookies, both ways. true: share a jar with other such requests."`
	Redirect  string        `json:"redirect" default:"follow" enum:"follow,manual" doc:"manual gives the 3xx itself."`
	TimeoutMs step.Millis   `json:"timeoutMs" default:"30000" min:"1" doc:"The limit, reading the body included."`
	SaveAs    step.Variable `json:"saveAs" role:"variable" check:"true" doc:"Stores {ok, status, statusText, headers, body, durationMs}."`
}

func (p requestParams) Validate() error {
	bodies := 0
	for _, given := range []bool{p.Body != nil, !p.JSON.IsZero(), !p.Form.IsZero()} {
		if given {
			bodies++
		}
	}
	switch {
	case bodies > 1:
		return errors.New(`give only one of "body", "json" and "form"`)
	case bodies > 0 && (p.Method == http.MethodGet || p.Method == http.MethodHead):
		return fmt.Errorf("a %s request cannot have a body", p.Method)
	case p.Cookies.Kind() == jsonv.String && p.Cookies.Str() != "page" && !step.HasToken(p.Cookies.Str()):
		return fmt.Errorf(`"cookies" must be true, false or "page", not %s`, p.Cookies)
	case p.Destination == "browser" && p.Redirect == "manual":
		return errors.New(`a page cannot read a redirect; leave "destination" out, and give "cookies": "page"`)
	case p.Destination == "browser" && p.Body != nil && !utf8.ValidString(*p.Body):
		return errors.New(`a page can send only a "body" that is UTF-8; leave "destination" out, and give "cookies": "page"`)
	}
	return p.ValidateStatuses()
}

func (p requestParams) payload() (body *string, contentType string) {
	switch {
	case !p.JSON.IsZero():
		return new(p.JSON.String()), "application/json"
	case !p.Form.IsZero():
		var pairs []string
		for _, field := range p.Form.Members() {
			for _, value := range step.ListOf(field.Value) {
				pairs = append(pairs, url.QueryEscape(field.Key)+"="+url.QueryEscape(value.Text()))
			}
		}
		return new(strings.Join(pairs, "&")), "application/x-www-form-urlencoded"
	}
	return p.Body, "text/plain;charset=UTF-8"
}

func (p requestParams) build(h step.Host) (network.FetchRequest, error) {
	body, contentType := p.payload()
	req := network.FetchRequest{URL: p.URL, Method: p.Method, Headers: map[string]string{}, Body: body}
	for name, value := range p.Headers {
		h.Secrets().AddHeader(name, value)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return req, fmt.Errorf("the header %q has a character that HTTP does not allow", name)
		}
		req.Headers[http.CanonicalHeaderKey(name)] = value
	}
	if _, set := req.Headers["Content-Type"]; body != nil && !set {
		req.Headers["Content-Type"] = contentType
	}
	return req, nil
}

func runRequest(ctx context.Context, h step.Host, p requestParams) (any, error) {
	if _, err := p.Statuses(); err != nil {
		return nil, err
	}
	req, err := p.build(h)
	if err != nil {
		return nil, err
	}
	limit := p.TimeoutMs.Duration()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out: no whole response within %v", limit))
	defer cancel()
	began := time.Now()
	resp, err := p.send(ctx, h, req)
	if err != nil {
		return nil, err
	}
	stored := Stored(h, resp, time.Since(began))
	if packing := stored.Get("headers").Get("content-encoding").Str(); p.Destination == "node" && resp.Body != "" && !canUnpack(packing) {
		stored = stored.Without("body") // a check of its bytes as text would mean nothing
		h.Warn(`the body is left out, since %s cannot be unpacked; send no "Accept-Encoding"`, packing)
	}
	if err := h.Save(string(p.SaveAs), stored, fmt.Sprintf("%s %s -> %d", p.Method, p.URL, resp.Status)); err != nil {
		return nil, err
	}
	return stored, p.CheckStatus(resp.Status, resp.StatusText, resp.Body)
}

func (p requestParams) send(ctx context.Context, h step.Host, req network.FetchRequest) (resp network.Response, err error) {
	var page *browser.Page
	if p.Destination == "node" {
		var client *http.Client
		if client, err = p.client(h); err == nil {
			resp, err = sendDirect(ctx, h, client, req)
		}
	} else if page, err = h.Page(ctx); err == nil {
		resp, err = network.Fetch(ctx, page, req)
	}
	if err == nil {
		h.Answered(step.Answer{Method: p.Method, URL: resp.URL, Status: resp.Status, Body: resp.Body, Page: page, Checked: p.Expects(), SavedAs: string(p.SaveAs)})
	}
	return resp, err
}

// client returns one that treats cookies and redirects as the step asks.
func (p requestParams) client(h step.Host) (*http.Client, error) {
	client := *h.HTTP()
	if p.Redirect == "manual" {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	switch {
	case p.Cookies.Bool():
		client.Jar = h.State().Jar
	case p.Cookies.Str() != "":
		jar, err := h.PageJar()
		if err != nil {
			return nil, err
		}
		client.Transport = storage.Sharing(jar, client.Transport)
	}
	return &client, nil
}

// Stored is a response as saveAs keeps it.
func Stored(h step.Host, resp network.Response, took time.Duration) jsonv.Value {
	var headers []jsonv.Member
	payload := step.Payload{Header: http.Header{}, Data: cmp.Or(resp.Undecoded, resp.Body)}
	h.Deliver(payload)
	for _, header := range resp.Headers {
		payload.Header.Add(header[0], header[1])
		name, value := strings.ToLower(header[0]), header[1]
		h.Secrets().AddHeader(name, value)
		if i := slices.IndexFunc(headers, func(m jsonv.Member) bool { return m.Key == name }); i >= 0 {
			headers[i].Value = jsonv.NewString(headers[i].Value.Str() + ", " + value)
		} else {
			headers = append(headers, jsonv.Member{Key: name, Value: jsonv.NewString(value)})
		}
	}
	slices.SortFunc(headers, func(a, b jsonv.Member) int { return strings.Compare(a.Key, b.Key) })
	return jsonv.NewObject(
		jsonv.Member{Key: "ok", Value: jsonv.NewBool(resp.Status/100 == 2)},
		jsonv.Member{Key: "status", Value: jsonv.NewInt(resp.Status)},
		jsonv.Member{Key: "statusText", Value: jsonv.NewString(resp.StatusText)},
		jsonv.Member{Key: "headers", Value: jsonv.NewObject(headers...)},
		jsonv.Member{Key: "body", Value: jsonv.NewString(resp.Body)},
		jsonv.Member{Key: "durationMs", Value: jsonv.NewInt(result.MillisOf(took))},
	)
}
