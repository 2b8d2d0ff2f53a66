package selector

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// outline writes a list with each compound in braces.
func outline(list [][]Compound) string {
	var chains []string
	for _, chain := range list {
		var b strings.Builder
		for _, c := range chain {
			b.WriteString(c.Combinator + "{" + c.CSS)
			for _, f := range c.Filters {
				fmt.Fprintf(&b, "|%s(%s%s)", f.Kind, f.Text, outline(f.List))
			}
			b.WriteString("}")
		}
		chains = append(chains, b.String())
	}
	return strings.Join(chains, ",")
}

// shallow leaves out what only a search through shadow roots needs.
func shallow(sel Selector) Selector {
	for i := range sel {
		sel[i].Deep = nil
	}
	return sel
}

func TestDeepTakesNestedSelectorsApart(t *testing.T) {
	for css, want := range map[string]string{
		`x-card > p b`:                  `{x-card}>{p} {b}`,
		`.card:has(> button):not(.a b)`: `{.card|has(>{button})|not({.a} {b})}`,
		`a:is() b`:                      `{a:is()} {b}`,
	} {
		sel, err := Parse(css)
		require.NoError(t, err, css)
		assert.Equal(t, want, outline(sel[0].Deep), css)
	}
}

// SEE-6
func TestARegexIsAlsoReadAsPlainTextWhereItCanBe(t *testing.T) {
	for text, want := range map[string]Text{
		`text=/fail(ed)?/i`:        {Value: "/fail(ed)?/i", Regex: &Regex{"fail(ed)?", "i"}},
		`label=/a\/[/]b/ >> b`:     {Value: `/a\/[/]b/`, Regex: &Regex{`a\/[/]b`, ""}},
		`role=link[name=/[a-z]+/]`: {Regex: &Regex{"[a-z]+", ""}},
		`text=/api/users`:          {Value: "/api/users"},
		`text=/docs >> text=api/`:  {Value: "/docs"},
		`text="/a/"`:               {Value: "/a/", Exact: true},
	} {
		sel, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, *sel[0].Text, text)
	}
}

func TestS1_PlainCSSStaysRaw(t *testing.T) {
	for _, css := range []string{
		`#a`, `a > b, c ~ d`, `[title=":has-text(x) >> ]"]`, `#\31 23`, `.a\:text\(x\)`, `.a\ `, `li:nth-child(2n + 1)`,
		`a:not(.b, .c):has(> d)`, `a /* it's >> */ b`, `text`, `svg text:first-child`, `a::text("x")`, `input[name=a]`,
	} {
		sel, err := Parse(" " + css + " ")
		require.NoError(t, err, css)
		assert.Equal(t, Selector{{Engine: EngineCSS, Value: css}}, shallow(sel))
		assert.True(t, IsPlainCSS(css), css)
	}
	for _, other := range []string{`a >> b`, `a:text("x")`, `text=a`, `css=a`, `a[`, ``} {
		assert.False(t, IsPlainCSS(other), other)
	}
}

func TestS2_S3_Filters(t *testing.T) {
	for css, want := range map[string]string{
		`tr:has-text("Ada") button`:           `{tr|has-text(Ada)} {button}`,
		`:text('it\'s')`:                      `{*|text(it's)}`,
		`a:TEXT-IS( "a, b) >> \n" ).x:hover`:  `{a.x:hover|text(a, b) >> n)}`,
		`a:text("")`:                          `{a|text()}`,
		`a>b + c~d:text("x") , e`:             `{a}>{b}+{c}~{d|text(x)},{e}`,
		`a:has-text("x"):has-text("y")`:       `{a|has-text(x)|has-text(y)}`,
		`li:not(.a):not(:text("x"), .b)`:      `{li:not(.a)|not({*|text(x)},{.b})}`,
		`tr:has(> td:text("x") b)`:            `{tr|has(>{td|text(x)} {b})}`,
		`:where(a:not(:has-text("x")))`:       `{*|is({a|not({*|has-text(x)})})}`,
		`#\31 23:nth-child(2n + 1):text("x")`: `{#\31 23:nth-child(2n + 1)|text(x)}`,
		`iframe >> > a:text("x")`:             `>{a|text(x)}`,
		"a\n/* c */\n[b='c d']:has-text('é')": `{a} {[b='c d']|has-text(é)}`,
	} {
		sel, err := Parse(css)
		require.NoError(t, err, css)
		last := sel[len(sel)-1]
		assert.Equal(t, want, outline(last.List), css)
		assert.Empty(t, last.Value, css)
	}
}

