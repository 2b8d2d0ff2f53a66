package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/contract"
)

// A check is the judging of one exchange.
type check struct {
	req      *contract.Request
	resp     *contract.Response
	answer   string // its operation and status, with which the names of findings start
	findings []contract.Finding
	named    map[string]bool
}

func (d *document) Check(req *contract.Request, resp *contract.Response) contract.Report {
	m := d.match(req)
	if m.operation == nil {
		return m.undocumented(req, resp)
	}
	o := m.operation
	documented := o.responseFor(resp.Status)
	if m.server.base == "" && req.Load && isPageOrAsset(documented, resp) {
		return contract.Report{}
	}
	c := &check{req: req, resp: resp, answer: fmt.Sprint(o.name(), " ", resp.Status), named: map[string]bool{}}
	var covers string
	if documented == nil {
		c.add(contract.Finding{
			Name: c.answer + " is undocumented", Message: fmt.Sprintf("%s has no status %d in the document", o.name(), resp.Status),
			Want: cmp.Or(strings.Join(o.statuses(), ", "), "no answer at all"), At: o.at.position(),
		})
	} else {
		covers = o.name() + " " + documented.status
		c.response(documented)
	}
	if accepted(resp.Status) {
		c.request(o, m.values)
	}
	return contract.Report{Covers: covers, Findings: c.findings}
}

// add leaves out a finding that differs from an earlier one only in the items of lists.
func (c *check) add(f contract.Finding) {
	if !c.named[f.Name] {
		c.named[f.Name] = true
		c.findings = append(c.findings, f)
	}
}

// accepted reports whether the app has acted on a request. After a form, that is what a 302 or a 303 says.
func accepted(status int) bool {
	return status/100 == 2 || status == http.StatusFound || status == http.StatusSeeOther
}

func (o *operation) responseFor(status int) *response {
	for _, key := range []string{strconv.Itoa(status), fmt.Sprint(status/100, "XX"), "default"} {
		if i := slices.IndexFunc(o.responses, func(r *response) bool { return r.status == key }); i >= 0 {
			return o.responses[i]
		}
	}
	return nil
}

// isPageOrAsset tells a load that only shares its path with an operation, as under the root it may, by its answer.
func isPageOrAsset(documented *response, resp *contract.Response) bool {
	got := mediaType(resp.Header.Get("Content-Type"))
	switch {
	case isJSON(got):
		return false
	case documented == nil:
		return true
	case resp.Status/100 == 3:
		return documented.status == "default"
	}
	m := documented.mediumFor(got)
	return m == nil || m.schema != nil && !m.schema.takesAnyText()
}

// undocumented warns of a request for no operation, if it is for the API. Under the root that takes a sign.
func (m match) undocumented(req *contract.Request, resp *contract.Response) contract.Report {
	got := mediaType(resp.Header.Get("Content-Type"))
	switch {
	case m.server == nil:
		return contract.Report{}
	case m.server.base != "":
		if req.Load && !isJSON(got) {
			return contract.Report{}
		}
	case req.Method != http.MethodGet && req.Method != http.MethodHead:
		if !m.knownPath && (got == "text/html" || resp.Status/100 == 3) { // a page's form
			return contract.Report{}
		}
	case !isJSON(got) || path.Ext(req.URL.Path) != "":
		return contract.Report{}
	}
	return contract.Report{Findings: []contract.Finding{{
		Kind: contract.Undocumented, Name: req.Method + " " + req.URL.EscapedPath() + " is undocumented",
		Message: "the OpenAPI document has no such operation",
	}}}
}

func (c *check) response(documented *response) {
	for _, header := range documented.headers {
		if !c.req.FromPage || !strings.EqualFold(header.name, "Set-Cookie") { // which the browser does not show
			c.parameter(header, "header", map[string][]string{header.name: c.resp.Header.Values(header.name)})
		}
	}
	status := c.resp.Status
	if c.req.Method != http.MethodHead && status != http.StatusNoContent && status != http.StatusNotModified {
		c.body(&documented.payload, "", c.resp.Header, c.resp.Read)
	}
}

func (c *check) request(o *operation, inPath map[string]string) {
	read := func() ([]byte, error) {
		if c.req.BodyLost {
			return nil, &contract.Unreadable{Why: "its bytes are not to be had"}
		}
		return c.req.Body, nil
	}
	for _, p := range o.parameters {
		switch fields := map[string][]string{}; p.in {
		case "query":
			c.parameter(p, "request.query", c.req.URL.Query())
		case "header":
			fields[p.name] = c.req.Header.Values(p.name)
			c.parameter(p, "request.header", fields)
		case "cookie":
			for _, cookie := range (&http.Request{Header: c.req.Header}).CookiesNamed(p.name) {
				fields[p.name] = append(fields[p.name], cookie.Value)
			}
			c.parameter(p, "request.cookie", fields)
		case "path":
			if value, inTemplate := inPath[p.name]; inTemplate {
				fields[p.name] = []string{value}
				c.parameter(p, "request.path", fields)
			}
		default:
			c.formParameter(p, read)
		}
	}
	switch empty := len(c.req.Body) == 0 && !c.req.BodyLost; {
	case o.body == nil:
	case !empty:
		c.body(o.body, "request.", c.req.Header, read)
	case o.body.required:
		c.missing("request.body", o.body.at)
	}
}

func (c *check) formParameter(p *parameter, read func() ([]byte, error)) {
	data, err := read()
	if err != nil {
		c.unchecked("request.body", p.at.position(), err)
		return
	}
	fields, _ := readForm(c.req.Header.Get("Content-Type"), data) // what is no form has no fields
	c.parameter(p, "request.body", fields)
}

func (c *check) parameter(p *parameter, place string, fields map[string][]string) {
	where := place + "." + p.name
	switch v, err := p.valueIn(fields); {
	case p.allowEmpty && slices.Equal(fields[p.name], []string{""}):
	case err != nil:
		c.malformed(where, "", p.at, err)
	case v.IsZero() && p.required:
		c.missing(where, p.at)
	case v.IsZero() || p.schema == nil:
	default:
		c.value(p.schema, v, where)
	}
}
