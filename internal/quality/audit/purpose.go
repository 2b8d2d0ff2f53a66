package audit

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// This file reads what a write is for from what was sent and answered. The words of its path say nothing.

var (
	passwordField   = regexp.MustCompile(`(?i)(pass(word|wd|phrase|code)|\b(pass|pwd?|otp|pin))(\]|%5D)?("\s*:|=|"\r\n)`)
	credentialField = regexp.MustCompile(`(?i)auth|token|session|api-?key`)
	tokenField      = regexp.MustCompile(`(?i)token$|^jwt$`)
	sessionCookie   = regexp.MustCompile(`(?i)sess|auth|token|jwt|login|remember|identity|sid$`)
	// An app sets these whoever asks.
	incidentalCookie = regexp.MustCompile(`(?i)srf|forgery|flash|message`)
	graphQLQuery     = regexp.MustCompile(`^(\s|#.*\n)*(\{|(query|fragment)\b[^{]*\{)\s*[\w.]`)
	graphQLMutation  = regexp.MustCompile(`(^|\}|\n)\s*mutation\b[^{]*\{`)
)

func parseJSON(text string) jsonv.Value {
	v, _ := jsonv.ParseData(text) // what is not JSON has no members
	return v
}

// walk calls visit for v and all that it holds, with the key of the member that each is in.
func walk(key string, v jsonv.Value, visit func(key string, v jsonv.Value)) {
	visit(key, v)
	for _, m := range v.EachMember() {
		walk(m.Key, m.Value, visit)
	}
	for _, item := range v.EachItem() {
		walk(key, item, visit)
	}
}

// stringsIn returns the strings of a text that is JSON, or else the text.
func stringsIn(text string) (all []string) {
	v := parseJSON(text)
	if v.IsZero() {
		return []string{strings.TrimSpace(text)}
	}
	v.EachString(func(s string) { all = append(all, s) })
	return all
}

func headerOf(answer *network.Response) http.Header {
	header := http.Header{}
	for _, each := range answer.Headers {
		header.Add(each[0], each[1])
	}
	return header
}

// sent reports whether the request holds text, as it is or encoded.
func (x *exchange) sent(text string) bool {
	all := x.URL + "\n" + x.Body
	quoted := jsonv.NewString(text).String()
	return strings.Contains(all, text) || strings.Contains(all, url.QueryEscape(text)) || strings.Contains(all, quoted)
}

// operations returns the GraphQL documents that it holds, if it holds any.
func (x *exchange) operations() (documents []string) {
	if strings.HasPrefix(x.Header.Get("Content-Type"), "application/graphql") {
		return []string{x.Body}
	}
	body := parseJSON(x.Body)
	for _, one := range append([]jsonv.Value{body}, body.Items()...) {
		if document := one.Get("query").Str(); document != "" {
			documents = append(documents, document)
		}
	}
	return documents
}

func (x *exchange) isMutation() bool {
	return slices.ContainsFunc(x.operations(), graphQLMutation.MatchString)
}

// isQuery reports whether its protocol says that it changes nothing.
func (x *exchange) isQuery() bool {
	return slices.Contains([]string{"QUERY", "SEARCH", "REPORT", "PROPFIND"}, x.Method) ||
		slices.ContainsFunc(x.operations(), graphQLQuery.MatchString) && !x.isMutation()
}

func (x *exchange) givenCookies() []*http.Cookie {
	return (&http.Response{Header: headerOf(x.answer.Load())}).Cookies()
}

func (x *exchange) isRemoval(cookie *http.Cookie) bool {
	return cookie.Value == "" || cookie.MaxAge < 0 || !cookie.Expires.IsZero() && cookie.Expires.Before(x.asked)
}

