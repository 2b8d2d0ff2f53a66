package reporters

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/result"
)

func TestEV3_ResultsGoldenAndRoundTrip(t *testing.T) {
	got := render(t, WriteResults, everyKind())
	golden(t, "results.json", got)
	assert.NotContains(t, got, "null")
	suite, err := ReadResults("testdata/results.json")
	require.NoError(t, err)
	assert.Equal(t, got, render(t, WriteResults, suite))
}

func readResultsFrom(t *testing.T, text string) (*result.Suite, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("r.json", []byte(text), 0o666))
	return ReadResults("r.json")
}

func TestReadResultsAccepts(t *testing.T) {
	const one = `{"sequences":[{"path":"a.json","verdict":"pass"}]}`
	for name, text := range map[string]string{
		"a BOM and CRLF": "\ufeff" + one + "\r\n",
		"UTF-16":         "\xff\xfe" + strings.Join(strings.Split(one, ""), "\x00") + "\x00",
		"a large file":   one + strings.Repeat(" ", textfile.MaxSize),
	} {
		suite, err := readResultsFrom(t, text)
		require.NoError(t, err, name)
		assert.Len(t, suite.Sequences, 1, name)
	}
	_, err := readResultsFrom(t, render(t, WriteResults, suiteOf()))
	assert.NoError(t, err, "an empty shard")
}

func TestReadResultsRefuses(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                 "the file is empty",
		"{\n\"sequences\": [":               "line 2, column ",
		"{\n\"a\": \"\xe9\"}":               "line 2: byte 0xE9 is not UTF-8",
		"[]":                                "line 1: the whole file cannot be a JSON array",
		`{"commands":[]}`:                   `there is no "sequences" list`,
		"{\"sequences\":[\n{\"tags\":3}]}":  "line 2: sequences.tags cannot be a JSON number",
		`{"sequences":[null]}`:              `sequence 1 has no "path"`,
		`{"sequences":[{"path":"a.json"}]}`: `sequence "a.json" has the verdict ""`,
		`{"sequences":[],"shard":{"index":3,"count":2}}`: "there can be no shard 3/2",
	} {
		_, err := readResultsFrom(t, text)
		assert.ErrorContains(t, err, "results file r.json: "+want)
	}
	_, err := ReadResults("gone.json")
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestFilesTriesEveryReport(t *testing.T) {
	dir := t.TempDir()
	html := filepath.Join(dir, "new", "report.html")
	err := Files{Results: dir, JUnit: filepath.Join(dir, "x") + "/", HTML: html}.Write(everyKind())
	assert.ErrorContains(t, err, "results report: write ")
	assert.ErrorContains(t, err, "JUnit report: write ")
	assert.Contains(t, readText(t, html), "</html>")

	assert.ErrorContains(t, Files{JUnit: html, HTML: html}.Write(everyKind()), "already holds the JUnit report")
	assert.NoError(t, Files{}.Write(everyKind()))
}
