package interp

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
)

func listScope(t *testing.T) Scope {
	vars := NewStore()
	vars.Replace(parse(t, `{
		"all": [
			{"id": 1, "name": "tea", "kind": "drink", "tags": ["a", "b"], "by": {"login": "ada"}, "sale": true},
			{"id": "2", "name": "a.b [c]", "kind": "drink", "tags": [], "by": null, "code": "07"},
			{"id": 9007199254740993, "name": "oat milk", "kind": "", "tags": ["c"]}
		],
		"none": [], "body": "[{\"id\": 5}]", "keys": {"-1": "minus", "*": {"x": "star"}}, "plain": {"a": 1}
	}`))
	return Scope{Vars: vars, Args: parse(t, `{"rows": [{"id": 1}, {"id": 2}]}`)}
}

// LST-1.
func TestPathsReachIntoLists(t *testing.T) {
	for path, want := range map[string]string{
		`var:all.-1.name`:                   `"oat milk"`,
		`var:all.-3.tags.-1`:                `"b"`,
		`var:all.*.kind`:                    `["drink","drink",""]`,
		`var:all.*.tags.length`:             `[2,0,1]`,
		`var:all.*.tags.*`:                  `[["a","b"],[],["c"]]`,
		`var:none.*.id`:                     `[]`,
		`var:body.*.id`:                     `[5]`,
		`var:body[id=5].id`:                 `5`,
		`var:all[id=1.0].name`:              `"tea"`,
		`var:all[id=2].code`:                `"07"`,
		`var:all[code=07].id`:               `"2"`,
		`var:all[id=9007199254740993].kind`: `""`,
		`var:all[ name = oat milk ].tags.0`: `"c"`,
		`var:all[name='a.b [c]'].id`:        `"2"`,
		`var:all[kind=""].name`:             `"oat milk"`,
		`var:all[sale=true].id`:             `1`,
		`var:all[by=null].id`:               `"2"`,
		`var:all[by.login=ada].id`:          `1`,
		`args.rows.*.id`:                    `[1,2]`,
		`args.rows[id=2]`:                   `{"id":2}`,
		// In an object they are keys.
		`var:keys.-1`:  `"minus"`,
		`var:keys.*.x`: `"star"`,
	} {
		got, err := listScope(t).Expand(jsonv.NewString("{{" + path + "}}"))
		require.NoError(t, err, path)
		assert.Equal(t, want, got.String(), path)
	}
}

// LST-1.
func TestAPathThatMissesInAListIsNoMissingKey(t *testing.T) {
	for path, says := range map[string]string{
		`all.-4`:                   "all has no item -4; its length is 3",
		`none.-1`:                  "none has no item -1",
		`all.-0`:                   `but no "-0"`,
		`all['*']`:                 `but no "*"`,
		`all.*.sale`:               `all.1 has no key "sale"`,
		`all.*.title`:              `all.0 has no key "title"`,
		`all.*.by.login`:           "all.1.by is null",
		`all[kind=drink]`:          "all has 2 items with kind=drink",
		`all[kind=drink].gone`:     "they are items 0, 1",
		`all[name=coffee]`:         `no item with name=coffee; its items have "tea"`,
		`all[id='1']`:              "no item with id=1",
		`all[id=9007199254740992]`: "no item with",
		`all[title=tea]`:           `no item with the key "title"`,
		`none[id=1]`:               "it is empty",
		`plain[a=1]`:               "plain is not an array",
	} {
		_, err := listScope(t).Expand(jsonv.NewString("{{var:" + path + "}}"))
		var failed *TokenError
		require.ErrorAs(t, err, &failed, path)
		assert.ErrorContains(t, err, says, path)
		assert.False(t, failed.MissingKey, path)
	}
	for _, path := range []string{`all[name=tea].gone`, `all.-1.gone`, `plain.*`, `plain.-1`} {
		params := jsonv.NewObject().With("left", jsonv.NewString("{{var:"+path+"}}"))
		assert.Equal(t, jsonv.Null, listScope(t).NullIfMissing(params, "left").Get("left").Kind(), path)
	}
}

func TestABadFilterIsFoundWithoutARun(t *testing.T) {
	for text, says := range map[string]string{
		`{{var:all[id=1}}`:             "must end with ]",
		`{{var:all[id='1]}}`:           "must end with ']",
		`{{var:all[=1]}}`:              "as in [id=7]",
		`{{var:all[0].a=b}}`:           "not [0]",
		`{{var:all[id!=1]}}`:           `only with "="`,
		`{{var:all[id==1]}}`:           `only with "="`,
		`{{var:all[id=1]name}}`:        `unexpected "name" after all[id=1]`,
		`{{var:all[id={{var:id}}].a}}`: "cannot hold another",
		`{{args[id=1]}}`:               "name of an argument",
	} {
		assert.ErrorContains(t, CheckSyntax(text), says, text)
	}
	assert.Equal(t, "{{all.*.id}}", BareVariable("{{all.*.id}}", func(name string) bool { return name == "all" }))
	assert.NotEmpty(t, NearMiss("{{var all.*.id}}"))
}
