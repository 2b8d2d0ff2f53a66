package interp

import (
	"errors"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
)

var errUnset = errors.New("it is not set")

func parse(t testing.TB, text string) jsonv.Value {
	t.Helper()
	v, err := jsonv.Parse(text)
	require.NoError(t, err)
	return v
}

func scope(t testing.TB) Scope {
	vars := NewStore()
	vars.Replace(parse(t, `{"id":3.0,"again":"{{var:id}}","r":{"body":"{\"token\":\"t\",\"in\":\"[5]\"}",
		"a.b":{"z":1,"a":null},"list":[1,{"x":true}],"html":"<p>"}}`))
	vars.Set("void", jsonv.Value{})
	return Scope{Vars: vars, Args: parse(t, `{"user":{"age":7}}`), Timestamp: 1000, Unique: "u1", Env: func(name string) (string, error) {
		if name != "PW" {
			return "", errUnset
		}
		return "123", nil
	}}
}

func TestI2_I3_I4_I6_Values(t *testing.T) {
	for text, want := range map[string]string{
		`{{var:id}}`:                        `3`,
		`{{ var: id }}`:                     `3`,
		` {{var:id}}`:                       `" 3"`,
		`{{var:id}}{{var:id}}`:              `"33"`,
		`{{var:r.body.token}}`:              `"t"`,
		`{{var:r.body.in.0}}`:               `5`,
		`{{var:r['a.b']["a"]}}`:             `null`,
		`={{var:r['a.b']}}`:                 `"={\"z\":1,\"a\":null}"`,
		`{{var:r.list.1.x}}`:                `true`,
		`{{var:r.list.length}}`:             `2`,
		`{{var:again}}`:                     `"{{var:id}}"`,
		`{{timestamp}}`:                     `1000`,
		`{{timestamp+5}} {{timestamp - 5}}`: `"1005 995"`,
		`{{unique}}`:                        `"u1"`,
		`{{env:PW}}`:                        `"123"`,
		`{{args.user.age}}`:                 `7`,
		`{{indexedDB:a/b/{{var:id}}}}`:      `"{{indexedDB:a/b/3}}"`,
		`{"a":{{var:id}}}`:                  `"{\"a\":3}"`,
		`{{name}} {{uniquely}} {{var:id`:    `"{{name}} {{uniquely}} {{var:id"`,
	} {
		got, err := scope(t).Expand(jsonv.NewString(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, got.String(), text)
	}
}

func TestI1_AnyDepthButNotKeys(t *testing.T) {
	params := parse(t, `{"{{var:id}}":[{"a":"{{var:id}}"}]}`)
	got, err := scope(t).Expand(params)
	require.NoError(t, err)
	assert.Equal(t, `{"{{var:id}}":[{"a":3}]}`, got.String())
	assert.Equal(t, `{"{{var:id}}":[{"a":"{{var:id}}"}]}`, params.String())
}

func TestI5_Failures(t *testing.T) {
	for _, c := range []struct {
		token, want     string
		syntax, missing bool
	}{
		{token: `{{var:againn}}`, want: `unknown variable "againn"; the variables are id, again, r; did you mean "again"?`},
		{token: `{{var:void}}`, want: "is undefined"},
		{token: `{{var:r.body.tokn}}`, want: `r.body has no key "tokn"; its keys are token, in`, missing: true},
		{token: `{{var:r.no.x}}`, want: `r has no key "no"`},
		{token: `{{var:r.html.x}}`, want: `r.html is a string that is not JSON: "<p>"`},
		{token: `{{var:r['a.b'].a.x}}`, want: `r['a.b'].a is null`},
		{token: `{{var:id.x}}`, want: "id is 3 (number)"},
		{token: `{{var:r.list.2}}`, want: "no item 2; its length is 2"},
		{token: `{{var:r.list.-0}}`, want: "is an array"},
		{token: `{{args.usr}}`, want: `no argument "usr"; the arguments are user`},
		{token: `{{env:NO}}`, want: "it is not set"},
		{token: `{{var:r.list[0]}}`, want: "with .0, not [0]", syntax: true},
		{token: `{{var:}}`, want: "variable name", syntax: true},
		{token: `{{var:r..a}}`, want: "a key must follow", syntax: true},
		{token: `{{var:r['a}}`, want: "must end with ']", syntax: true},
		{token: `{{var:r['a']b}}`, want: `unexpected "b"`, syntax: true},
		{token: `{{args.}}`, want: "a key must follow", syntax: true},
		{token: `{{env:}}`, want: "name of an environment variable", syntax: true},
		{token: `{{timestamp+9223372036854775807}}`, want: "too large", syntax: true},
	} {
		_, err := scope(t).Expand(jsonv.NewArray(jsonv.NewString("a " + c.token)))
		var fault *TokenError
		require.ErrorAs(t, err, &fault, c.token)
		assert.ErrorContains(t, err, c.token+": ")
		assert.ErrorContains(t, err, c.want)
		assert.Equal(t, c.missing, fault.MissingKey, c.token)
		assert.Equal(t, c.syntax, CheckSyntax(c.token) != nil, c.token)
	}
}

func TestFaultKeepsVariableAndCause(t *testing.T) {
	_, err := Scope{}.Expand(jsonv.NewString("{{var:a.b}}"))
	var fault *TokenError
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, "a", fault.Variable)
	_, err = scope(t).Expand(jsonv.NewString("{{env:NO}}"))
	assert.ErrorIs(t, err, errUnset)
}

