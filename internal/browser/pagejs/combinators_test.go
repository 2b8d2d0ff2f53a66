package pagejs_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/lang/selector"
)

// queryOf returns an expression for the matches of a selector under the latest rules.
func queryOf(t *testing.T, text string) string {
	parts, err := selector.Parse(text)
	require.NoError(t, err)
	encoded, err := json.Marshal(parts)
	require.NoError(t, err)
	return fmt.Sprintf("underRules(LATEST_RULES, () => query(%s))", encoded)
}

func TestCombinatorsKeepTheirMatchesInOrder(t *testing.T) {
	page := openSnippets(t)
	page.show(`<ul id=u><li id=a>one<li id=b>two<ul id=v><li id=c>one<li id=d>three</ul><li id=e>one<li id=f>four</ul>`)
	for text, want := range map[string]string{
		`ul:has-text("four") li`:                        "a b c d e f",
		`li:has-text("two") ~ li`:                       "e f",
		`li:has(+ li:has-text("three"))`:                "a c",
		`li:has(~ li:has-text("four"))`:                 "a b e",
		`ul:has(> li:has-text("two") li)`:               "u",
		`li:not(li:has-text("two") ~ li, #v *)`:         "a b",
		`li:nth-child(even):has-text("o")`:              "b f",
		`li:text-is("one") >> ~ li:not(:has-text("z"))`: "b e f d",
		`li:text-is("one") >> + li:has-text("o")`:       "b f",
		`#a >> + li`:                               "b",
		`#c >> ~ li`:                               "d",
		`li >> + li`:                               "b e d f",
		`#a >> + li li`:                            "c d",
		`#b >> + li, ul`:                           "v e",
		`#b >> :scope ~ li`:                        "e f",
		`#a >> :scope + li:has-text("o")`:          "b",
		`#u >> :scope > li:has-text("one")`:        "a b e",
		`#v >> ul:has-text("four") li`:             "c d",
		`#v >> > li:has-text("one"), li:has(~ li)`: "c",
	} {
		var ids []string
		page.ask(queryOf(t, text)+".map((el) => el.id)", &ids)
		assert.Equal(t, want, strings.Join(ids, " "), text)
	}
}

func TestSelectorsAskOfEachElementOnlyAFewTimes(t *testing.T) {
	const rows = 200
	page := openSnippets(t)
	page.show("<table>" + strings.Repeat("<tr><td>row<td><button>Edit</button>", rows) + "</table>")
	const counted = `(() => {
		const {matches} = Element.prototype;
		let count = 0;
		Element.prototype.matches = function (css) { count++; return matches.call(this, css); };
		try { %s; } finally { Element.prototype.matches = matches; }
		return count;
	})()`
	for _, text := range []string{
		`table:has(td:has-text("none")) button`,
		`tr:has-text("none") ~ tr`,
		`tr:has(+ tr:has-text("none"))`,
		`tr:has(~ tr:has-text("none"))`,
		`tr >> ~ tr:has-text("row")`,
	} {
		var count int
		page.ask(fmt.Sprintf(counted, queryOf(t, text)), &count)
		assert.Less(t, count, 30*rows, text)
	}
}
