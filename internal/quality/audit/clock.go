package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/harness/tamper"
)

var (
	writtenTime = regexp.MustCompile(`\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)?`)
	// unixTime is a JSON member that may be in seconds or milliseconds.
	unixTime = regexp.MustCompile(`(":\s*)(1\d{9}(?:\d{3})?)\b`)
)

// clockSlack allows for times that are cut or rounded to the second.
const clockSlack = time.Second

// moveTimes sets to the present each time in an answer at which the app was handling x. What the new request sent stays.
// So does the timestamp of x's run, if the app was sent it: a quick app may have the same time of its own.
func moveTimes(body string, x *exchange, request *tamper.Write) string {
	now := time.Now()
	isStale := func(text string, t time.Time) bool {
		echoed := text == x.Timestamp && x.in.sent(text) || strings.Contains(request.URL+request.Body, text)
		return !echoed && t.After(x.asked.Add(-clockSlack)) && t.Before(x.answeredAt().Add(clockSlack))
	}
	body = writtenTime.ReplaceAllStringFunc(body, func(text string) string {
		layout := layoutOf(text)
		for _, zone := range []*time.Location{time.UTC, time.Local} {
			if t, err := time.ParseInLocation(layout, text, zone); err == nil && isStale(text, t) {
				return now.In(t.Location()).Format(layout)
			}
		}
		return text
	})
	return unixTime.ReplaceAllStringFunc(body, func(text string) string {
		parts := unixTime.FindStringSubmatch(text)
		n, _ := strconv.ParseInt(parts[2], 10, 64) // it is at most 13 digits
		switch {
		case isStale(parts[2], time.Unix(n, 0)):
			return parts[1] + strconv.FormatInt(now.Unix(), 10)
		case isStale(parts[2], time.UnixMilli(n)):
			return parts[1] + strconv.FormatInt(now.UnixMilli(), 10)
		}
		return text
	})
}

// sent reports whether any request of the run has a text in it.
func (r *recording) sent(text string) bool {
	return slices.ContainsFunc(r.requests, func(x *exchange) bool {
		return strings.Contains(fmt.Sprint(x.URL, x.Header, x.Body), text)
	})
}

// layoutOf returns the layout of a text that fits writtenTime.
func layoutOf(text string) string {
	parts := writtenTime.FindStringSubmatch(text)
	layout := time.DateOnly + parts[1] + time.TimeOnly
	if fraction := parts[2]; fraction != "" {
		layout += "." + strings.Repeat("0", len(fraction)-1)
	}
	switch parts[3] {
	case "":
		return layout
	case "Z":
		return layout + "Z07:00"
	}
	return layout + "-07:00"
}
