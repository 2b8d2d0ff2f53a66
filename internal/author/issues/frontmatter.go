package issues

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// issue reads the fields that seqtest knows.
func (d *document) issue() (Issue, error) {
	var r fieldReader
	if err := d.root.Decode(&r.fields); err != nil {
		return Issue{}, err
	}
	issue := Issue{
		ID:           field(&r, "id", parseID),
		Type:         field(&r, "type", parseType),
		Status:       cmp.Or(field(&r, "status", parseStatus), Pending),
		Title:        field(&r, "title", asText),
		Labels:       r.labels(),
		SequenceFile: field(&r, "sequenceFile", parseSequenceFile),
		StartURL:     field(&r, "startUrl", asText),
		ReportedAt:   r.time("reportedAt"),
		StartedAt:    r.time("startedAt"),
		ResolvedAt:   r.time("resolvedAt"),
	}
	issue.Body, issue.Comments = splitComments(d.text)
	for _, key := range []string{"id", "type", "title"} {
		if r.err == nil && field(&r, key, asText) == "" {
			r.err = fmt.Errorf("the front matter has no %q", key)
		}
	}
	return issue, r.err
}

// A fieldReader keeps the first error of many reads.
type fieldReader struct {
	fields map[string]yaml.Node
	err    error
}

func (r *fieldReader) fail(node yaml.Node, err error) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %w", node.Line, err)
	}
}

// field parses a value as it was typed, so that the id 010 is not octal and the
// title 404 is not a number. A missing or empty value is zero.
func field[T any](r *fieldReader, key string, parse func(string) (T, error)) (value T) {
	node, ok := r.fields[key]
	if !ok {
		return value
	}
	var text string
	if node.Decode(&text) != nil {
		r.fail(node, fmt.Errorf("%q must be one value; put it in quotes if it starts with a bracket", key))
	}
	if text = strings.TrimSpace(text); text == "" {
		return value
	}
	value, err := parse(text)
	if err != nil {
		r.fail(node, err)
	}
	return value
}

func asText(text string) (string, error) { return text, nil }

func parseID(text string) (int, error) {
	id, err := strconv.ParseInt(text, 10, 32)
	if err != nil || id < 1 {
		return 0, fmt.Errorf(`"id" must be a whole number from 1 up, not %q`, text)
	}
	return int(id), nil
}

func parseSequenceFile(text string) (string, error) {
	if !filepath.IsLocal(text) {
		return "", fmt.Errorf(`"sequenceFile" must name a file in the issues' sequences folder, not %q`, text)
	}
	return text, nil
}

func (r *fieldReader) time(key string) time.Time {
	return field(r, key, func(text string) (time.Time, error) {
		t, ok := parseTime(text)
		if !ok {
			return t, fmt.Errorf("%q must be a time such as 2026-01-31T09:30:00Z, not %q", key, text)
		}
		return t, nil
	})
}

// labels reads a list, or one line with commas.
func (r *fieldReader) labels() []string {
	var labels []string
	if node := r.fields["labels"]; node.Decode(&labels) != nil {
		var line string
		if node.Decode(&line) != nil {
			r.fail(node, fmt.Errorf("%q must be a list such as [login, mobile]", "labels"))
		}
		labels = strings.Split(line, ",")
	}
	return cleanLabels(labels)
}
