package jsonv

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func commented(t *testing.T, text string) Value {
	t.Helper()
	v, err := ParseCommented(text)
	require.NoError(t, err, text)
	return v
}

// LAN-1
func TestCommentsLeaveLinesAndColumnsRight(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
		v := commented(t, strings.ReplaceAll("// top\n{/* a\n\n b */ \"url\": \"http://a/*b*/\", // \"x\": 1\n\"n\": [1, /**/ 2,],\n} // end", "\n", lineBreak))
		assert.JSONEq(t, `{"url":"http://a/*b*/","n":[1,2]}`, v.String())
		two := v.Get("n").Items()[1]
		assert.Equal(t, []int{2, 4, 14, 5, 15}, []int{v.Line(), v.Get("url").Line(), v.Get("url").Column(), two.Line(), two.Column()})
	}
}

func TestMistakesAroundCommentsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n /* open\n}":         "line 2, column 2: the comment is not closed with */",
		"{} /*/":                 "line 1, column 4: the comment is not closed",
		"/* a\nb */ [1 2]":       "line 2, column 9: found '2' where a comma or ] should be",
		"[1,,]":                  "line 1, column 4: found ','",
		"{,}":                    "line 1, column 2: found ','",
		"[1 / 2]":                "line 1, column 4: found '/'",
		"// only":                "the text ends where a value should be",
		"{\"a\":1,/**/\"a\":2,}": `key "a" is repeated`,
	} {
		_, err := ParseCommented(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestOtherJSONStaysStrict(t *testing.T) {
	for _, text := range []string{"[1,]", `{"a":1,}`, "[1] // one", "/**/ 1"} {
		_, err := Parse(text)
		require.Error(t, err, text)
		_, err = ParseStrict(text)
		require.Error(t, err, text)
	}
}

const annotated = `// Why this exists.
{
  "tags": [ // by team
    "a", // first
    /* second */ "b",
  ],
  // The steps.
  "commands": [
    {"tool": "one", "n": 1.50}, // slow

    // Then this.
    {"tool": "two"} // last
    // More to come.
  ]
}
`

func TestRewriteChangesOnlyWhatDiffers(t *testing.T) {
	doc := commented(t, annotated)
	steps := doc.Get("commands").Items()
	added := NewObject().With("tool", NewString("new")).With("list", NewArray(NewInt(1), NewInt(2)))
	for name, c := range map[string]struct {
		edited   Value
		old, new string
	}{
		"a step between two": {
			doc.With("commands", NewArray(steps[0], added, steps[1])),
			"// slow\n", "// slow\n    {\"tool\": \"new\", \"list\": [1, 2]},\n",
		},
		"a last step": {
			doc.With("commands", NewArray(steps[0], steps[1], added)),
			"} // last\n", "}, // last\n    {\"tool\": \"new\", \"list\": [1, 2]}\n",
		},
		"a key of a step": {
			doc.With("commands", NewArray(steps[0].With("on", NewBool(true)), steps[1])),
			"1.50}", `1.50, "on": true}`,
		},
		"a new key": {doc.With("id", NewString("7")), "  ]\n}", "  ],\n  \"id\": \"7\"\n}"},
		"a list made anew": {
			doc.With("tags", NewArray(NewString("b"), NewString("c"))),
			"\"a\", // first\n    /* second */ \"b\",\n", "// first\n    /* second */ \"b\",\n    \"c\",\n",
		},
		"a key removed": {
			doc.Without("tags"),
			"\"tags\": [ // by team\n    \"a\", // first\n    /* second */ \"b\",\n  ],", "// by team\n  // first\n  /* second */",
		},
	} {
		t.Run(name, func(t *testing.T) {
			require.Contains(t, annotated, c.old)
			assert.Equal(t, strings.Replace(annotated, c.old, c.new, 1), string(c.edited.Rewrite(Value{})))
		})
	}
}

func TestRewriteKeepsTheLineEndsAndCommentsOfWhatItReplaces(t *testing.T) {
	replaced := commented(t, "// kept\r\n{\r\n\t\"a\": 1\r\n}\r\n")
	doc := NewObject().With("a", NewInt(2)).With("b", NewInt(3))
	assert.Equal(t, "// kept\r\n{\r\n\t\"a\": 2,\r\n\t\"b\": 3\r\n}\r\n", string(doc.Rewrite(replaced)))
	assert.Equal(t, doc.Indent(), doc.Rewrite(commented(t, `{"a": 1,}`)))
}

var commentSeeds = []string{
	annotated, strings.ReplaceAll(annotated, "\n", "\r\n"), strings.ReplaceAll(annotated, "\n", "\r"),
	`/*a*/{/*b*/"k"/*c*/:/*d*/[/*e*/1/*f*/,/*g*/{/*h*/}/*i*/,/*j*/]/*k*/,/*l*/"m":[//n` + "\n]}//o",
	"{\"a\" // b\n: // c\n 1 // d\n, // e\n \"f\": {\"g\": [[], [null /* h\n i */]]} // j\n}",
	`{"//": "/* \" // */", "\\": "//"} /* " */ // \`, "{ // /* \n /* // */ }", "{/***/ /*/*/}",
	`{"a": [1, 1.0, 1e0, -0]}`, "[1,]", "{,}", "/*", "/", "{\"a\":1/", "",
}

// stripped blanks out comments and trailing commas by a scan of its own, so that the parser has something to agree with.
func stripped(text string) (plain string, comments []string) {
	out := []byte(text)
	comma := -1
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		size := 0
		switch {
		case strings.HasPrefix(rest, "//"):
			size = strings.IndexAny(rest+"\n", "\r\n")
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			size = strings.Index(rest[2:], "*/") + 4
		case strings.ContainsAny(rest[:1], " \t\r\n"):
		case rest[0] == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			comma = -1
		case rest[0] == ',' && !strings.ContainsAny(lastByte(out[:i]), "[{,"):
			comma = i
		default:
			if comma >= 0 && strings.ContainsAny(rest[:1], "]}") {
				out[comma] = ' '
			}
			comma = -1
		}
		if size > 0 {
			comments = append(comments, rest[:size])
			for j := i; j < i+size; j++ {
				if text[j] != '\n' && text[j] != '\r' {
					out[j] = ' '
				}
			}
			i += size - 1
		}
	}
	return string(out), comments
}

func lastByte(text []byte) string {
	trimmed := strings.TrimRight(string(text), " \t\r\n")
	return trimmed[max(len(trimmed)-1, 0):]
}

// A text reads as the same text does with blanks for its comments, down to each position.
func FuzzParseCommented(f *testing.F) {
	for _, seed := range commentSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, _ := stripped(text)
		want, wantErr := ParseStrict(plain)
		got, err := ParseCommented(text)
		require.Equal(t, wantErr == nil, err == nil, "%v, and with blanks %v", err, wantErr)
		if err != nil {
			return
		}
		require.True(t, json.Valid([]byte(plain)))
		require.True(t, Equal(want, got))
		if got.kind == Object {
			got.text = ""
		}
		require.Equal(t, want, got)
	})
}

// edit makes a random change somewhere in v.
func edit(r *rand.Rand, v Value) Value {
	novel := []Value{NewInt(1), NewString("// no */"), NewArray(), NewObject().With("k", NewString(strings.Repeat("x", longLine)))}[r.IntN(4)]
	entries := entriesOf(v)
	at := r.IntN(len(entries) + 1)
	choice := r.IntN(4)
	switch {
	case v.kind == Object && at == len(entries):
		return v.With(string(rune('a'+r.IntN(3))), novel)
	case v.kind == Object && choice == 0:
		return v.Without(entries[at].Key)
	case v.kind == Object && choice == 1:
		return v.With(entries[at].Key, novel)
	case v.kind == Object:
		return v.With(entries[at].Key, edit(r, entries[at].Value))
	case v.kind != Array:
		return novel
	}
	items := slices.Clone(v.held().items)
	switch {
	case at == len(items) || choice == 0:
		items = slices.Insert(items, at, novel)
	case choice == 1:
		items = slices.Delete(items, at, at+1)
	case choice == 2:
		slices.Reverse(items)
	default:
		items[at] = edit(r, items[at])
	}
	return NewArray(items...)
}

func FuzzEditKeepsEveryComment(f *testing.F) {
	for _, text := range commentSeeds {
		for seed := range uint64(20) {
			f.Add(text, seed)
		}
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		doc, err := ParseCommented(text)
		_, comments := stripped(text)
		if err != nil || doc.kind != Object || comments == nil || len(text) > 100 && strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth/2 {
			return
		}
		require.Equal(t, text, string(doc.Rewrite(Value{})))
		r := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // it must repeat
		for range 1 + r.IntN(4) {
			doc = edit(r, doc)
		}
		written := string(doc.Rewrite(Value{}))
		require.Equal(t, doc.String(), commented(t, written).String(), written)
		_, kept := stripped(written)
		require.ElementsMatch(t, comments, kept, written)
	})
}
