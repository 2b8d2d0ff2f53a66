package gocode

import (
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

// comparisons gives the method for a condition and an operator that take one string.
var comparisons = map[string]string{
	"text equals": "Text", "text contains": "TextContains", "text notContains": "TextLacks", "text matches": "TextMatches",
	"value equals": "Value",
	"url equals":   "URL", "url contains": "URLContains", "url matches": "URLMatches",
	"title equals": "Title", "title contains": "TitleContains",
	"clipboard equals": "Clipboard",
}

func (m method) expecting() method {
	m.on = m.call("Expect")
	return m
}

func (m method) assert() string {
	condition := m.word("condition")
	if condition == "" || strings.Contains(condition, "{{") {
		return ""
	}
	if m.word("selector") != "" {
		m = m.located("selector").expecting()
	} else {
		m = m.expecting().timed()
	}
	comparison, right := condition+" "+m.word("operator"), m.params.Get("right")
	compares := func(names ...string) bool { return m.has(append(names, "condition", "operator")...) }
	switch {
	case condition == "outline" && m.has("condition", "name"):
		return m.call("Outline", m.text("name"))
	case condition == "outline": // the step gives it a name
	case m.has("condition"):
		return m.call(camelCase(condition))
	case comparison == "url equals" && strings.HasPrefix(right.Str(), "/"): // in Go that is the app's, and in a file it never holds
	case comparison == "url equals" && strings.HasPrefix(right.Str(), "{{"): // it may give such a path
	case comparison == "url equals" && compares("right") && strings.HasPrefix(right.Str(), appOrigin+"/"):
		return m.call("URL", m.g.text(strings.TrimPrefix(right.Str(), appOrigin)))
	case comparisons[comparison] != "" && compares("right"):
		return m.call(comparisons[comparison], m.text("right"))
	case comparison == "count equals" && compares("right#") && right.Num() == float64(int32(right.Num())):
		return m.call("Count", right.Text())
	case comparison == "attribute equals" && compares("attribute", "right"):
		return m.call("Attribute", m.text("attribute"), m.text("right"))
	case comparison == "attribute notExists" && compares("attribute"):
		return m.call("NoAttribute", m.text("attribute"))
	case comparison == "texts equals" && compares("right*"):
		if texts, ok := m.texts("right"); ok {
			return m.call("Texts", texts...)
		}
	}
	return ""
}

func (m method) wait() string {
	usual := param.Find(m.step.Def.Params, "timeoutMs").Default
	if m.params.Get("timeoutMs").Kind() <= jsonv.Null {
		m.params = m.params.With("timeoutMs", usual)
	}
	switch {
	case m.has("expression", "timeoutMs#"):
		return m.expecting().timed().call("Truthy", m.text("expression"))
	case m.params.Get("timeoutMs").Num() > usual.Num(): // the step timeout bounds an assert, and not a wait
	case m.has("selector", "timeoutMs#"):
		return m.located("selector").expecting().call("Present")
	case m.has("selectorGone", "timeoutMs#"):
		return m.located("selectorGone").expecting().call("Absent")
	}
	return ""
}
