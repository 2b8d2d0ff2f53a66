package audit

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness/tamper"
)

var word = regexp.MustCompile(`[\p{L}\p{N}]+`)

// forge returns the recorded answer to a as the app would have given it to now.
// Left as it is, it would speak of another run's names and ids, and a sequence
// that only looks at the answer would seem to notice that the write was lost.
// b is the same write in the other plain run.
func forge(a, b *exchange, now *tamper.Write) network.Response {
	echoes := echoesOf(&a.Write, &b.Write, now)
	tokens := strings.NewReplacer(a.Unique, now.Unique, a.Timestamp, now.Timestamp)

	recorded, other := a.answer.Load(), b.answer.Load()
	if other == nil {
		other = recorded
	}
	body := moveTimes(echoes.update(recorded.Body, other.Body), a, now)
	forged := network.Response{Status: recorded.Status, StatusText: recorded.StatusText, Body: tokens.Replace(body)}
	for _, header := range recorded.Headers {
		if i := slices.IndexFunc(other.Headers, func(h [2]string) bool { return h[0] == header[0] }); i >= 0 {
			header[1] = tokens.Replace(echoes.update(header[1], other.Headers[i][1]))
		}
		if !strings.EqualFold(header[0], "Content-Length") {
			forged.Headers = append(forged.Headers, header)
		}
	}
	return forged
}

// keepingCookies returns a forged answer without the cookies that would replace those of the request, and so put it in another run's session.
func keepingCookies(x *exchange, answer network.Response, request http.Header) network.Response {
	answer.Headers = slices.DeleteFunc(slices.Clone(answer.Headers), func(header [2]string) bool {
		if !strings.EqualFold(header[0], "Set-Cookie") {
			return false
		}
		cookie, err := http.ParseSetCookie(header[1])
		return err == nil && !x.isRemoval(cookie) && sentCookie(request, cookie.Name) != ""
	})
	return answer
}

// rewritesCookie reports whether its answer gives another value to a cookie that it sent.
func (x *exchange) rewritesCookie() bool {
	return slices.ContainsFunc(x.givenCookies(), func(c *http.Cookie) bool {
		sent := sentCookie(x.Header, c.Name)
		return sent != "" && sent != c.Value && !x.isRemoval(c)
	})
}

// echoes maps the two words that the plain runs sent at one place in their
// requests, where they differ, to the word that is sent there now.
type echoes map[[2]string]string

func echoesOf(a, b, now *tamper.Write) echoes {
	found := echoes{}
	for _, texts := range [][3]string{{a.URL, b.URL, now.URL}, {a.Body, b.Body, now.Body}} {
		inA, inB, inNow := word.FindAllString(texts[0], -1), word.FindAllString(texts[1], -1), word.FindAllString(texts[2], -1)
		for i := range min(len(inA), len(inB), len(inNow)) {
			if inA[i] != inB[i] {
				found[[2]string{inA[i], inB[i]}] = inNow[i]
			}
		}
	}
	return found
}

// update replaces each word at which both plain runs' answers repeated their requests.
func (e echoes) update(text, inOther string) string {
	others := word.FindAllString(inOther, -1)
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if len(others) == 0 {
			return w
		}
		now, echoed := e[[2]string{w, others[0]}]
		if others = others[1:]; echoed {
			return now
		}
		return w
	})
}
