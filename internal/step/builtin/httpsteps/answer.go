package httpsteps

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// An answer is what a request step got.
type answer struct {
	network.Response
	page    *browser.Page // that got it; nil if seqtest itself did
	packing string        // the Content-Encoding from which the body could not be unpacked
	stream  *stream       // nil unless events were read
}

func (a answer) statusLine() string { return fmt.Sprintf("%d %s", a.Status, a.StatusText) }

func (a answer) header(name string) string {
	for _, header := range a.Headers {
		if strings.EqualFold(header[0], name) {
			return header[1]
		}
	}
	return ""
}

// hops lists the redirects and then the last answer, one on each line. It is empty if there was no redirect.
func (a answer) hops() string {
	if len(a.Redirects) == 0 {
		return ""
	}
	return network.ListHops(append(slices.Clip(a.Redirects), network.Hop{URL: a.URL, Status: a.Status}))
}

// stored is the answer as saveAs keeps it.
func (a answer) stored(h step.Host, took time.Duration) jsonv.Value {
	stored := Stored(h, a.Response, took)
	if a.packing != "" {
		stored = stored.Without("body") // a check of its bytes as text would mean nothing
		h.Warn(`the body is left out, since %s cannot be unpacked; send no "Accept-Encoding"`, a.packing)
	}
	if a.stream != nil {
		stored = stored.With("events", jsonv.NewArray(a.stream.events...))
	}
	return stored
}

// Stored is a response as saveAs keeps it.
func Stored(h step.Host, resp network.Response, took time.Duration) jsonv.Value {
	var headers []jsonv.Member
	payload := step.Payload{Header: http.Header{}, Data: cmp.Or(resp.Undecoded, resp.Body), Redirects: resp.Redirects}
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
		jsonv.Member{Key: "body", Value: jsonv.NewText(resp.Body)},
		jsonv.Member{Key: "durationMs", Value: jsonv.NewInt(result.MillisOf(took))},
		jsonv.Member{Key: "url", Value: jsonv.NewString(resp.URL)},
		jsonv.Member{Key: "redirected", Value: jsonv.NewBool(len(resp.Redirects) > 0)},
	)
}

// answerOf is the reverse of [Stored], as far as the checks need it.
func answerOf(stored jsonv.Value, payload step.Payload) answer {
	a := answer{Response: network.Response{
		URL:        stored.Get("url").Str(),
		Status:     int(stored.Get("status").Num()),
		StatusText: stored.Get("statusText").Str(),
		Headers:    [][2]string{{"Location", payload.Header.Get("Location")}},
		Body:       stored.Get("body").Str(),
		Redirects:  payload.Redirects,
	}}
	if stored.Get("body").IsZero() {
		a.packing = payload.Header.Get("Content-Encoding")
	}
	return a
}

// CheckBody checks a response, as saveAs keeps it, against a value of expectBody.
func CheckBody(stored jsonv.Value, payload step.Payload, subset jsonv.Value) error {
	return answerOf(stored, payload).checkBody(stored.Get("body"), subset)
}

// checkBody takes the body as it is stored, so that tokens need not parse it again.
func (a answer) checkBody(body, subset jsonv.Value) error {
	if subset.IsZero() {
		return nil
	}
	if a.packing != "" {
		return fault.New("the body cannot be checked, since %s cannot be unpacked", a.packing)
	}
	outcome, err := compare.Check(body, "includes", subset)
	if unfit, ok := errors.AsType[*compare.LeftError](err); ok {
		outcome.Why = unfit.Cause
	} else if err != nil || outcome.Holds {
		return err
	}
	return fault.New("the body is not as expected").OfKind(fault.Assertion).
		With("got", cmp.Or(strings.TrimSpace(a.Body), "an empty body")).
		With("want", compare.Want("includes", subset)).
		With("why", outcome.Why).
		With("status", a.statusLine()).
		With("via", a.hops())
}
