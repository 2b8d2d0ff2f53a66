package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/wording"
)

var (
	enginePrefix = regexp.MustCompile(`^([A-Za-z][\w-]*)=\s*`)
	regexLiteral = regexp.MustCompile(`^/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])+)/([dgimsuvy]*)`)
)

// parsePart reads the part that s starts with. rest is empty or starts with >>.
func parsePart(s string, relative bool) (part Part, rest string, err error) {
	part.Engine = EngineCSS
	if m := enginePrefix.FindStringSubmatch(s); m != nil {
		part.Engine, s = m[1], s[len(m[0]):]
	}
	switch part.Engine {
	case EngineCSS:
		return parseCSS(s, relative)
	case EngineRole:
		part, rest, err = parseRole(s)
	case EngineLabel, EngineText, EnginePlaceholder, EngineAlt, EngineTitle:
		part.Text, rest, err = parseMatch(s, ">>")
	case EngineNth:
		part.Index, rest, err = parseIndex(s, relative)
	case EngineTestID:
		var id *Text
		if id, rest, err = parseText(s, ">>"); err == nil {
			if part.Value = id.Value; id.Value == "" {
				err = errors.New("the test id is empty")
			}
		}
	case EngineXPath:
		part.Value, rest, err = cutXPath(s)
	default:
		known := []string{EngineRole, EngineLabel, EngineText, EnginePlaceholder, EngineAlt, EngineTitle, EngineTestID, EngineXPath, EngineNth}
		err = fmt.Errorf("%s= is not one of %s=%s", part.Engine, strings.Join(known, "=, "), wording.Hint(part.Engine, known))
	}
	if rest = strings.TrimLeft(rest, spaces); err == nil && rest != "" && !strings.HasPrefix(rest, ">>") {
		err = fmt.Errorf("unexpected %s; put >> between the parts of a selector", show(rest))
	}
	return part, rest, err
}

// parseText reads a quoted text, or a bare one that runs up to stop. Quotes and
// brackets within a bare text are ordinary characters.
func parseText(s, stop string) (text *Text, rest string, err error) {
	if s != "" && isQuote(s[0]) {
		value, rest, err := unquote(s)
		return &Text{Value: value, Exact: true}, rest, err
	}
	bare, _, _ := strings.Cut(s, stop)
	if trim(bare) == "" {
		return nil, "", errors.New(`nothing follows "="`)
	}
	return &Text{Value: trim(bare)}, s[len(bare):], nil
}

// parseMatch is parseText for a text that may be a regex.
func parseMatch(s, stop string) (text *Text, rest string, err error) {
	m := regexLiteral.FindStringSubmatch(s)
	if m == nil || strings.Contains(m[0], ">>") {
		return parseText(s, stop)
	}
	if rest = strings.TrimLeft(s[len(m[0]):], spaces); rest != "" && !strings.HasPrefix(rest, stop) {
		return parseText(s, stop)
	}
	text = &Text{Regex: &Regex{Source: m[1], Flags: m[2]}}
	if !strings.Contains(m[0], stop) {
		text.Value = m[0]
	}
	return text, rest, nil
}

func parseIndex(s string, relative bool) (index int, rest string, err error) {
	if !relative {
		return 0, "", errors.New("nth= picks among the matches of a part before it, as in li >> nth=0")
	}
	number, _, _ := strings.Cut(s, ">>")
	if index, err = strconv.Atoi(trim(number)); err != nil {
		return 0, "", fmt.Errorf("nth= takes a whole number, from 0 or back from -1, not %s", show(trim(number)))
	}
	return index, s[len(number):], nil
}

// cutXPath reads an XPath, whose strings have no escapes.
func cutXPath(s string) (path, rest string, err error) {
	var open []byte
	i := 0
	for ; i < len(s) && (len(open) > 0 || !strings.HasPrefix(s[i:], ">>")); i++ {
		switch c := s[i]; c {
		case '"', '\'':
			n := strings.IndexByte(s[i+1:], c)
			if n < 0 {
				return "", "", unclosed(c)
			}
			i += n + 1
		case '(', '[':
			open = append(open, c)
		case ')', ']':
			if len(open) == 0 || closer(open[len(open)-1]) != c {
				return "", "", unopened(c)
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return "", "", unclosed(open[len(open)-1])
	}
	if path = trim(s[:i]); path == "" {
		return "", "", errors.New(`nothing follows "="`)
	}
	return path, s[i:], nil
}
