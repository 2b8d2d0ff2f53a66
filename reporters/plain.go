package reporters

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/wording"
)

// ansi matches a terminal's control sequences (CSI) and its string commands (OSC).
var ansi = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)

// plain drops ANSI codes and spells out whatever a terminal would obey or XML
// would refuse. Tabs and line feeds stay.
func plain(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unprintable) {
		return text
	}
	text = strings.ReplaceAll(ansi.ReplaceAllString(text, ""), "\r\n", "\n")
	var b strings.Builder
	for _, r := range text { // an invalid byte reads as U+FFFD
		switch {
		case !unprintable(r):
			b.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

func unprintable(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' && r != '\n' || r == 0x7f
	}
	// U+2028 to U+202E and U+2066 to U+2069 break lines or reorder the text around them.
	return unicode.IsControl(r) || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 || r == 0xfffe || r == 0xffff
}

// oneLine is plain, with line feeds spelt out too.
func oneLine(text string) string { return strings.ReplaceAll(plain(text), "\n", `\n`) }

// defuse marks a line that go test's readers or a CI runner would take for their own.
func defuse(line string) string {
	// GitHub and Azure obey these anywhere in a line.
	line = strings.ReplaceAll(strings.ReplaceAll(line, "##[", `##\[`), "##vso[", `##vso\[`)
	text := strings.TrimLeftFunc(line, unicode.IsSpace)
	for _, start := range []string{"::", "=== ", "--- FAIL", "--- PASS", "--- SKIP", "--- BENCH", "panic: "} {
		if strings.HasPrefix(text, start) {
			return line[:len(line)-len(text)] + "> " + text
		}
	}
	return line
}

// abridge shortens text to about n bytes and says how much is missing.
func abridge(text string, n int) string {
	kept := wording.Head(text, n)
	if len(kept) == len(text) {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes)", kept, len(text)-len(kept))
}

// hang puts label before text and aligns the later lines of text with its first.
func hang(label, text string) string {
	return label + strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\n", "\n"+strings.Repeat(" ", utf8.RuneCountInString(label)))
}

func indent(by, lines string) string {
	var b strings.Builder
	for line := range strings.Lines(lines) {
		b.WriteString(by + line)
	}
	return b.String()
}
