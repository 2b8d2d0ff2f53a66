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

func TestS1_PlainCSSStaysRaw(t *testing.T) {
	for _, css := range []string{
		`#a`, `a > b, c ~ d`, `[title=":has-text(x) >> ]"]`, `#\31 23`, `.a\:text\(x\)`, `.a\ `, `li:nth-child(2n + 1)`,
		`a:not(.b, .c):has(> d)`, `a /* it's >> */ b`, `text`, `svg text:first-child`, `a::text("x")`, `input[name=a]`,
	} {
		sel, err := Parse(" " + css + " ")
		require.NoError(t, err, css)
		assert.Equal(t, Selector{{Engine: EngineCSS, Value: css}}, sel)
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
		`label='E-mail'`:               `[{"engine":"label","text":{"value":"E-mail","exact":true}}]`,
		`text=Don't (yet >> b`:         `[{"engine":"text","text":{"value":"Don't (yet","exact":false}},{"engine":"css","value":"b"}]`,
		`testid="x">>testid=y`:         `[{"engine":"testid","value":"x"},{"engine":"testid","value":"y"}]`,
		`xpath=//a[.=">>\"] >> css=b`:  `[{"engine":"xpath","value":"//a[.=\">>\\\"]"},{"engine":"css","value":"b"}]`,
		`a:text("") b`: `[{"engine":"css","list":[[{"combinator":"","css":"a","filters":[{"kind":"text","text":""}]},
			{"combinator":" ","css":"b","filters":[]}]]}]`,
	} {
		sel, err := Parse(text)
		require.NoError(t, err, text)
		got, err := json.Marshal(sel)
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
		`role=button[checked]`:           "nothing else",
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
				require.True(t, part.Value != "" || part.Text != nil || len(part.List) > 0)
			}
		}
		quoted, err := Parse("a:not(:text(" + Quote(s) + ")) >> text=" + Quote(s))
		require.NoError(t, err)
		require.Equal(t, "{a|not({*|text("+s+")})}", outline(quoted[0].List))
		require.Equal(t, &Text{Value: s, Exact: true}, quoted[1].Text)
	})
}
