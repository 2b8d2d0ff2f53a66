package condition

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestC_Parse(t *testing.T) {
	for text, want := range map[string]Condition{
		`{{selector:a:text("}}")}}`: {Kind: Selector, Value: `a:text("}}")`},
		`{{ !cookie: session }}`:    {Negated: true, Kind: Cookie, Value: "session"},
		`{{localStorage:a:b}}`:      {Kind: LocalStorage, Value: "a:b"},
		`{{url:http://a.test/}}`:    {Kind: URL, Value: "http://a.test/"},
		`{{url:contains:/a}}`:       {Kind: URL, Value: "/a", Mode: Contains},
		`{{!url:matches:\d{2}}}`:    {Negated: true, Kind: URL, Value: `\d{2}`, Mode: Matches},
		`{{indexedDB:d/s}}`:         {Kind: IndexedDB, Value: "d/s", DB: "d", Store: "s"},
		`{{indexedDB:d/s/k/1}}`:     {Kind: IndexedDB, Value: "d/s/k/1", DB: "d", Store: "s", Key: "k/1", HasKey: true},
	} {
		got, err := Parse(text, 5)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
}

func TestC2_CannotBeEvaluated(t *testing.T) {
	for text, want := range map[string]string{
		`selector:#save`:            "write {{TYPE:VALUE}}",
		`{{selector}}`:              "write {{TYPE:VALUE}}",
		`{{cookie:a}} or`:           "write {{TYPE:VALUE}}",
		`{{cookie:a}} {{cookie:b}}`: "only one condition",
		`{{localstorage:a}}`:        `did you mean "localStorage"`,
		`{{!!cookie:a}}`:            "unknown type",
		`{{!cookie:}}`:              `nothing follows "cookie:"`,
		`{{!selector:div[[banner}}`: "never closed",
		`{{url:contains:}}`:         "nothing follows",
		`{{!url:matches:(}}`:        "invalid regex",
		`{{url:matches:abcdef}}`:    "over the limit of 5",
		`{{indexedDB:d}}`:           "DB/STORE",
		`{{indexedDB:/s}}`:          "DB/STORE",
		`{{indexedDB:d/s/}}`:        "DB/STORE",
	} {
		_, err := Parse(text, 5)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestMatchURL(t *testing.T) {
	for text, want := range map[string]bool{
		`{{url:http://a.test/12}}`:   true,
		`{{url:/12}}`:                false,
		`{{url:contains:/12}}`:       true,
		`{{!url:contains:/12}}`:      true,
		`{{url:contains:/13}}`:       false,
		`{{url:matches:(?<=/)\d+$}}`: true,
		`{{url:matches:^/}}`:         false,
	} {
		c, err := Parse(text, 0)
		require.NoError(t, err)
		got, err := c.MatchURL("http://a.test/12")
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	_, err := Condition{Kind: Cookie}.MatchURL("")
	assert.Error(t, err)
}

func TestE1_SelectorAll(t *testing.T) {
	sel, ok := SelectorAll("{{ selectorAll:li:not(.a) }}")
	assert.True(t, ok)
	assert.Equal(t, "li:not(.a)", sel)
	for _, text := range []string{"{{selector:li}}", "selectorAll:li", "{{!selectorAll:li}}", "[1]"} {
		_, ok := SelectorAll(text)
		assert.False(t, ok, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{{!selector:a:text("b")}}`, `{{url:matches:(a|b)\1}}`, `{{indexedDB:a/b/c}}`, `{{cookie:a}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text, 50)
		if err != nil {
			require.Zero(t, c)
			return
		}
		require.NotEmpty(t, c.Value)
		require.Contains(t, text, c.Value)
		if matched, err := c.MatchURL("http://a"); err != nil {
			require.False(t, matched)
		}
	})
}
