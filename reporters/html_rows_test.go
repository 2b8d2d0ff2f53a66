package reporters

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/result"
)

func TestHTMLCountsFilesAsTheyAreWritten(t *testing.T) {
	const limit = 1 << 20
	png := readText(t, "testdata/artifacts/page.png")
	for kind, content := range map[result.ArtifactKind]string{
		result.Text:       strings.Repeat(`"+<`, 10_000),
		result.Screenshot: png + strings.Repeat("\xfb\xef\xbe", 10_000),
	} {
		suite := suiteOf()
		for i := range 50 {
			seq := sequence(fmt.Sprintf("s%d.json", i), result.Fail, 1)
			seq.Artifacts = []result.Artifact{{Kind: kind, Path: filepath.Join(t.TempDir(), "file")}}
			require.NoError(t, os.WriteFile(seq.Artifacts[0].Path, []byte(content), 0o666))
			suite.Sequences = append(suite.Sequences, seq)
		}
		page := render(t, HTML{MaxEmbedded: limit}.Write, suite)
		embedded := len(page) - len(render(t, HTML{MaxEmbedded: 1}.Write, suite))
		assert.InDelta(t, limit*0.9, embedded, limit*0.11, kind)
		assert.True(t, strings.Contains(page, "Files not embedded: "))
	}
}

func TestHTMLKeepsToItsLimitWhateverFillsIt(t *testing.T) {
	long := strings.Repeat("<", 100_000)
	for says, fill := range map[string]func(i int, seq *result.Sequence){
		"Its steps are left out": func(_ int, seq *result.Sequence) {
			seq.Steps = slices.Repeat([]result.Step{{Number: 1, Output: long}}, 2)
		},
		"Its details are left out": func(_ int, seq *result.Sequence) { seq.Warnings = []string{long} },
		"Sequences left out: ":     func(_ int, seq *result.Sequence) { seq.Name = long },
		"tags and folders are left out": func(i int, seq *result.Sequence) {
			seq.Tags = []string{fmt.Sprint(i, long[:20_000])}
		},
	} {
		suite := suiteOf()
		for i := range 30 {
			seq := sequence(fmt.Sprintf("s%d.json", i), result.Fail, 1)
			fill(i, &seq)
			suite.Sequences = append(suite.Sequences, seq)
		}
		page := render(t, HTML{MaxEmbedded: 1}.Write, suite)
		assert.LessOrEqual(t, len(page), textRoom+1, says)
		assert.True(t, strings.Contains(page, says), says)
		if strings.HasPrefix(says, "Its") {
			assert.Equal(t, 30, strings.Count(page, `data-testid="sequence"`), "each keeps its row")
			assert.True(t, strings.Contains(page, "Sequences shown only in part: "))
		}
	}
}
