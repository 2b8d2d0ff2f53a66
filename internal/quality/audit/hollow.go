package audit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/jsonv"
)

var (
	acknowledgement = regexp.MustCompile(`(?i)^(ok|success|done|true|)$`)
	cookieValue     = regexp.MustCompile(`=[^;]*`)
)

// hollow returns an answer without what only the app could know. It still says that the request succeeded, and repeats what that sent.
func hollow(x *exchange, answer network.Response) network.Response {
	answer.Headers = slices.Clone(answer.Headers)
	for i, header := range answer.Headers {
		if strings.EqualFold(header[0], "Set-Cookie") {
			answer.Headers[i][1] = strings.Replace(header[1], cookieValue.FindString(header[1]), "=hollow", 1)
		}
	}
	text := strings.TrimSpace(answer.Body)
	switch body := parseJSON(text); {
	case acknowledgement.MatchString(text) || answer.Status/100 == 3:
	case !body.IsZero():
		if empty := hollowValue(x, "", body); !jsonv.Equal(empty, body) {
			answer.Body = empty.String()
		}
	case !x.sent(text):
		answer.Body = "hollow"
	}
	return answer
}

func hollowValue(x *exchange, key string, v jsonv.Value) jsonv.Value {
	if key != "" && acknowledgement.MatchString(key) {
		return v
	}
	switch v.Kind() {
	case jsonv.Object:
		if v.Len() > jsonv.MaxUnfolded { // its keys are data, as a list's items are
			return jsonv.NewObject()
		}
		var members []jsonv.Member
		for _, m := range v.EachMember() {
			members = append(members, jsonv.Member{Key: m.Key, Value: hollowValue(x, m.Key, m.Value)})
		}
		return jsonv.NewObject(members...)
	case jsonv.Array:
		if v.Len() == 0 {
			return jsonv.NewArray(jsonv.NewString("hollow"))
		} else if !x.sent(v.String()) {
			return jsonv.NewArray()
		}
	case jsonv.String:
		if !x.sent(v.Str()) && !acknowledgement.MatchString(v.Str()) {
			return jsonv.NewString("hollow")
		}
	case jsonv.Number, jsonv.Bool:
		if jsonv.Equal(parseJSON(x.Body).Get(key), v) {
			return v
		} else if v.Kind() == jsonv.Bool {
			return jsonv.NewBool(!v.Bool())
		}
		return jsonv.NewNumber(v.Num() + 1)
	default:
	}
	return v
}

// informs reports whether the body of its answer says more than that it succeeded, and what it sent.
func (x *exchange) informs() bool {
	answer := *x.answer.Load()
	return hollow(x, answer).Body != answer.Body
}