func TestS5_JSONForThePage(t *testing.T) {
	for text, want := range map[string]string{
		`role=button`:                  `[{"engine":"role","value":"button"}]`,
		`role=button[name="a ] >> b"]`: `[{"engine":"role","value":"button","text":{"value":"a ] >> b","exact":true}}]`,
		`role=Link[ name = Save as ]`:  `[{"engine":"role","value":"link","text":{"value":"Save as","exact":false}}]`,
		`role=image[level=2][include-hidden]:has-text("x") >> nth=-1`: `[{"engine":"role","value":"img","states":{"level":"2","include-hidden":"true"},
			"filters":[{"kind":"has-text","text":"x"}]},{"engine":"nth","index":-1}]`,
		`placeholder=Search >> alt="A" >> title=b`: `[{"engine":"placeholder","text":{"value":"Search","exact":false}},
			{"engine":"alt","text":{"value":"A","exact":true}},{"engine":"title","text":{"value":"b","exact":false}}]`,
		`label='E-mail'`:              `[{"engine":"label","text":{"value":"E-mail","exact":true}}]`,
		`text=Don't (yet >> b`:        `[{"engine":"text","text":{"value":"Don't (yet","exact":false}},{"engine":"css","value":"b"}]`,
		`testid="x">>testid=y`:        `[{"engine":"testid","value":"x"},{"engine":"testid","value":"y"}]`,
		`xpath=//a[.=">>\"] >> css=b`: `[{"engine":"xpath","value":"//a[.=\">>\\\"]"},{"engine":"css","value":"b"}]`,
		`a:text("") b`: `[{"engine":"css","list":[[{"combinator":"","css":"a","filters":[{"kind":"text","text":""}]},
			{"combinator":" ","css":"b","filters":[]}]]}]`,
	} {
		sel, err := Parse(text)
		require.NoError(t, err, text)
		got, err := json.Marshal(shallow(sel))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), text)
	}
}

func TestS4_Invalid(t *testing.T) {
	for text, want := range map[string]string{
		` `:                              "is empty",
		`button:has-text(Save)`:          `must be in quotes, as in :has-text("Save")`,
		`a:not(:text(x))`:                "must be in quotes",
		`a:has-text`:                     "must be in quotes",
		`a:text("x", "y")`:               "takes one quoted text",
		`a:text("x")b`:                   "unexpected `b`",
		`div[[banner`:                    "[ is never closed",
		`a:not(.b`:                       "( is never closed",
		`a[b="c]`:                        `" is never closed`,
		`a[b)]`:                          ") closes nothing",
		`a /* b`:                         "comment is never closed",
		`a\`:                             "backslash",
		`a >>`:                           "parts is empty",
		`>> a`:                           "parts is empty",
		`a >>> b`:                        `">>>" is not`,
		`a,,b`:                           "comma",
		`a:text("x"),`:                   "comma",
		`a:text("x") >`:                  `must follow ">"`,
		`> a`:                            `nothing comes before ">"`,
		`a:not(> :text("x"))`:            `nothing comes before ">"`,
		`a:nth-child(1 of :text("x"))`:   "cannot stand inside :nth-child()",
		`lable=Email`:                    `did you mean "label"`,
		`text=`:                          "nothing follows",
		`text="a" b`:                     "put >> between",
		`testid=""`:                      "test id is empty",
		`role=`:                          "needs a role",
		`role=alret`:                     `did you mean "alert"`,
		`role=button[cheked]`:            `did you mean "checked"`,
		`role=tab[selected=mixed]`:       "one of true, false",
		`role=heading[level]`:            "needs a value",
		`role=heading[level=0]`:          "from 1",
		`role=tab[name=a][name=b]`:       "given twice",
		`role=row:first-child`:           "only a text filter",
		`role=row:has-text("a"`:          "never closed",
		`nth=0`:                          "a part before it",
		`li >> nth=last`:                 "whole number",
		`role=button[name="a"`:           `"]" must follow`,
		`xpath=//a[`:                     "never closed",
		`xpath=//a)`:                     "closes nothing",
		strings.Repeat(":not(", 100_000): "nest more than 32",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, "%.40s", text)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`tr:has(> td:text("x")) b, c`, `role=a[name='b'] >> xpath=//c[1]`, `#\31 /**/[a="\""]`, `text=a`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if sel, err := Parse(s); err == nil {
			require.NotEmpty(t, sel)
			for _, part := range sel {
				require.True(t, part.Value != "" || part.Text != nil || len(part.List) > 0 || part.Engine == EngineNth)
			}
		}
		quoted, err := Parse("a:not(:text(" + Quote(s) + ")) >> text=" + Quote(s))
		require.NoError(t, err)
		require.Equal(t, "{a|not({*|text("+s+")})}", outline(quoted[0].List))
		require.Equal(t, &Text{Value: s, Exact: true}, quoted[1].Text)
	})
}
