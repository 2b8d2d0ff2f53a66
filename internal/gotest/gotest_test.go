package gotest_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/gotest"
)

func paths() []string {
	return []string{
		"spine/one", "spine/one-more", "one", "x(1)", "a b", "a|b", "it's", "[x]/y",
		"bell\a", "esc\x1b[31m", "naïve\u3000wide", "zero\u200bwidth", "bad\xff", `back\slash`,
		"100%PATH%", "$HOME", "a`b", `say"so"`, "“so”", "wow!", "a&b^c", `end\`,
	}
}

// TestSubject gives package testing the subtests that the other tests compare with.
func TestSubject(t *testing.T) {
	for _, path := range paths() {
		t.Run(path, func(sub *testing.T) {
			fmt.Println("started", sub.Name())
			assert.Equal(sub, sub.Name(), t.Name()+"/"+gotest.Name(path+".json"))
		})
	}
}

func startedByGo(t *testing.T, pattern string) (names []string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+pattern)
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	out, err := cmd.Output()
	require.NoError(t, err, "%s", out)
	for line := range strings.Lines(string(out)) {
		if name, ok := strings.CutPrefix(line, "started "); ok {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

func TestMatcherAgreesWithGo(t *testing.T) {
	for _, pattern := range []string{
		"Subject", "Subject/spine/one", "Subject/one", "Subject//more", "Subject/x(1)", `Subject/x\(1\)`,
		"Subject/a b", "Subject/^one$|Subject/spine/more", "Subject/(one|bell)", "Subject/a[|/]b",
		"Subject/(spine/one)", "Subject/one/deeper", "Subject/x]/y", `Subject/a\|b`, "Subject/[(]/", "Absent/one",
	} {
		m, err := gotest.NewMatcher(pattern)
		require.NoError(t, err)
		var got []string
		for _, path := range paths() {
			if name := "TestSubject/" + gotest.Name(path); m.Match(name) {
				got = append(got, name)
			}
		}
		assert.Equal(t, startedByGo(t, pattern), got, pattern)
	}
}

func TestEmptyPatternMatchesAll(t *testing.T) {
	m, err := gotest.NewMatcher("")
	require.NoError(t, err)
	assert.True(t, m.Match("T/a/b"))
}

func TestBadPatternNamesItsLevel(t *testing.T) {
	_, err := gotest.NewMatcher("T/a(")
	require.ErrorContains(t, err, `-test.run "T/a(": level 2: `)
}

func TestRunPatternSelectsOneTest(t *testing.T) {
	for _, path := range paths() {
		name := "TestSubject/" + gotest.Name(path)
		pattern := gotest.RunPattern(name)
		assert.Equal(t, []string{name}, startedByGo(t, pattern))
		assert.True(t, gotest.Portable(pattern), pattern)
	}
}

func TestShellQuote(t *testing.T) {
	assert.Equal(t, "./spine/one", gotest.ShellQuote("./spine/one"))
	for _, word := range append(paths(), "", "^T$/^a$", "$HOME", "~", "*", "a\nb", "`id`", `C:\a\b`, `a\$`, `a\\b`, "a,b", "=a") {
		out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '<%s>' "+gotest.ShellQuote(word)).Output()
		require.NoError(t, err)
		assert.Equal(t, "<"+word+">", string(out))
	}
}

// In cmd.exe single quotes do not quote, and in PowerShell a comma, a leading @ and a dot after a dash are special.
func TestShellQuoteSuitsTheShellsOfWindows(t *testing.T) {
	for word, want := range map[string]string{
		"^T$/^a$": `"^T$/^a$"`, "a b": `"a b"`, "a,b": `"a,b"`, "@a": `"@a"`, "-a.b": `"-a.b"`, "a&b": `"a&b"`, `C:\a`: `"C:\a"`,
		"A_B=1": "A_B=1", "--base-url": "--base-url", "http://a.test:1/": "http://a.test:1/",
	} {
		assert.Equal(t, want, gotest.ShellQuote(word))
	}
	for _, word := range []string{"%PATH%", "$a", "a$^", `"`, "!", "`", `a\`} {
		assert.False(t, gotest.Portable(word), word)
	}
}

func TestSelectsHeedsRunAndSkip(t *testing.T) {
	assert.True(t, gotest.Selects("", "", "T/a"))
	assert.True(t, gotest.Selects("T", "T/a/deeper", "T/a"))
	assert.False(t, gotest.Selects("T/b", "", "T/a"))
	assert.False(t, gotest.Selects("T", "/b|/a", "T/a"))
}
