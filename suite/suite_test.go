package suite_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/suite"
)

func paths(seqs []*suite.Sequence) string {
	var all []string
	for _, seq := range seqs {
		all = append(all, seq.Path)
	}
	return strings.Join(all, " ")
}

func caller(name, target string) string {
	return fmt.Sprintf(`{"name":%q,"commands":[{"tool":"conditional","params":{"then":%q}}]}`, name, target)
}

func includer(name, target string) string {
	return fmt.Sprintf(`{"name":%q,"steps":[{"type":"include","scenario":%q}]}`, name, target)
}

func TestD1_Discovery(t *testing.T) {
	s := load(t, map[string]string{
		"z.json": file("z"), "a/[id]/deep.JSON": file("deep"), "_lib/login.json": file("login"), "_file.json": file("f"),
		"_lib/users.json": `[{"name":"ada"}]`, "_lib/more/settings.json": `{"name":"data"}`,
		".hidden.json": "", ".git/x.json": "", "a/node_modules/x.json": "", "seqtest.json": "", "z.cache.json": "", "notes.txt": "",
	})
	assert.Equal(t, "_file.json _lib/login.json a/[id]/deep.JSON z.json", paths(s.Sequences))

	_, err := suite.Load(os.DirFS(filepath.Join(t.TempDir(), "missing")), nil)
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestLimits_LinkedFoldersAreFollowedOnce(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "real"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(root, "real", "a.json"), []byte(file("a")), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(outside, "b.json"), []byte(file("b")), 0o600))
	for link, target := range map[string]string{"alias": "real", "real/loop": root, "out": outside, "out2": outside, "gone": "nowhere"} {
		require.NoError(t, os.Symlink(target, filepath.Join(root, link)))
	}
	s, err := suite.Load(os.DirFS(root), nil)
	require.NoError(t, err)
	require.Equal(t, "gone out/b.json real/a.json", paths(s.Sequences))
	assert.Contains(t, problems(s.Sequences[0].Errors), "cannot follow the symbolic link")
}

func TestD2_Find(t *testing.T) {
	s := load(t, map[string]string{
		"shop/pay.json": file("checkout"), "checkout.json": file("other"), "a/same.json": file("one"), "b/same.json": file("two"),
	})
	for name, want := range map[string]string{
		"checkout": "shop/pay.json", "checkout.json": "checkout.json", "PAY": "shop/pay.json", `.\a\same`: "a/same.json",
	} {
		seq, err := s.Find(name)
		require.NoError(t, err)
		assert.Equal(t, want, seq.Path)
	}
	for name, want := range map[string]string{
		"same": "ambiguous: it matches a/same.json, b/same.json", "chekout": `did you mean "checkout"?`, "che": "the names are",
	} {
		_, err := s.Find(name)
		assert.ErrorContains(t, err, want)
	}
}

func TestF3_ErrorsAcrossFiles(t *testing.T) {
	s := load(t, map[string]string{
		"dup1.json": file("dup"), "dup2.json": file("dup"),
		"x y.json": file("spaced"), "x_y.json": file("scored"),
		"lost.json": caller("lost", "nobody"),
		"top.json":  caller("top", "mid"), "mid.json": caller("mid", "half"), "_h/cut.json": "{\"name\":\"half\",\n\"commands\":[",
		"ping.json": caller("ping", "pong"), "pong.json": caller("pong", "ping"),
		"i.json": includer("i", "j"), "j.json": includer("j", "i"),
		"self.json": file("self", `"auth":"self"`),
		"byid.json": `{"name":"byid","commands":[{"tool":"replay","params":{"action":"run","sequenceId":"9"}}]}`,
	})
	for name, want := range map[string]string{
		"dup1": `duplicate name "dup": it is used by dup1.json, dup2.json`,
		"dup2": `duplicate name "dup"`,
		"x y":  "is shared by x y.json, x_y.json",
		"lost": `step 1: no sequence is named "nobody"`,
		"top":  `step 1: "mid" cannot be loaded: _h/cut.json:2: invalid JSON`,
		"i":    "include cycle: i -> j -> i", // SCN-5
		"self": "auth cycle: self -> self",
		"byid": `no sequence has the id "9"`,
	} {
		seq, err := s.Find(name)
		require.NoError(t, err)
		assert.Contains(t, problems(seq.Errors), want)
		assert.Empty(t, seq.OwnErrors())
	}
	ping, err := s.Find("ping")
	require.NoError(t, err)
	assert.Empty(t, ping.Errors, "N2 allows this cycle")
	assert.Equal(t, "ping.json pong.json", paths(s.Reach(ping)))
}

func TestWith_LinksAfresh(t *testing.T) {
	inMemory := func(name string) *suite.Sequence {
		doc, err := jsonv.Parse(file(name))
		require.NoError(t, err)
		return suite.Parse("", doc, nil)
	}
	before := load(t, map[string]string{"a.json": caller("a", "b"), "c.json": file("c")})
	after := before.With(inMemory("b"), inMemory("c"))
	require.Equal(t, "a.json  ", paths(after.Sequences))
	for _, seq := range after.Sequences {
		assert.Empty(t, seq.Errors, seq.Name)
	}
	assert.NotEmpty(t, before.Sequences[0].Errors)
}

func TestF1_SaveKeepsUnknownKeysInOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	doc, err := jsonv.Parse(`{"zebra":"<é>","name":"a"}`)
	require.NoError(t, err)
	require.NoError(t, suite.Save(path, doc))

	deep := doc
	for range jsonv.MaxDepth {
		deep = jsonv.NewArray(deep)
	}
	assert.ErrorContains(t, suite.Save(path, doc.With("deep", deep)), "more than 200 deep")
	assert.ErrorContains(t, suite.Save(path, deep), "must be a JSON object")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "{\n  \"zebra\": \"<é>\",\n  \"name\": \"a\"\n}\n", string(data))
}
