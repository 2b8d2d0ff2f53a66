package httpsteps

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// payload returns the request's body, or nil, and its Content-Type, given the one that the step names.
func (p requestParams) payload(files step.Files, given string) (body []byte, contentType string, err error) {
	switch {
	case !p.Multipart.IsZero():
		return encodeMultipart(files, p.Multipart, given)
	case !p.JSON.IsZero():
		return p.JSON.Bytes(), "application/json", nil
	case !p.Form.IsZero():
		return []byte(encodeFields(p.Form)), "application/x-www-form-urlencoded", nil
	case p.Body != nil:
		return []byte(*p.Body), "text/plain;charset=UTF-8", nil
	}
	return nil, "", nil
}

// encodeFields keeps the order of the fields, and repeats one that is a list.
func encodeFields(fields jsonv.Value) string {
	var pairs []string
	for _, field := range fields.Members() {
		for _, value := range step.ListOf(field.Value) {
			pairs = append(pairs, url.QueryEscape(field.Key)+"="+url.QueryEscape(value.Text()))
		}
	}
	return strings.Join(pairs, "&")
}

func isScalar(v jsonv.Value) bool {
	return v.Kind() == jsonv.String || v.Kind() == jsonv.Number || v.Kind() == jsonv.Bool
}

func checkQuery(query jsonv.Value) error {
	for _, field := range query.Members() {
		for _, value := range step.ListOf(field.Value) {
			if !isScalar(value) {
				return fmt.Errorf("%q must be text, a number, a boolean or a list of those, not %s", "query."+field.Key, value.Describe())
			}
		}
	}
	return nil
}

// withQuery adds fields to those that a URL has.
func withQuery(address string, query jsonv.Value) string {
	added := encodeFields(query)
	if added == "" {
		return address
	}
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#") // a fragment is never sent
	address, own, _ := strings.Cut(address, "?")
	if own != "" {
		added = strings.TrimSuffix(own, "&") + "&" + added
	}
	return address + "?" + added
}
