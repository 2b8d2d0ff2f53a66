package secret

import (
	"encoding/base64"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/jsonv"
)

const (
	// A secret of fewer bytes than this turns up by chance in other words, and in base64.
	minDistinct = 6
	// One of fewer characters than this turns up by chance across words, as test123 does in "Test 123".
	minFolded = 10
	// maxWord is the length of "password". A plain word up to it is also a label or a name in another case.
	maxWord = 8
	never   = math.MaxInt32
)

// A form is one text to look for.
type form struct {
	text    string
	enough  enough
	literal literal // of a form that is too short or too common to be known once folded
}

// A literal is a form that must be in the text as it is.
type literal struct {
	text      string
	anyCase   bool
	wholeWord bool
}

// enough says how many of a form's first characters give it away. Less than a window is never found.
type enough struct {
	atEllipsis int // where the text says that it was cut
	atWordEnd  int // where it may have been, as by a maxlength
	anywhere   int
}

var (
	ofRandom = enough{atEllipsis: 4, atWordEnd: 8, anywhere: 12}
	ofWords  = enough{atEllipsis: 4, atWordEnd: 12, anywhere: 24} // "password" is not password123 cut short
	noPart   = enough{never, never, never}
)

func (e enough) or(other enough) enough {
	return enough{min(e.atEllipsis, other.atEllipsis), min(e.atWordEnd, other.atWordEnd), min(e.anywhere, other.anywhere)}
}

// publicStart matches what a secret shares with text that is none: a URL's
// origin, or up to its password; the first line of a key; the scheme of a credential.
var publicStart = regexp.MustCompile(`^(?:[a-zA-Z][\w+.-]*://(?:[^/@:]*:[^/@]*@|[^/@]*(?:/|$))?|-----[A-Z0-9 ]+-----|(?:Bearer|Basic|Token) )`)

func enoughOf(text string) enough {
	public := publicStart.FindString(text)
	if strings.HasSuffix(public, "@") {
		public = public[:strings.LastIndexByte(public, ':')]
	}
	e := ofWords
	if startsRandom(text[len(public):]) {
		e = ofRandom
	}
	n := foldedLength(public)
	return enough{n + e.atEllipsis, n + e.atWordEnd, n + e.anywhere}
}

func foldedLength(text string) int { return utf8.RuneCountInString(folded(text)) }

// startsRandom reports whether text starts with letters among digits, or with a capital inside a word.
func startsRandom(text string) bool {
	start := text[:min(len(text), ofRandom.atWordEnd)]
	previous := ' '
	for _, r := range start {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			return true
		}
		previous = r
	}
	return strings.ContainsFunc(start, unicode.IsLetter) && strings.ContainsFunc(start, unicode.IsDigit)
}

var plainWord = regexp.MustCompile(`^(?:[A-Za-z][a-z]*|[A-Z]+)$`)

func isShortWord(text string) bool { return len(text) <= maxWord && plainWord.MatchString(text) }

func (e entry) forms() (forms []form) {
	if e.verbatim {
		for _, b := range base64Forms(e.text) {
			forms = append(forms, form{text: b.text, enough: enough{never, never, b.certain}})
		}
		return append(forms, form{text: e.text, enough: noPart, literal: literal{text: e.text}})
	}
	for _, text := range spellings(e.text) {
		f := form{text: text, enough: noPart}
		if !e.compound {
			f.enough = enoughOf(text)
		}
		length := foldedLength(text)
		switch {
		case len(folded(text)) < minDistinct:
			f.literal = literal{text: text, wholeWord: len(e.text) < minDistinct}
		case length < minFolded && !strings.ContainsFunc(text, unicode.IsSpace):
			f.literal = literal{text: text, anyCase: !isShortWord(text)}
		default:
			f.enough.anywhere = min(f.enough.anywhere, length)
		}
		forms = append(forms, f)
	}
	if e.compound {
		return forms
	}
	inBytes := enoughOf(e.text)
	for _, b := range base64Forms(e.text) {
		forms = append(forms, form{text: b.text, enough: enough{inBytes.atEllipsis*4/3 + 1, inBytes.atWordEnd*4/3 + 1, min(inBytes.anywhere*4/3, b.certain)}})
	}
	return forms
}

// spellings returns a secret, and what else it may be once the escapes of a text that holds it are undone.
func spellings(secret string) []string {
	all := []string{secret}
	add := func(text string) {
		if text = strings.TrimSpace(text); len(text) >= min(len(secret), minDistinct) && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	// What looks like an escape in the secret is undone with the others, and a last backslash takes what follows it.
	text := secret
	for range maxEscapings {
		text = unescape(text)
		add(text)
		add(strings.TrimSuffix(text, `\`))
	}
	for _, text := range slices.Clone(all) {
		add(strings.ReplaceAll(text, " ", "+"))  // as a form is sent
		add(strings.ReplaceAll(text, "+", " "))  // as a query that was not encoded is read
		add(strings.ReplaceAll(text, "ß", "ss")) // in upper case it is two letters
	}
	return all
}

// A base64Form is a secret as it is at the end of base64. With more to follow, only the certain characters are there.
type base64Form struct {
	text    string
	certain int
}

// base64Forms returns a secret as it is, in JSON and in a query, after 0, 1 and 2 other bytes.
func base64Forms(secret string) (forms []base64Form) {
	if len(secret) < minDistinct {
		return nil
	}
	quoted := jsonv.NewString(secret).String()
	for _, text := range slices.Compact([]string{quoted[1 : len(quoted)-1], secret, url.QueryEscape(secret)}) {
		for before := range 3 {
			data := append(make([]byte, before), text...)
			// Characters that share bits with a neighbouring byte are not certain.
			first, last := (before*8+5)/6, len(data)*8/6
			for _, encoded := range slices.Compact([]string{base64.StdEncoding.EncodeToString(data), base64.URLEncoding.EncodeToString(data)}) {
				forms = append(forms, base64Form{encoded[first:], last - first})
			}
		}
	}
	return forms
}