func TestNoTokensAllocateNothing(t *testing.T) {
	s, params := scope(t), parse(t, `{"a":["b",{"c":"d"}]}`)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = s.Expand(params) }))
}

func TestTokens(t *testing.T) {
	assert.Equal(t, []Token{
		{"{{var:a.b}}", Var, "a"}, {"{{ env:X }}", Env, "X"}, {"{{args.x.y}}", Args, "x"}, {"{{unique}}", Unique, ""}, {"{{timestamp-1}}", Timestamp, ""},
	}, Tokens("{{var:a.b}}{{ env:X }} {{other}} {{args.x.y}} {{unique}} {{timestamp-1}}"))
	assert.True(t, WholeToken("{{var:a}}"))
	assert.False(t, WholeToken("{{var:a}}{{var:b}}"))
	assert.False(t, HasToken("{{selector:a}}"))
}

func TestValidName(t *testing.T) {
	for _, name := range []string{"a", "my-var", "two words", "é"} {
		assert.NoError(t, ValidName(name))
	}
	for _, name := range []string{"", "a.b", "a[0]", "a}", " a"} {
		assert.Error(t, ValidName(name), name)
	}
}

func TestSCN5_SubSeesNothingOutside(t *testing.T) {
	root := NewStore()
	root.Set("outer", jsonv.NewInt(1))
	root.Set("k", parse(t, `["not an object"]`))
	root.Set("void", jsonv.Value{})
	sub := root.Sub("k")
	_, seen := sub.Get("outer")
	assert.False(t, seen)
	sub.Set("a", jsonv.NewInt(2))
	sub.Sub("j").Replace(parse(t, `{"b":3}`))
	assert.True(t, jsonv.Equal(parse(t, `{"outer":1,"k":{"a":2,"j":{"b":3}}}`), root.Snapshot()), root.Snapshot().String())
}

func TestConcurrentWritesAreAllKept(t *testing.T) {
	root := NewStore()
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() { root.Sub("k").Set(strconv.Itoa(i), jsonv.NewInt(i)) })
	}
	wg.Wait()
	assert.Len(t, root.Snapshot().Get("k").Members(), 50)
}

func FuzzExpand(f *testing.F) {
	for _, seed := range []string{
		`{{var:r['a.b'].z}} {{ timestamp+1 }}`, `{{args["user"].age}}`, `{{env:PW}}{{{unique}}}`, "name",
		`{{var:r.list.-1.x}}`, `{{var:r.list.*}} {{var:r.body.in.*.*}}`, `{{var:r.list[x=true].x}}`, `{{var:r.list[a.b='c]'].-9}}`, `{{args[a=]}}`,
	} {
		f.Add(seed)
	}
	s := scope(f)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := s.Expand(jsonv.NewString(text))
		if CheckSyntax(text) != nil {
			require.Error(t, err)
		}
		require.Equal(t, err != nil, got.IsZero())
		require.Equal(t, HasToken(text), len(Tokens(text)) > 0)
		if !HasToken(text) {
			require.Equal(t, text, got.Str())
		}
		if ValidName(text) == nil {
			vars := NewStore()
			vars.Set(text, jsonv.NewBool(true))
			got, err := Scope{Vars: vars}.Expand(jsonv.NewString("{{var:" + text + "}}"))
			require.NoError(t, err)
			require.True(t, got.Bool())
		}
	})
}
