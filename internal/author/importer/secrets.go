package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

var (
	// A recording does not give a field's type, so its selectors have to.
	secretWord = regexp.MustCompile(`PASS_?(WORD|WD|WORT|PHRASE|CODE)|ONE_TIME_CODE|KENNWORT|MOT_DE_PASSE|CONTRASE|WACHTWOORD|` +
		`(^|_)(PASS|PWD?|OTP|PIN|SENHA)\d*(_|$)`)
	fieldName   = regexp.MustCompile(`\[@?name=["']?([^"'\]]+)["']?\]$`)
	fieldID     = regexp.MustCompile(`#([\w-]+)$|\[@?id=["']?([^"'\]]+)["']?\]$`)
	lastElement = regexp.MustCompile(`(\[[^\]]*\]|[^\s>/\[])*$`)
)

// A password is the text that one visit to a password field left in it.
type password struct {
	field, text string
	at          step
	params      *builtin.Type // of the step that types it
	stray       *step         // a key that changed the field after text was recorded
}

// secrets keeps passwords out of the sequence (REC-7).
type secrets struct {
	all      []*password
	typing   *password // of the field that has focus
	previous *password // of the field that was changed last
}

func (s *secrets) leave() { s.typing = nil }

// inField reports whether selector is that of the password field that has focus.
func (s *secrets) inField(selector string) bool {
	return s.typing != nil && s.typing.params.Selector.Text == selector
}

func (s *secrets) holds(text string) bool {
	return slices.ContainsFunc(s.all, func(x *password) bool { return strings.Contains(x.text, text) })
}

// swallows reports whether a key edits a password, so that the field's next change stands for it.
func (s *secrets) swallows(at step, chord []string) bool {
	switch {
	case s.typing == nil:
		return false
	case at.Key == "Enter", at.Key == "Tab", at.Key == "Escape":
		s.leave()
		return false
	}
	shortcut := slices.Contains(chord, "Control") || slices.Contains(chord, "Meta")
	edits := at.Key == "Backspace" || at.Key == "Delete" ||
		utf8.RuneCountInString(at.Key) == 1 && (!shortcut || strings.ContainsAny(at.Key, "vVxX"))
	if edits {
		s.typing.stray = &at
	}
	return edits
}

func (s *secrets) faults() []error {
	var faults []error
	for _, x := range s.all {
		if x.stray != nil {
			faults = append(faults, &Error{x.stray.line, x.stray.number,
				"this key edits a password; put the whole password in one change step"})
		}
	}
	return faults
}

// typeSecret converts a change if it is to a password field, or repeats the
// password that was just typed, as a field for confirming it does.
func (c *converter) typeSecret(s step, selector string) bool {
	k := &c.secrets
	field, isSecret := secretField(s.selectors)
	if k.inField(selector) {
		k.typing.text, k.typing.stray = s.Value, nil // the Recorder saves partial text too
		return true
	}
	if !isSecret && (k.previous == nil || k.previous.text != s.Value) {
		k.typing, k.previous = nil, nil
		return false
	}
	k.typing = &password{field: field, text: s.Value, at: s, params: &builtin.Type{}}
	c.typeInto(s, selector, k.typing.params)
	k.all, k.previous = append(k.all, k.typing), k.typing
	return true
}

// nameSecrets gives each distinct password a variable of its own.
func (c *converter) nameSecrets() {
	var named secret.Passwords
	for _, x := range c.secrets.all {
		if x.text == "" {
			continue
		}
		variable, isNew := named.Add(x.text, x.field)
		if isNew {
			c.warnings = append(c.warnings, x.at.place()+"the password was left out; set "+variable+" to run the sequence")
		}
		x.params.Text = secret.Token(variable)
	}
}

// secretField returns the field's name or id in upper snake case, and whether it holds a password.
func secretField(selectors []chain) (field string, isSecret bool) {
	var name, id string
	for _, alternative := range selectors {
		kind, body := splitKind(alternative[len(alternative)-1])
		if kind == "text" {
			continue
		}
		if kind != "aria" {
			body = lastElement.FindString(body)
			name, id = cmp.Or(name, captured(fieldName, body)), cmp.Or(id, captured(fieldID, body))
		}
		isSecret = isSecret || secretWord.MatchString(secret.UpperSnake(body))
	}
	return cmp.Or(secret.UpperSnake(name), secret.UpperSnake(id)), isSecret
}

func captured(pattern *regexp.Regexp, text string) string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return cmp.Or(m[1:]...)
	}
	return ""
}
