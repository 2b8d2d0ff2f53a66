package reporters

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/result"
)

func TestEV2_HTMLGolden(t *testing.T) {
	page := render(t, HTML{Rerun: rerun}.Write, detailed())
	assert.NotRegexp(t, `https?:|url\(|@import`, page, "the page works offline")
	golden(t, "report.html", regexp.MustCompile(`(?s)(<style>).*?(</style>)|(<script.*?>).*?(</script>)|(sha256-).*?(')`).
		ReplaceAllString(page, "$1$3$5…$2$4$6"))
}

func TestEV2_ThePolicyAdmitsTheScript(t *testing.T) {
	page := render(t, HTML{}.Write, suiteOf())
	hash := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<script type="module">(.*)</script>`).FindStringSubmatch(page)[1]))
	assert.Contains(t, html.UnescapeString(page), "script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'")
}

func TestEV2_EvidenceComesBeforePicturesUnderTheCap(t *testing.T) {
	png := readText(t, "testdata/artifacts/page.png")
	picture := filepath.Join(t.TempDir(), "step.png")
	require.NoError(t, os.WriteFile(picture, []byte(png), 0o666))
	traced, shot := sequence("a.json", result.Fail, 1), sequence("b.json", result.Fail, 1)
	traced.Steps = []result.Step{{Number: 1, Picture: picture}}
	shot.Artifacts = []result.Artifact{{Kind: result.Screenshot, Label: "shot", Path: "testdata/artifacts/page.png"}}

	page := render(t, HTML{MaxEmbedded: int64(base64.StdEncoding.EncodedLen(len(png)))}.Write, suiteOf(traced, shot))
	assert.Equal(t, 1, strings.Count(page, "data:image/png"))
	assert.Contains(t, page, `alt="shot"`)
	assert.Contains(t, page, "picture not embedded: the page is at its limit of ")
	assert.Contains(t, page, "Files not embedded: 1.")
}

func TestEV2_AwkwardArtifacts(t *testing.T) {
	for want, c := range map[string]struct {
		kind    result.ArtifactKind
		content string
	}{
		"the first 256 KiB":                     {result.Text, strings.Repeat("é", maxEmbeddedText)},
		"<em>empty</em>":                        {result.Text, ""},
		"&lt;/pre&gt;&lt;script&gt;":            {result.DOM, "</pre><script>"},
		"not embedded: it is not an image":      {result.Image, `<svg onload="alert(1)"/>`},
		"not embedded: it is larger than 8 MiB": {result.Image, strings.Repeat("x", maxEmbeddedImage+1)},
	} {
		seq := sequence("a.json", result.Fail, 1)
		seq.Artifacts = []result.Artifact{{Kind: c.kind, Path: filepath.Join(t.TempDir(), "file")}}
		require.NoError(t, os.WriteFile(seq.Artifacts[0].Path, []byte(c.content), 0o666))
		page := render(t, HTML{}.Write, suiteOf(seq))
		assert.Contains(t, page, want)
		assert.Less(t, len(page), 2*maxEmbeddedText)
	}
}

func FuzzHTMLKeepsTextAsText(f *testing.F) {
	addAwkwardTexts(f)
	f.Fuzz(func(t *testing.T, text string) {
		// A slash adds a folder to the filter, and a stripped escape sequence can take one away. Text must add no other markup.
		text = "x" + strings.ReplaceAll(text, "/", "")
		got, want := render(t, HTML{Rerun: rerun}.Write, sayingAll(text)), render(t, HTML{Rerun: rerun}.Write, sayingAll("x"))
		for _, markup := range []string{"<", ">", `"`} {
			require.LessOrEqual(t, strings.Count(got, markup), strings.Count(want, markup), markup)
		}
	})
}
