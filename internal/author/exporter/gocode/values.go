package gocode

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
)

// quote returns a string literal. Text of several lines, such as a script, keeps them.
func quote(text string) string {
	if strings.Contains(strings.TrimSpace(text), "\n") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return step.Quote(text)
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

// maxInline is the most that a composite literal holds on one line.
const maxInline = 80

func composite(kind string, items []string) string {
	if inline := strings.Join(items, ", "); len(inline) <= maxInline && !strings.Contains(inline, "\n") {
		return kind + "{" + inline + "}"
	}
	return kind + "{\n" + strings.Join(items, ",\n") + ",\n}"
}

func patterns(list jsonv.Value) (all []string) {
	for _, item := range list.Items() {
		all = append(all, item.Str())
	}
	return all
}

// expression writes a JSON value, and leaves its strings to text.
func expression(v jsonv.Value, text func(string) string) string {
	var items []string
	switch v.Kind() {
	case jsonv.String:
		return text(v.Str())
	case jsonv.Bool:
		return v.String()
	case jsonv.Number:
		if strconv.FormatFloat(v.Num(), 'f', -1, 64) != v.String() || len(v.String()) > 15 { // it would not be sent as it is written
			return call("json.Number", quote(v.String()))
		}
		return v.String()
	case jsonv.Array:
		for _, item := range v.Items() {
			items = append(items, expression(item, text))
		}
		return composite("[]any", items)
	case jsonv.Object:
		for _, m := range v.Members() {
			items = append(items, quote(m.Key)+": "+expression(m.Value, text))
		}
		return composite("seqtest.Args", items)
	}
	return "nil"
}

// value writes a value whose tokens are replaced. A string that is one token has the type of that.
func (g *generator) value(v jsonv.Value) string {
	return expression(v, func(text string) string {
		if !interp.WholeToken(text) {
			return g.text(text)
		}
		switch t := interp.Tokens(text)[0]; t.Kind {
		case interp.Var:
			return variable(pathOf(t))
		case interp.Timestamp:
			return timestamp(t)
		case interp.Args:
			if !isSorted(g.argument(t)) {
				return rawJSON(g.argument(t))
			}
			return expression(g.argument(t), quote)
		default:
			return g.text(text)
		}
	})
}

// body writes a value that is sent, with its keys in their order. Those of a Go map would be sorted.
func (g *generator) body(v jsonv.Value) string {
	if isSorted(v) {
		return g.value(v)
	}
	literal := true
	v.EachString(func(text string) {
		literal = literal && !step.HasToken(text) && !strings.Contains(text, appHost)
	})
	if literal {
		return rawJSON(v)
	}
	g.warn("the test sends the keys of this body in sorted order, and not as they are written")
	return g.value(v)
}

func rawJSON(v jsonv.Value) string {
	if text := v.String(); strconv.CanBackquote(text) {
		return call("json.RawMessage", "`"+text+"`")
	}
	return call("json.RawMessage", strconv.Quote(v.String()))
}

// isSorted reports whether the keys of every object in a value are in order.
func isSorted(v jsonv.Value) bool {
	for i, m := range v.Members() {
		if i > 0 && v.Members()[i-1].Key > m.Key || !isSorted(m.Value) {
			return false
		}
	}
	return !slices.ContainsFunc(v.Items(), func(item jsonv.Value) bool { return !isSorted(item) })
}

// mayNotBeText reports whether a value holds a string that is one token, which may stand for another type.
func (g *generator) mayNotBeText(v jsonv.Value) (may bool) {
	v.EachString(func(text string) {
		if !interp.WholeToken(text) {
			return
		}
		t := interp.Tokens(text)[0]
		if t.Kind == interp.Args {
			value, _ := interp.Scope{Args: g.args}.Expand(jsonv.NewString(text)) // it is refused where it is written
			may = may || value.Kind() != jsonv.String
		}
		may = may || t.Kind == interp.Var || t.Kind == interp.Timestamp
	})
	return may
}

// text writes a string, with its tokens and the app's origin replaced.
func (g *generator) text(text string) string {
	var parts []string
	var literal string
	flush := func() {
		if literal != "" {
			parts = append(parts, quote(literal))
		}
		literal = ""
	}
	add := func(code string) {
		flush()
		parts = append(parts, code)
	}
	if before, after, found := strings.Cut(text, appOrigin); found {
		literal, text = before, after
		add("origin")
	} else if strings.Contains(text, appHost) {
		g.refuse("a URL of the app cannot hold a user name or password in Go; send an Authorization header")
	}
	for _, t := range interp.Tokens(text) {
		var before string
		before, text, _ = strings.Cut(text, t.Text)
		literal += before
		switch t.Kind {
		case interp.Var:
			add(variable(pathOf(t)) + ".String()")
		case interp.Timestamp:
			add(call("fmt.Sprint", timestamp(t)))
		case interp.Unique:
			add("s.Unique()")
		case interp.Env:
			add(call("env", quote(t.Name)))
		case interp.Args:
			literal += g.argument(t).Text()
		}
	}
	literal += text
	flush()
	if parts == nil {
		return `""`
	}
	return strings.Join(parts, " + ")
}

func variable(path string) string { return call("s.Var", quote(path)) }

func pathOf(t interp.Token) string {
	_, path, _ := strings.Cut(strings.TrimSuffix(t.Text, "}}"), "var:")
	return strings.TrimSpace(path)
}

func timestamp(t interp.Token) string {
	offset, _ := interp.Scope{}.Expand(jsonv.NewString(t.Text)) // the step's tokens have been checked
	if offset.Num() == 0 {
		return "timestamp"
	}
	return fmt.Sprintf("timestamp%+d", int64(offset.Num()))
}

func (g *generator) argument(t interp.Token) jsonv.Value {
	value, err := interp.Scope{Args: g.args}.Expand(jsonv.NewString(t.Text))
	if err != nil {
		g.refuse("%v", err)
	}
	return value
}

// lastKey cuts a path before its last key, unless that may be an index or a length.
var lastKey = regexp.MustCompile(`^(.+)(?:\.([^.\[\]0-9][^.\[\]]*)|\['([^']*)'\]|\["([^"]*)"\])$`)

// fromEnd matches an index that counts from the end of a list.
var fromEnd = regexp.MustCompile(`^-\d+$`)

// asSchemaCheck restates an assert that a key does not exist as one about its object, since Session.Var fails on a missing key.
func asSchemaCheck(params jsonv.Value) jsonv.Value {
	left := params.Get("left").Str()
	if !interp.WholeToken(left) || interp.Tokens(left)[0].Kind != interp.Var {
		return params
	}
	cut := lastKey.FindStringSubmatch(pathOf(interp.Tokens(left)[0]))
	if cut == nil || cut[2] == "length" || fromEnd.MatchString(cut[2]) {
		return params
	}
	ofType := func(name string) jsonv.Value { return jsonv.NewObject().With("type", jsonv.NewString(name)) }
	schema := ofType("object").With("properties", jsonv.NewObject().With(cut[2]+cut[3]+cut[4], ofType("null")))
	return params.With("left", jsonv.NewString("{{var:"+cut[1]+"}}")).With("operator", jsonv.NewString("schema")).With("right", schema)
}
