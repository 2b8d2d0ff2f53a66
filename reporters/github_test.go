package reporters

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/result"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestGitHubGoldens(t *testing.T) {
	ci := CI{GitHub: true, StepSummary: filepath.Join(t.TempDir(), "summary.md")}
	require.NoError(t, os.WriteFile(ci.StepSummary, []byte("Built in 3s.\n"), 0o666))
	golden(t, "annotations.txt", render(t, ci.ReportToGitHub, everyKind()))
	golden(t, "summary.md", readText(t, ci.StepSummary))
	assert.Empty(t, render(t, CI{}.ReportToGitHub, everyKind()))
}

func TestAnnotationsAreEscaped(t *testing.T) {
	seq := result.Sequence{Name: "a:b,c", Verdict: result.Fail, Failure: &result.Failure{File: "5%,.json", Message: "100%: a,\r\nb"}}
	assert.Equal(t, "::error file=5%25%2C.json,title=a%3Ab%2Cc::100%25: a,%0Ab\n", render(t, CI{GitHub: true}.ReportToGitHub, suiteOf(seq)))
}

func TestTheStepSummaryStaysUnderItsLimit(t *testing.T) {
	ci := CI{GitHub: true, StepSummary: filepath.Join(t.TempDir(), "summary.md")}
	for range 3 {
		require.NoError(t, ci.ReportToGitHub(io.Discard, many(2000, strings.Repeat("|", 100))))
	}
	got := readText(t, ci.StepSummary)
	assert.LessOrEqual(t, len(got), maxStepSummary)
	assert.Equal(t, 3, strings.Count(got, " more did not fit here."))
}

func TestDetectCI(t *testing.T) {
	workspace := t.TempDir()
	repo := filepath.Join(workspace, "repo")
	require.NoError(t, os.MkdirAll(filepath.Join(repo, ".git"), 0o777))
	require.NoError(t, os.MkdirAll(filepath.Join(repo, "e2e"), 0o777))
	t.Chdir(filepath.Join(repo, "e2e"))
	detect := func(env map[string]string) CI { return DetectCI(func(name string) string { return env[name] }) }

	assert.Equal(t, CI{Checkout: repo}, detect(map[string]string{"CI_PROJECT_DIR": t.TempDir(), "GITHUB_STEP_SUMMARY": "s.md"}))
	assert.Equal(t, CI{Checkout: repo, Jenkins: true}, detect(map[string]string{"JENKINS_URL": "set"}))
	assert.Equal(t, CI{Checkout: repo, GitHub: true, StepSummary: "s.md"},
		detect(map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": workspace, "GITHUB_STEP_SUMMARY": "s.md"}))
	assert.Equal(t, "e2e/a.json", detect(nil).path("a.json"))
	assert.Equal(t, "../../a.json", detect(nil).path("../../a.json"), "outside the checkout")
}
