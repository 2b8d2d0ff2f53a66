package journal

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

const (
	maxCauses    = 5 // under each label
	maxCauseText = 400
	maxCauseBody = 240
)

// A cause is a line of a failure, which stands for an entry and its repeats.
type cause struct {
	label, step, text string
	place             string // further lines, on where the app panicked
	weight            weight
	times             int
}

// Causes returns, masked, the last few things that went wrong and that the failure does not say
// already. What happened in teardown counts only if the failure came after that.
func (j *Journal) Causes(failure *result.Failure, secrets *secret.Masker, afterTeardown bool) (details []result.Detail) {
	all := j.causes(saidIn(failure), secrets, afterTeardown)
	for _, label := range []string{"server", "log", "console"} {
		var folded []cause
		for _, c := range all {
			if c.label != label {
				continue
			}
			if i := slices.IndexFunc(folded, func(earlier cause) bool { return earlier.text == c.text && earlier.place == c.place }); i >= 0 {
				c.times += folded[i].times
				folded = slices.Delete(folded, i, i+1)
			}
			folded = append(folded, c)
		}
		shown := weightiest(folded, maxCauses, func(c cause) weight { return c.weight })
		for i, c := range shown {
			text := c.step + ": " + c.text
			if c.times > 1 {
				text += fmt.Sprintf(" (%d times)", c.times)
			}
			text += c.place
			if more := len(folded) - len(shown); more > 0 && i == len(shown)-1 {
				text += fmt.Sprintf("\nand %d more", more)
			}
			details = append(details, result.Detail{Label: label, Text: text})
		}
	}
	return details
}

// HasCauses reports whether anything has gone wrong that may explain a failure.
func (j *Journal) HasCauses() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.ContainsFunc(j.entries, func(e *entry) bool { return e.weight() >= suspect })
}

func (j *Journal) causes(said said, secrets *secret.Masker, afterTeardown bool) (all []cause) {
	j.mu.Lock()
	defer j.mu.Unlock()
	secrets = j.masker(secrets)
	for _, other := range j.included {
		all = append(all, other.causes(said, secrets, false)...)
	}
	for _, e := range j.entries {
		if e.weight() < suspect || e.span.teardown && !afterTeardown || said.covers(e, j.origin) {
			continue
		}
		event := j.event(e, secrets)
		c := cause{step: j.prefix + e.span.label, text: wording.Clip(event.Text, maxCauseText), weight: e.weight(), times: 1}
		switch {
		case e.request != nil:
			c.label = "server"
			c.text = strings.TrimSpace(c.text + " " + wording.Clip(gist(secrets.Mask(e.request.bodyText())), maxCauseBody))
			c.place = place(e.request.stack)
		case e.record != nil:
			c.label = "log"
			c.place = place(e.record.stack)
		default:
			c.label = "console"
		}
		if event.Source != "" {
			c.text += " (" + event.Source + ")"
		}
		all = append(all, c)
	}
	return all
}

var (
	htmlStart = regexp.MustCompile(`(?i)^\s*<(!doctype html|html|head|body|h1|div|p)\b`)
	markup    = regexp.MustCompile(`(?is)<style\b.*?(</style>|$)|<script\b.*?(</script>|$)|<[^>]*(>|$)`)
)

// gist puts a body on one line. Of a page, it is the words.
func gist(body string) string {
	if htmlStart.MatchString(body) {
		body = markup.ReplaceAllString(body, " ")
	}
	return wording.OneLine(body)
}

// said is the text of a failure, with single spaces around each word.
type said string

func saidIn(failure *result.Failure) said {
	texts := []string{failure.Step, failure.Message}
	for _, d := range failure.Details {
		if d.Label != "page" && d.Label != "pending" && d.Label != "hint" && d.Label != "from" { // they name URLs, and not as causes
			texts = append(texts, d.Text)
		}
	}
	return said(" " + wording.OneLine(strings.Join(texts, " ")) + " ")
}

func (s said) has(text string) bool { return strings.Contains(string(s), wording.OneLine(text)) }

func (s said) hasWord(word string) bool {
	return slices.ContainsFunc([]string{" ", ":", ","}, func(end string) bool { return strings.Contains(string(s), " "+word+end) })
}

// covers reports whether a line for the entry would add nothing.
func (s said) covers(e *entry, origin string) bool {
	switch r := e.request; {
	case e.line != nil:
		first, _, _ := strings.Cut(e.line.Text, "\n")
		first = strings.TrimPrefix(strings.TrimPrefix(first, "Uncaught "), "Uncaught ")
		const telling = 8 // a shorter text may be there by chance
		return len(first) >= telling && s.has(first) || e.line.Uncaught && s.has("in the page: "+first)
	case r == nil:
		return false
	case r.failure != "" && r.seenBy&byServer != 0 && s.has(r.failure):
		return true
	case !s.hasWord(r.url) && !s.hasWord(r.address(origin)):
		return false
	case r.status == 0:
		return s.has(r.failure)
	default:
		return s.hasWord(strconv.Itoa(r.status)) && r.stack == nil && s.has(wording.Head(r.bodyText(), maxCauseBody))
	}
}
