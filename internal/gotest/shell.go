package gotest

import (
	"regexp"
	"runtime"
	"strings"
)

var (
	// PowerShell splits a word such as -a.b, and takes a comma for a list and a leading @ for a variable.
	plainWord = regexp.MustCompile(`^([\w+./:][\w+./:@=-]*|-[\w=-]*|--[\w.=-]*)$`)
	// Between double quotes, each of these still means something to sh, PowerShell or cmd.exe.
	specialInQuotes = regexp.MustCompile("[\"“”„%!`\\p{Cc}]|\\$[^/]|\\\\([\\\\$]|$)")
)

// Portable reports whether [ShellQuote] has a spelling of s that sh, PowerShell and cmd.exe all read.
func Portable(s string) bool { return !specialInQuotes.MatchString(s) }

// ShellQuote returns s as one word of a command, quoted only if it must be.
// A word that is not [Portable] is spelt for this system's shell: sh, or PowerShell on Windows.
func ShellQuote(s string) string {
	switch {
	case plainWord.MatchString(s):
		return s
	case Portable(s):
		return `"` + s + `"`
	case runtime.GOOS == "windows":
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// CommandLine joins words, each quoted as it needs.
func CommandLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellQuote(word)
	}
	return strings.Join(quoted, " ")
}
