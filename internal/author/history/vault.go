package history

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/secret"
)

// minEmbedded is the length from which a password is looked for anywhere in longer text.
const minEmbedded = 6

// A Secret is text that an environment variable stands for.
type Secret struct {
	Variable, Text string
	// Holds says what to set the variable to, unless that is a typed password.
	Holds string

	finder *secret.Finder // nil if it is hidden only where it was met
}

// A vault names the secrets of a session. No two texts share a variable.
type vault struct {
	all    []Secret       // longest first; of two for one text, the one that is written
	masker *secret.Masker // for errors
	// unsought is set from when a secret gets a finder until the earlier calls have been searched for it.
	unsought bool
}

func (v *vault) byText(text string) (Secret, bool) {
	return v.first(func(s Secret) bool { return s.Text == text })
}

func (v *vault) byVariable(name string) (Secret, bool) {
	return v.first(func(s Secret) bool { return strings.EqualFold(s.Variable, name) }) // as on Windows
}

func (v *vault) first(fits func(Secret) bool) (Secret, bool) {
	if i := slices.IndexFunc(v.all, fits); i >= 0 {
		return v.all[i], true
	}
	return Secret{}, false
}

// name returns the variable that s.Text has, or else gives it s.Variable, numbered if that is taken.
func (v *vault) name(s Secret) string {
	if i := slices.IndexFunc(v.all, func(known Secret) bool { return known.Text == s.Text }); i >= 0 {
		v.unsought = v.unsought || v.all[i].finder == nil && s.finder != nil
		v.all[i].finder = cmp.Or(v.all[i].finder, s.finder)
		return v.all[i].Variable
	}
	base := s.Variable
	for n := 2; ; n++ {
		if _, taken := v.byVariable(s.Variable); !taken {
			break
		}
		s.Variable = fmt.Sprintf("%s_%d", base, n)
	}
	v.add(s)
	return s.Variable
}

func (v *vault) add(s Secret) {
	v.all = slices.Insert(slices.Clone(v.all), 0, s) // a copy, since hiding may add while it reads
	slices.SortStableFunc(v.all, func(a, b Secret) int { return len(b.Text) - len(a.Text) })
	v.unsought = v.unsought || s.finder != nil
	if s.finder != nil && len(s.Text) >= minEmbedded {
		v.masker = cmp.Or(v.masker, secret.New())
		v.masker.Add(s.Text)
	}
}

var encodingPhrases = map[secret.Encoding]string{
	secret.URLEncoded: "%s, percent-encoded",
	secret.Escaped:    "%s, escaped as within quotes",
	secret.Base64:     "the base64 text that has %s in it",
}

// hide returns text with a token in place of each secret. No token can encode, so an
// encoded secret gets a variable of its own, and the text replays byte for byte.
func (v *vault) hide(text string) string { return v.replace(text, v.variableOf) }

func (v *vault) variableOf(s Secret, spelling string, encoding secret.Encoding) string {
	if encoding == secret.Plain {
		return s.Variable
	}
	return v.name(Secret{Variable: s.Variable + "_" + string(encoding), Text: spelling, Holds: fmt.Sprintf(encodingPhrases[encoding], s.Variable)})
}

var contentInSelector = regexp.MustCompile(`\btext=|:[\w-]*text[\w-]*\(|\brole=\w+\[|\[value\b`)

// hideInSelector is hide for the part of a selector that matches what the page shows. A weak
// password may be the id of its field, as password1 is, or a word of its label, and stays there.
func (v *vault) hideInSelector(selector string) string {
	at := contentInSelector.FindStringIndex(selector)
	if at == nil {
		return selector
	}
	return selector[:at[0]] + v.replace(selector[at[0]:], func(s Secret, spelling string, encoding secret.Encoding) string {
		if plainWord.MatchString(s.Text) && !distinctive.MatchString(s.Text) {
			return ""
		}
		return v.variableOf(s, spelling, encoding)
	})
}

// hideInProse is hide for text that is never run.
func (v *vault) hideInProse(text string) string {
	return v.replace(text, func(s Secret, _ string, _ secret.Encoding) string { return s.Variable })
}

// holdsEncoded reports whether text has a secret that the secret's own token cannot stand for.
func (v *vault) holdsEncoded(text string) (found bool) {
	v.replace(text, func(s Secret, _ string, encoding secret.Encoding) string {
		found = found || encoding != secret.Plain
		return s.Variable
	})
	return found
}

// replace leaves a spelling for which variableFor gives "".
func (v *vault) replace(text string, variableFor func(s Secret, spelling string, encoding secret.Encoding) string) string {
	for _, s := range v.all {
		if s.finder == nil {
			continue
		}
		if text == s.Text {
			return secret.Token(s.Variable)
		}
		text = interp.MapLiterals(text, func(literal string) string {
			var out strings.Builder
			done := 0
			for _, at := range s.finder.All(literal) {
				if !s.isMeant(literal[:at.Start], literal[at.End:]) {
					continue
				}
				if variable := variableFor(s, literal[at.Start:at.End], at.Encoding); variable != "" {
					out.WriteString(literal[done:at.Start])
					out.WriteString(secret.Token(variable))
					done = at.End
				}
			}
			return out.String() + literal[done:]
		})
	}
	return text
}

var (
	passwordKey = regexp.MustCompile(`(?i)(pass\w*|pwd?|pin|secret|code|otp)\\?["']?\s*[=:]\s*\\?["']?$`)
	valueEnd    = regexp.MustCompile(`^($|[\s&"'\\,;}#])`)
	plainWord   = regexp.MustCompile(`^[A-Za-z]+$`)
	keyEnd      = regexp.MustCompile(`^(=|\\?["']\s*:)`)
)

// isMeant reports whether the secret's text, between these two, is the secret. A short one
// is so only as the value of a key such as "pin", and "password" is not where it is itself a key.
func (s Secret) isMeant(before, after string) bool {
	if len(s.Text) < minEmbedded {
		return passwordKey.MatchString(before[max(0, len(before)-40):]) && valueEnd.MatchString(after)
	}
	return !plainWord.MatchString(s.Text) || !keyEnd.MatchString(after)
}