// sentCookie returns the value of a cookie in a request's header, or "".
func sentCookie(header http.Header, name string) string {
	cookie, err := (&http.Request{Header: header}).Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// removesSession reports whether its answer removes a cookie that is named like a sign-in.
func (x *exchange) removesSession() bool {
	return slices.ContainsFunc(x.givenCookies(), func(c *http.Cookie) bool {
		return x.isRemoval(c) && sessionCookie.MatchString(c.Name) && !incidentalCookie.MatchString(c.Name)
	})
}

// givesCredential reports whether its answer has a token, or a new cookie that may be a sign-in.
func (x *exchange) givesCredential() bool {
	return x.givesToken() || x.tokenIsUsed() || slices.ContainsFunc(x.givenCookies(), func(c *http.Cookie) bool {
		return !x.isRemoval(c) && !incidentalCookie.MatchString(c.Name) && c.Value != sentCookie(x.Header, c.Name)
	})
}

// cookies reports whether its answer gives a cookie a new value, replaces one that it sent, and removes one that it sent.
func (x *exchange) cookies() (sets, replaces, removes bool) {
	request := http.Request{Header: x.Header}
	for _, cookie := range x.givenCookies() {
		_, missing := request.Cookie(cookie.Name)
		if x.isRemoval(cookie) {
			removes = removes || missing == nil
			continue
		}
		sets = sets || cookie.Value != sentCookie(x.Header, cookie.Name)
		replaces = replaces || missing == nil
	}
	return sets, replaces, removes
}

// credentials returns what the request shows to say who sends it.
func (x *exchange) credentials() (values []string) {
	for name := range x.Header {
		if words := strings.Fields(x.Header.Get(name)); len(words) > 0 && credentialField.MatchString(name) {
			values = append(values, words[len(words)-1])
		}
	}
	for _, cookie := range (&http.Request{Header: x.Header}).Cookies() {
		values = append(values, cookie.Value)
	}
	return values
}

// minToken is the length below which a word in an answer may be in a later request by chance.
const minToken = 5

// tokenIsUsed reports whether a later request shows as its credential something that the answer brought.
func (x *exchange) tokenIsUsed() bool {
	answer := x.answer.Load()
	given := stringsIn(answer.Body)
	for _, header := range answer.Headers {
		if credentialField.MatchString(header[0]) {
			given = append(given, strings.TrimPrefix(header[1], "Bearer "))
		}
	}
	given = slices.DeleteFunc(given, func(s string) bool { return len(s) < minToken || x.sent(s) || slices.Contains(x.credentials(), s) })
	return slices.ContainsFunc(x.later(), func(next *exchange) bool {
		return slices.ContainsFunc(next.credentials(), func(s string) bool { return slices.Contains(given, s) })
	})
}

// givesToken reports whether its answer says that it holds one.
func (x *exchange) givesToken() (gives bool) {
	walk("", parseJSON(x.answer.Load().Body), func(key string, v jsonv.Value) {
		isCSRF := strings.Contains(strings.ToLower(key), "srf")
		gives = gives || v.Str() != "" && tokenField.MatchString(key) && !isCSRF
	})
	return gives
}

func (x *exchange) sendsPassword() bool { return passwordField.MatchString(x.Body) }

// signsIn reports whether it trades a password for a cookie or a token.
func (x *exchange) signsIn() bool {
	sets, replaces, _ := x.cookies()
	return x.Method == http.MethodPost && x.sendsPassword() && (sets || replaces || x.givesToken() || x.tokenIsUsed())
}

// renews reports whether it trades one credential for another.
func (x *exchange) renews() bool {
	_, replaces, _ := x.cookies()
	if replaces && x.Kind != "Document" && len(strings.TrimSpace(x.Body)) <= len("{}") {
		return true
	}
	hasOne := len(x.credentials()) > 0 || credentialField.MatchString(x.Body)
	return hasOne && !x.sendsPassword() && (x.givesToken() || x.tokenIsUsed())
}

// repeats reports whether the write before it succeeded, and left it nothing to change.
func (x *exchange) repeats() bool {
	writes := x.in.writes()
	i := slices.Index(writes, x)
	if i < 1 {
		return false
	}
	before := writes[i-1]
	answer := before.answer.Load()
	return answer != nil && answer.Status < http.StatusBadRequest && x.Body == before.Body && supersedes(x.Request, before.Request)
}

// minStreamID is the length of the shortest text that is taken for the id of an event stream.
const minStreamID = 8

// subscribes reports whether it holds the id that an event stream was given as it opened.
func (x *exchange) subscribes() bool {
	x.in.mu.Lock()
	defer x.in.mu.Unlock()
	return slices.ContainsFunc(x.in.greetings, func(greeting string) bool {
		return slices.ContainsFunc(stringsIn(greeting), func(id string) bool { return len(id) >= minStreamID && x.sent(id) })
	})
}

// declaresChange reports whether its method, its status or a new record in its answer says that it changes something.
func (x *exchange) declaresChange() bool {
	answer := x.answer.Load()
	if x.Method != http.MethodPost || x.isMutation() || answer.Status == http.StatusCreated || answer.Status == http.StatusAccepted {
		return true
	}
	body := parseJSON(answer.Body)
	hasID := func(v jsonv.Value) bool { return !v.Get("id").IsZero() }
	return !hasID(parseJSON(x.Body)) && (hasID(body) || hasMember(body, hasID))
}

func hasMember(object jsonv.Value, fits func(jsonv.Value) bool) bool {
	for _, m := range object.EachMember() {
		if fits(m.Value) {
			return true
		}
	}
	return false
}

// lists reports whether its answer is a list, or has a list of objects at the top.
func (x *exchange) lists() bool {
	body := parseJSON(x.answer.Load().Body)
	return body.Kind() == jsonv.Array || hasMember(body, func(v jsonv.Value) bool { return v.Item(0).Kind() == jsonv.Object })
}

// passesOn reports whether it redirects to an address that holds what it sent, or back to its form with a message.
func (x *exchange) passesOn() bool {
	location := headerOf(x.answer.Load()).Get("Location")
	to, err := url.Parse(location)
	if err != nil || location == "" {
		return false
	}
	form, _ := url.ParseQuery(x.Body) // other bodies give nothing that fits
	for name := range form {
		if value := form.Get(name); value != "" && to.Query().Get(name) == value {
			return true
		}
	}
	sets, _, _ := x.cookies()
	return (sets || to.RawQuery != "") && slices.Equal(segments(location), segments(x.Header.Get("Referer")))
}
