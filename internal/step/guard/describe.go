package guard

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/incident"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

const (
	maxListed  = 5
	maxPattern = 120 // characters of a message that a suggested regex quotes
)

// headline is the first line of an incident's text, less the console's prefix.
func headline(i *incident.Incident) string {
	line, _, _ := strings.Cut(i.Text, "\n")
	return strings.TrimPrefix(line, "Uncaught ")
}

func (c *charge) fault() *fault.Error {
	i := c.incident
	if i == nil {
		return fault.From(c.problem)
	}
	switch i.Kind {
	case incident.ServerError:
		status := strings.TrimSpace(fmt.Sprintf("%d %s", i.Status, http.StatusText(i.Status)))
		return fault.New("the app answered %s with %s", strings.TrimSpace(i.Method+" "+i.URL), status)
	case incident.FailedScript:
		return fault.New("%s", i.Text).With("why", i.Why)
	default:
	}
	what := "uncaught exception"
	if i.IsRejection() {
		what = "unhandled rejection"
	}
	_, stack, _ := strings.Cut(i.Text, "\n")
	stack = strings.TrimPrefix(strings.ReplaceAll("\n"+stack, "\n    at ", "\n"), "\n")
	if stack == "" && i.URL != "" {
		stack = fmt.Sprintf("%s:%d", i.URL, i.Line)
	}
	return fault.New("%s in the page: %s", what, headline(i)).With("at", stack)
}

// distinct returns the first few charges that read differently.
func distinct(charges []*charge) (few []*charge) {
	seen := map[string]bool{}
	for _, c := range charges {
		if text := c.fault().Error(); !seen[text] && len(few) < maxListed {
			seen[text] = true
			few = append(few, c)
		}
	}
	return few
}

// describe makes a failure of the first charge, which lists the others and says how to excuse them.
func (g *Guard) describe(ctx context.Context, charges []*charge) *fault.Error {
	charges = distinct(charges)
	var allow jsonv.Value
	for _, c := range charges {
		if c.incident == nil {
			continue
		}
		c.incident.FindMethod(ctx)
		key, entry := g.excuse(c.incident)
		listed := allow.Get(key).Items()
		if !slices.ContainsFunc(listed, func(v jsonv.Value) bool { return v.Str() == entry }) {
			allow = allow.With(key, jsonv.NewArray(append(slices.Clip(listed), jsonv.NewString(entry))...))
		}
	}
	failure := charges[0].fault().OfKind(fault.Assertion)
	for _, c := range charges[1:] {
		failure = failure.With("also", c.fault().Error())
	}
	if allow.IsZero() {
		return failure
	}
	failure = fault.AsDefect(failure)
	hint := fmt.Sprintf(`if that is expected, add to %s or to seqtest.json: "allow": %s`, charges[0].step.File, allow)
	if !charges[0].step.InGoTest {
		return failure.With("hint", hint)
	}
	var fields []string
	for _, m := range allow.Members() {
		var entries []string
		for _, entry := range m.Value.Items() {
			entries = append(entries, step.Quote(entry.Str()))
		}
		fields = append(fields, fmt.Sprintf("%s: []string{%s}", strings.ToUpper(m.Key[:1])+m.Key[1:], strings.Join(entries, ", ")))
	}
	return failure.With("hint", fmt.Sprintf("if that is expected, set Sequence.Allow to seqtest.Allow{%s}", strings.Join(fields, ", ")))
}

var (
	// What differs from run to run: a masked secret, and a URL's origin and query.
	varying     = regexp.MustCompile(`\*{3,}|https?://[^/\s]+|\?[^\s=]+=\S*`)
	masked      = regexp.MustCompile(`\*{3,}`)
	globSpecial = regexp.MustCompile(`[*{}\\]`)
)

// excuse returns the key of "allow", and the entry in it, that would excuse an incident.
func (g *Guard) excuse(i *incident.Incident) (key, entry string) {
	if i.Kind == incident.ServerError {
		address, _, _ := strings.Cut(i.URL, "?")
		_, address, _ = strings.Cut(address, "://")
		_, path, _ := strings.Cut(address, "/")
		parts := masked.Split(g.Secrets.Mask("/"+path), -1)
		for n, part := range parts {
			parts[n] = globSpecial.ReplaceAllString(part, `\$0`)
		}
		return "serverErrors", strings.Join(parts, "**")
	}
	text := []rune(g.Secrets.Mask(headline(i)))
	parts := varying.Split(string(text[:min(len(text), maxPattern)]), -1)
	for n, part := range parts {
		parts[n] = regexp.QuoteMeta(part)
	}
	if entry = strings.Join(parts, ".*"); strings.TrimSpace(entry) == "" {
		entry = `^Uncaught\s*$`
	}
	return "exceptions", entry
}
