package issues

import (
	"regexp"
	"strings"
	"time"
)

var (
	marker = regexp.MustCompile(`^[ \t]*<!--[ \t]*comment:(.*?)-->`)
	// A line of text that starts like a marker is stored with one more backslash.
	markerLike = regexp.MustCompile(`(?m)^([ \t]*)(\\*<!--[ \t]*comment:)`)
	escaped    = regexp.MustCompile(`(?m)^([ \t]*)\\(\\*<!--[ \t]*comment:)`)

	blankStart = regexp.MustCompile(`^\s*\n`)
)

// cleanText returns text that a file can hold, without blank lines around it.
func cleanText(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD").Replace(strings.ToValidUTF8(text, "\uFFFD"))
	return strings.TrimRight(blankStart.ReplaceAllString(text, ""), " \t\n")
}

func escape(text string) string   { return markerLike.ReplaceAllString(cleanText(text), `$1\$2`) }
func unescape(text string) string { return escaped.ReplaceAllString(cleanText(text), `$1$2`) }

// splitComments reads what follows the front matter.
func splitComments(text string) (body string, comments []Comment) {
	comments = []Comment{}
	parts := []*strings.Builder{{}} // the body, then each comment
	for line := range strings.Lines(text) {
		if match := marker.FindStringSubmatch(line); match != nil {
			if at, ok := parseTime(match[1]); ok {
				comments = append(comments, Comment{At: at})
				parts = append(parts, &strings.Builder{})
				line = strings.TrimLeft(line[len(match[0]):], " \t")
			}
		}
		parts[len(parts)-1].WriteString(line)
	}
	for i := range comments {
		comments[i].Text = unescape(parts[i+1].String())
	}
	return unescape(parts[0].String()), comments
}

func appendComment(text string, c Comment) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + "\n<!-- comment: " + c.At.Format(time.RFC3339) + " -->\n" + escape(c.Text) + "\n"
}

// parseTime reads RFC 3339 and the shorter forms that people type, those as UTC.
func parseTime(text string) (time.Time, bool) {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
