package recorder

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/secret"
)

// minHidden is the length below which a text is not looked for elsewhere: the digits of a code are everywhere.
const minHidden = 4

var (
	// shownContent matches the parts of a selector that may hold what a page shows, as a head and its content.
	shownContent = regexp.MustCompile(`((?:text\(|role=[a-z-]+\[name=|\[[\w-]+[~^$*]?=|\b(?:text|label|alt|title)=)")((?:\\.|[^"\\])*)` +
		`|(role=[a-z-]+\[name=)([^\]]*)` +
		`|((?:^|>> )(?:text|label|alt|title)=)([^"](?:[^>]|>[^>])*)`)
	// namingAttribute matches the heads of those that only say what an element is.
	namingAttribute = regexp.MustCompile(`^\[(id|name|class|type|for|role|autocomplete|placeholder|data-(test|qa|cy)[\w-]*)[~^$*]?=`)
)

// passwords gives each typed password a variable, and puts that wherever the password turns up.
type passwords struct {
	variables []string
	texts     map[string]string // by variable
	named     secret.Passwords
	hidden    []hiddenText
}

type hiddenText struct {
	length int
	masker *secret.Masker
	token  string
}

// newPasswords keeps the variables that are taken for the texts that they have.
func newPasswords(taken map[string]string) *passwords {
	p := &passwords{texts: map[string]string{}}
	for _, variable := range slices.Sorted(maps.Keys(taken)) {
		p.named = append(p.named, secret.Password{Text: taken[variable], Variable: variable})
		p.hide(taken[variable], secret.Token(variable))
	}
	return p
}

// noteUsed lists the taken variables too, where a document has their tokens.
func (p *passwords) noteUsed(document string) {
	for _, known := range p.named {
		if _, listed := p.texts[known.Variable]; !listed && strings.Contains(document, secret.Token(known.Variable)) {
			p.variables = append(p.variables, known.Variable)
			p.texts[known.Variable] = known.Text
		}
	}
}

// token returns the token for a password in a field, whose variable no other password has.
func (p *passwords) token(e Event) string {
	variable, _ := p.named.AddIn(e.Password, e.Field)
	token := secret.Token(variable)
	if _, used := p.texts[variable]; !used {
		p.variables = append(p.variables, variable)
		p.texts[variable] = e.Password
		p.hide(e.Password, token)
	}
	return token
}

func (p *passwords) hide(text, token string) {
	if len(text) < minHidden {
		return
	}
	masker := secret.New()
	masker.Add(text)
	p.hidden = append(p.hidden, hiddenText{len(text), masker, token})
	slices.SortStableFunc(p.hidden, func(a, b hiddenText) int { return cmp.Compare(b.length, a.length) })
}

// hideFinal hides the text that each visit to a password field left in it.
func (p *passwords) hideFinal(events []Event) {
	for i, e := range events {
		if e.IsPassword && (i+1 == len(events) || !events[i+1].IsPassword || events[i+1].Selector != e.Selector) {
			p.hide(e.Password, "***")
		}
	}
}

func (p *passwords) scrub(texts ...*string) {
	for _, text := range texts {
		if text != nil {
			*text = without(*text, p.hidden)
		}
	}
}

// without replaces the longest password first, and never looks inside a token that it has put in.
func without(text string, hidden []hiddenText) string {
	for i, h := range hidden {
		if copies := h.masker.Copies(text); len(copies) > 0 {
			var pieces []string
			done := 0
			for _, r := range copies {
				pieces = append(pieces, without(text[done:r.Start], hidden[i+1:]))
				done = r.End
			}
			return strings.Join(append(pieces, without(text[done:], hidden[i+1:])), h.token)
		}
	}
	return text
}

// scrubSelectors leaves ids, names and classes alone: a password of "password" does not give #password away.
func (p *passwords) scrubSelectors(selectors ...*string) {
	for _, selector := range selectors {
		*selector = shownContent.ReplaceAllStringFunc(*selector, func(part string) string {
			if namingAttribute.MatchString(part) {
				return part
			}
			groups := shownContent.FindStringSubmatch(part)
			head := cmp.Or(groups[1], groups[3], groups[5])
			return head + without(part[len(head):], p.hidden)
		})
	}
}

func (p *passwords) scrubList(list []string) []string {
	list = slices.Clone(list)
	for i := range list {
		p.scrub(&list[i])
	}
	return list
}

func (p *passwords) scrubValue(v jsonv.Value) jsonv.Value {
	v, _ = v.MapStrings(func(s jsonv.Value) (jsonv.Value, error) { // it returns no error
		return jsonv.NewString(without(s.Str(), p.hidden)), nil
	})
	return v
}

// scrubStep writes a step with no password in what came from the page or the person.
func (p *passwords) scrubStep(s *command) format.Command {
	if dialog := s.Causing.Dialog; dialog != nil && dialog.Text != nil {
		dialog.Text = new(without(*dialog.Text, p.hidden))
	}
	written := s.Command()
	p.scrub(&written.Comment)
	for _, m := range written.Params.Members() {
		switch m.Key {
		case "selector", "toSelector":
			selector := m.Value.Str()
			p.scrubSelectors(&selector)
			written.Params = written.Params.With(m.Key, jsonv.NewString(selector))
		case "text", "value", "files", "url", "right":
			if m.Key != "text" || s.last.Password == "" { // a password's own step holds its token already
				written.Params = written.Params.With(m.Key, p.scrubValue(m.Value))
			}
		}
	}
	return written
}

// scrubEvents also blanks the edits that led up to a password in an ordinary field, which spell it out.
func (p *passwords) scrubEvents(events []Event) {
	spelled := map[string]bool{} // by selector
	for i, e := range slices.Backward(events) {
		if e.Kind == "edit" {
			holds := without(e.Text, p.hidden) != e.Text
			if spelled[e.Selector] && !holds {
				events[i].Text = "***"
			}
			spelled[e.Selector] = spelled[e.Selector] || holds
		}
		p.scrubEvent(&events[i])
	}
}

func (p *passwords) scrubEvent(e *Event) {
	e.Password, e.Values, e.Files = "", p.scrubList(e.Values), p.scrubList(e.Files)
	e.Before, e.Location, e.Suggestions, e.Hovers, e.Times = "", "", "", nil, nil
	e.Around = nil
	p.scrub(&e.Text, &e.URL, &e.Element, e.Value)
	p.scrubSelectors(&e.Selector, &e.ToSelector)
}
