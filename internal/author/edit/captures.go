package edit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/author/history"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
)

// A Rewrite is a literal that became a token. It does not quote the literal, which may be a secret.
type Rewrite struct {
	Place
	Param string `json:"param"`
	Token string `json:"token"`
}

const minSubstring = 4

// A capture is one value that a saveAs stored, or a part of one.
type capture struct {
	variable, path string
	value          jsonv.Value
}

func (c capture) token() string { return "{{var:" + c.path + "}}" }

// captures are in the order of preference: the latest variable first.
type captures []capture

func (known captures) without(variable string) captures {
	return slices.DeleteFunc(slices.Clone(known), func(c capture) bool { return c.variable == variable })
}

// unreadBy drops the variables that the tokens in value read.
func (known captures) unreadBy(value jsonv.Value) captures {
	value.EachString(func(text string) {
		for _, token := range interp.Tokens(text) {
			known = known.without(token.Name)
		}
	})
	return known
}

func (known captures) with(variable string, value jsonv.Value) captures {
	var added captures
	added.walk(variable, variable, withoutBoilerplate(value))
	return append(added, known.without(variable)...)
}

var plainHeader = regexp.MustCompile(`^(content-.*|access-control-.*|accept-.*|cache-control|connection|date|keep-alive|server|transfer-encoding|vary|x-content-type-options)$`)

// withoutBoilerplate drops the parts of a response that equal a later literal only by chance.
func withoutBoilerplate(value jsonv.Value) jsonv.Value {
	if value.Get("statusText").IsZero() || value.Get("durationMs").IsZero() {
		return value
	}
	headers := slices.DeleteFunc(slices.Clone(value.Get("headers").Members()), func(m jsonv.Member) bool { return plainHeader.MatchString(m.Key) })
	return jsonv.NewObject().With("body", value.Get("body")).With("headers", jsonv.NewObject(headers...))
}

func (known *captures) walk(variable, path string, value jsonv.Value) {
	if !common(value) {
		*known = append(*known, capture{variable, path, value})
	}
	if inner, err := value.Parsed(); err == nil { // a path descends into JSON text
		value = inner
	}
	if value.Kind() == jsonv.Array && value.HoldsOver(jsonv.MaxUnfolded) || value.Len() > jsonv.MaxUnfolded {
		return
	}
	for i, item := range value.Items() {
		known.walk(variable, path+"."+strconv.Itoa(i), item)
	}
	for _, m := range value.Members() {
		switch {
		case strings.ContainsAny(m.Key, "{}'"): // no token can spell it
		case m.Key == "" || strings.ContainsAny(m.Key, ".[] "):
			known.walk(variable, path+"['"+m.Key+"']", m.Value)
		default:
			known.walk(variable, path+"."+m.Key, m.Value)
		}
	}
}

var commonText = regexp.MustCompile(`^(|true|false|null|undefined|\[\]|\{\}|[0-5]|10|100|20[0-24]|30[1-478]|40[013-59]|410|422|429|50[0-4])$`)

// common reports whether a value is too ordinary to have come from one place. Objects are matched by their parts.
func common(value jsonv.Value) bool {
	return value.IsZero() || value.Kind() == jsonv.Object || value.Kind() == jsonv.Array || commonText.MatchString(value.Text())
}

// rewrite returns a call's parameters with tokens in place of captured literals.
func (known captures) rewrite(table *step.Table, call history.Entry, at Place) (jsonv.Value, []Rewrite) {
	params := call.Params
	resolved := table.ResolveCall(call.Tool, params)
	if resolved.Def == nil || len(known) == 0 {
		return params, nil
	}
	var rewrites []Rewrite
	for _, p := range resolved.Def.Params {
		value, given := params.Lookup(p.Name)
		if !given || p.Literal || p.Enum != nil || !history.IsData(resolved, p.Name) {
			continue
		}
		usable := known
		if p.Role == param.Expected { // a value compared with itself would always pass
			for _, key := range resolved.Keys(param.Actual) {
				usable = usable.unreadBy(params.Get(key))
			}
		}
		report := func(c capture) {
			if rewrite := (Rewrite{at, p.Name, c.token()}); !slices.Contains(rewrites, rewrite) {
				rewrites = append(rewrites, rewrite)
			}
		}
		params = params.With(p.Name, usable.replace(usable.reclaim(value, call.Secrets, report), report))
	}
	return params, rewrites
}

// reclaim puts a capture's token in place of the {{env:}} of a credential that was captured, since each run gets its own.
func (known captures) reclaim(value jsonv.Value, secrets []history.Secret, report func(capture)) jsonv.Value {
	for _, s := range secrets {
		for _, c := range known {
			if s.Holds == "" || !strings.HasSuffix(c.value.Text(), s.Text) { // the capture may have its scheme
				continue
			}
			hidden := strings.TrimSuffix(c.value.Text(), s.Text) + secret.Token(s.Variable)
			value, _ = value.MapStrings(func(text jsonv.Value) (jsonv.Value, error) { // it returns no error
				if text.Str() == hidden && c.value.Kind() != jsonv.String || !strings.Contains(text.Str(), hidden) {
					return text, nil
				}
				report(c)
				return jsonv.NewString(strings.ReplaceAll(text.Str(), hidden, c.token())), nil
			})
		}
	}
	return value
}

func (known captures) replace(value jsonv.Value, report func(capture)) jsonv.Value {
	if i := slices.IndexFunc(known, func(c capture) bool { return jsonv.Equal(c.value, value) }); i >= 0 {
		report(known[i])
		return jsonv.NewString(known[i].token())
	}
	switch value.Kind() {
	case jsonv.String:
		return jsonv.NewString(interp.MapLiterals(value.Str(), func(text string) string {
			return known.replaceWithin(text, text == value.Str(), report)
		}))
	case jsonv.Array:
		items := slices.Clone(value.Items())
		for i := range items {
			items[i] = known.replace(items[i], report)
		}
		return jsonv.NewArray(items...)
	default:
		for _, m := range value.Members() {
			value = value.With(m.Key, known.replace(m.Value, report))
		}
		return value
	}
}

// replaceWithin replaces the longest capture in text, then those on either side of it.
// If text is a whole string, a number may not take all of it: the token would change its type.
func (known captures) replaceWithin(text string, whole bool, report func(capture)) string {
	var best capture
	at, length := -1, 0
	for _, c := range known {
		part := c.value.Text()
		if len(part) <= length || utf8.RuneCountInString(part) < minSubstring || whole && part == text {
			continue
		}
		if i := indexOf(text, part); i >= 0 {
			best, at, length = c, i, len(part)
		}
	}
	if at < 0 {
		return text
	}
	before := known.replaceWithin(text[:at], false, report)
	report(best)
	return before + best.token() + known.replaceWithin(text[at+length:], false, report)
}

// indexOf finds part where it does not split a number, as 1873 would the port 41873.
func indexOf(text, part string) int {
	splits := func(at int) bool { return at > 0 && at < len(text) && isDigit(text[at-1]) && isDigit(text[at]) }
	for from := 0; ; {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return -1
		}
		if from += i; !splits(from) && !splits(from+len(part)) {
			return from
		}
		from++
	}
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
