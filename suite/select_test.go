package suite_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/suite"
)

func shop(t *testing.T) *suite.Suite {
	return load(t, map[string]string{
		"api/get.json":       file("get", `"tags":["contract"]`),
		"shop/_h/login.json": file("login"),
		"shop/cart/add.json": file("add", `"tags":["ui","slow"]`),
		"shop/pay.json":      file("pay", `"tags":["ui"]`, `"description":"With a Card"`),
		"shopping/x.json":    file("x"),
	})
}

func TestD3_D4_SU1_Select(t *testing.T) {
	s, words := shop(t), strings.Fields
	for _, c := range []struct {
		filter suite.Filter
		want   string
	}{
		{suite.Filter{}, "api/get.json shop/cart/add.json shop/pay.json shopping/x.json"},
		{suite.Filter{Folders: words("/shop/")}, "shop/cart/add.json shop/pay.json"},
		{suite.Filter{Folders: words("shop/_h")}, "shop/_h/login.json"},
		{suite.Filter{Folders: words("**/cart a*")}, "api/get.json shop/cart/add.json"},
		{suite.Filter{Tags: words("SLOW contract")}, "api/get.json shop/cart/add.json"},
		{suite.Filter{Tags: words("slow contract"), Folders: words("shop")}, "shop/cart/add.json"},
		{suite.Filter{Tags: words("ui"), ExcludeTags: words("slow")}, "shop/pay.json"},
		{suite.Filter{Names: words("shop/pay login")}, "shop/_h/login.json shop/pay.json"},
		{suite.Filter{Search: "card"}, "shop/pay.json"},
	} {
		got, err := s.Select(c.filter)
		require.NoError(t, err)
		assert.Equal(t, c.want, paths(got), "%+v", c.filter)
	}
}

func TestD4_UnreadableTagsPassEveryFilter(t *testing.T) {
	s := load(t, map[string]string{"a.json": "{", "b.json": file("b", `"tags":["x",1]`), "c.json": `{"tags":["x"]}`})
	got, err := s.Select(suite.Filter{Tags: []string{"ui"}, ExcludeTags: []string{"x"}})
	require.NoError(t, err)
	assert.Equal(t, "a.json b.json", paths(got))
}

func TestD5_SelectingNothing(t *testing.T) {
	s, words := shop(t), strings.Fields
	for _, c := range []struct {
		filter  suite.Filter
		noMatch bool
		want    string
	}{
		{suite.Filter{Tags: words("smoke")}, true, "the tags are contract, slow, ui"},
		{suite.Filter{Folders: words("sho")}, true, "the folders are api, shop, shop/_h, shop/cart, shopping"},
		{suite.Filter{Names: words("nobody")}, true, `no sequence is named "nobody"`},
		{suite.Filter{Names: words("pay nobody")}, false, `no sequence is named "nobody"`},
		{suite.Filter{Folders: words("api sho")}, false, `no sequence is in folder "sho"`},
		{suite.Filter{Folders: words("[")}, false, "not a valid glob"},
		{suite.Filter{Tags: []string{""}}, false, "a tag is empty"},
	} {
		_, err := s.Select(c.filter)
		require.ErrorContains(t, err, c.want)
		_, noMatch := errors.AsType[*suite.NoMatchError](err)
		assert.Equal(t, c.noMatch, noMatch, c.want)
	}
	_, err := load(t, map[string]string{"_h/a.json": file("a")}).Select(suite.Filter{})
	assert.ErrorContains(t, err, "no sequences found but helpers")
}

func TestSU4_Shard(t *testing.T) {
	var seqs []*suite.Sequence
	for i := range 5 {
		seqs = append(seqs, &suite.Sequence{Path: fmt.Sprint(i)})
	}
	reversed := slices.Clone(seqs)
	slices.Reverse(reversed)
	digests := map[string]bool{}
	for _, c := range []struct {
		durations map[string]time.Duration
		want      []string
	}{
		{nil, []string{"0 2 4", "1 3"}},
		{nil, []string{"0", "1", "2", "3", "4", ""}},
		{map[string]time.Duration{"3": time.Minute, "0": time.Second, "1": time.Second}, []string{"3", "0 1 2 4"}},
	} {
		for i, want := range c.want {
			part, digest := suite.Shard(seqs, i+1, len(c.want), c.durations)
			assert.Equal(t, want, paths(part))
			other, _ := suite.Shard(reversed, i+1, len(c.want), c.durations)
			assert.ElementsMatch(t, part, other)
			digests[digest] = true
		}
	}
	assert.Len(t, digests, 3, "one digest for each split")
}
