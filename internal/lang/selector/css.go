package selector

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func parseCSS(s string, relative bool) (part Part, rest string, err error) {
	i, end := 0, 0 // end leaves out trailing spaces, but not escaped ones
	for i < len(s) && !strings.HasPrefix(s[i:], ">>") {
		n, err := unitLen(s[i:], 0)
		if err != nil {
			return part, "", err
		}
		if !isSpace(s[i]) {
			end = i + n
		}
		i += n
	}
	css := s[:end]
	if css == "" {
		return part, "", errors.New("one of its parts is empty")
	}
	if relative {
		css = withoutScope(css)
	}
	list, err := reader{}.list(css, relative)
	if err != nil {
		return part, "", err
	}
	part = Part{Engine: EngineCSS, Value: css}
	if hasTextFilter(css) || slices.ContainsFunc(list, startsAtSibling) {
		part = Part{Engine: EngineCSS, List: list}
	}
	if part.Deep, err = (reader{deep: true}).list(css, relative); err != nil {
		part.Deep = list // the browser forgives more within :is() than the reader does
	}
	return part, s[i:], nil
}

// startsAtSibling reports whether a chain leads away from its root. The browser searches only below one, and would find nothing.
func startsAtSibling(chain []Compound) bool {
	return chain[0].Combinator == "+" || chain[0].Combinator == "~"
}

// withoutScope returns ":scope + a" as "+ a" if it will be taken apart, since every element is its own :scope when asked alone.
func withoutScope(css string) string {
	rest, scoped := strings.CutPrefix(css, ":scope")
	rest = skipBlank(rest)
	if scoped && (strings.IndexAny(rest, "+~") == 0 || strings.HasPrefix(rest, ">") && hasTextFilter(rest)) {
		return rest
	}
	return css
}

// A reader takes CSS apart as far as its text filters need or, if deep, into every selector that it nests.
type reader struct{ deep bool }

func (r reader) opens(name, arg string) bool {
	return isTextFilter(name) || hasTextFilter(arg) || r.deep && slices.Contains([]string{"has", "is", "where", "not"}, name)
}

// list reads comma-separated alternatives, which may start with a combinator if relative.
func (r reader) list(s string, relative bool) ([][]Compound, error) {
	var list [][]Compound
	var chain []Compound
	for {
		combinator := ""
		if len(chain) > 0 {
			combinator = " "
		}
		if s = skipBlank(s); s != "" && strings.IndexByte(">+~", s[0]) >= 0 {
			if len(chain) == 0 && !relative {
				return nil, fmt.Errorf("nothing comes before %q", s[:1])
			}
			combinator, s = s[:1], skipBlank(s[1:])
		}
		if endsCompound(s) {
			if combinator == "" {
				return nil, errors.New("a comma needs a selector on each side")
			}
			return nil, fmt.Errorf("a selector must follow %q", combinator)
		}
		compound, rest, err := r.compound(s)
		if err != nil {
			return nil, err
		}
		compound.Combinator = combinator
		chain = append(chain, compound)
		if s = skipBlank(rest); s == "" {
			return append(list, chain), nil
		}
		if s[0] == ',' {
			list, chain, s = append(list, chain), nil, s[1:]
		}
	}
}

func endsCompound(s string) bool { return s == "" || strings.IndexByte(spaces+",>+~", s[0]) >= 0 }

func (r reader) compound(s string) (compound Compound, rest string, err error) {
	compound.Filters = []Filter{}
	var css strings.Builder
	for !endsCompound(s) {
		name, arg, after := cutPseudo(s)
		if !r.opens(name, arg) {
			css.WriteString(s[:len(s)-len(after)])
			s = after
			continue
		}
		filter, err := r.filter(name, arg)
		if err != nil {
			return compound, "", err
		}
		// What follows must start a new test, or it would join the name before the filter.
		if s = after; !endsCompound(s) && strings.IndexByte(".#[:", s[0]) < 0 {
			return compound, "", fmt.Errorf("unexpected %s after :%s()", show(s), name)
		}
		compound.Filters = append(compound.Filters, filter)
	}
	if compound.CSS = css.String(); compound.CSS == "" {
		compound.CSS = "*"
	}
	return compound, s, nil
}

// cutPseudo takes a pseudo-class, with its argument if any, off the start of s.
// Where s starts with something else it takes one unit, and name is empty. A
// pseudo-element's name keeps its second colon.
func cutPseudo(s string) (name, arg, rest string) {
	if s[0] != ':' {
		return "", "", s[len(next(s)):]
	}
	i := 1
	if strings.HasPrefix(s, "::") {
		i++
	}
	for i < len(s) && isNameByte(s[i]) {
		i++
	}
	name, rest = strings.ToLower(s[1:i]), s[i:]
	if strings.HasPrefix(rest, "(") {
		group := next(rest)
		arg, rest = strings.TrimSuffix(group[1:], ")"), rest[len(group):]
	}
	return name, arg, rest
}

func isTextFilter(name string) bool { return name == "has-text" || name == "text" || name == "text-is" }

func hasTextFilter(css string) bool {
	for css != "" {
		name, arg, rest := cutPseudo(css)
		if isTextFilter(name) || hasTextFilter(arg) {
			return true
		}
		css = rest
	}
	return false
}

func (r reader) filter(name, arg string) (filter Filter, err error) {
	switch name {
	case "has-text":
		filter.Kind = FilterHasText
	case "text", "text-is":
		filter.Kind = FilterText
	case "not":
		filter.Kind = FilterNot
	case "is", "where":
		filter.Kind = FilterIs
	case "has":
		filter.Kind = FilterHas
	default:
		return filter, fmt.Errorf("a text filter cannot stand inside :%s()", name)
	}
	if !isTextFilter(name) {
		filter.List, err = r.list(arg, filter.Kind == FilterHas)
		return filter, err
	}
	if arg = trim(arg); arg == "" || !isQuote(arg[0]) {
		return filter, fmt.Errorf("the text must be in quotes, as in :%s(%s)", name, Quote(arg))
	}
	var rest string
	if filter.Text, rest, err = unquote(arg); err == nil && rest != "" {
		err = fmt.Errorf(":%s() takes one quoted text, but %s follows it", name, show(rest))
	}
	return filter, err
}
