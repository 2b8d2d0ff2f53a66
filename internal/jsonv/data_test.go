package jsonv

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func listOf(item string, size int) string {
	return "[" + strings.Repeat(item+",", size/(len(item)+1)) + item + "]"
}

func shapes(size int) map[string]string {
	var keys strings.Builder
	for i := 0; keys.Len() < size; i++ {
		fmt.Fprintf(&keys, `"%x":0,`, i)
	}
	nested := func(inner string) string { return strings.Repeat("[", 190) + inner + strings.Repeat("]", 190) }
	return map[string]string{
		"numbers":       listOf("0", size),
		"arrays":        listOf("[]", size),
		"objects":       listOf("{}", size),
		"records":       listOf(` { "a" : "]\\\"" , "b\u0041":[1.50, 1e3,null,true] }`+"\n", size),
		"deep":          listOf(nested(""), size),
		"deep and long": listOf(nested(`"`+strings.Repeat("x", largeText)+`"`), size),
		"keys":          "{" + keys.String() + `"0":"last"}`,
		"one key":       "{" + strings.Repeat(`"":0,`, size/5) + `"":1}`,
		"string":        `"` + strings.Repeat(`\"`, size/2) + `"`,
	}
}

func requireSameAsParse(t *testing.T, text string) {
	want, wantErr := Parse(text)
	got, err := ParseData(text)
	require.Equal(t, wantErr, err)
	require.True(t, want.String() == got.String())
	require.True(t, Equal(got, want) && Equal(want, got))
	require.Equal(t, want.hash(), got.hash())
	require.Equal(t, want.Len(), got.Len())
	require.Len(t, got.Items(), len(want.Items()))
	for i, m := range want.Members() {
		require.Equal(t, i, got.Index(m.Key))
	}
	require.True(t, got.Get("no such key").IsZero())
}

func TestDataReadsAsAnyOtherJSONDoes(t *testing.T) {
	for name, text := range shapes(2 * largeText) {
		t.Run(name, func(t *testing.T) {
			requireSameAsParse(t, text)
			requireSameAsParse(t, `{"a": `+text+`, "b": [`+text+` ]}`)
			requireSameAsParse(t, text[:len(text)-1])
			requireSameAsParse(t, text+" x")
		})
	}
}

func FuzzParseData(f *testing.F) {
	for _, seed := range []string{`{"a":1,_"a":[_2]}`, `[_"\\",{_}_]`, `["_\n",-0,01]`, `[_1,]`, strings.Repeat("[", MaxDepth+1) + "_"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		requireSameAsParse(t, strings.Replace(text, "_", strings.Repeat(" ", largeText), 4))
	})
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestDataOfAnyShapeKeepsLittleMemory(t *testing.T) {
	for name, text := range shapes(1 << 20) {
		before := liveBytes()
		v, err := ParseData(text)
		require.NoError(t, err)
		mapped, err := v.MapItems(func(_ int, item Value) (Value, error) { return item, nil })
		require.NoError(t, err)
		assert.Less(t, liveBytes()-before, 3*len(text), name)
		runtime.KeepAlive(mapped)
		runtime.KeepAlive(v)
	}
}

func TestALargeValueIsShownInPart(t *testing.T) {
	v, err := ParseData(`{"list": ` + listOf("0", 1<<20) + `, "next": 1}`)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(v.Describe(), `0,"… 514291 more"],"…":"… 1 more"} (object)`))
	assert.Equal(t, `{"list":[0,0`, v.Head(10)[:12])
	assert.Less(t, len(v.Head(10)), 20)
	assert.True(t, strings.HasPrefix(v.Get("list").Describe(), "the start of 524289 entries: [0,0"))
	long := NewString(strings.Repeat("é", maxShownText)).Describe()
	assert.True(t, strings.HasPrefix(long, `the start of 10485760 bytes: "é`) && strings.HasSuffix(long, `é… 5242880 more bytes" (string)`))
	assert.True(t, NewArray(v).HoldsOver(MaxUnfolded))
	assert.Equal(t, "2", v.With("next", NewInt(2)).Get("next").String())
	assert.Equal(t, `{"next":1}`, v.Without("list").String())
}
