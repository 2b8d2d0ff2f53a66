package seqtest_test

import (
	"os"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// readme LANGUAGE FILE appends the README's first block in that language to a file.
// Without a file it requires the block in stdout, give or take times, ports and pixels.
func cmdReadme(ts *testscript.TestScript, _ bool, args []string) {
	readme, err := os.ReadFile("README.md")
	ts.Check(err)
	_, block, found := strings.Cut(string(readme), "```"+args[0]+"\n")
	if block, _, _ = strings.Cut(block, "```"); !found || block == "" {
		ts.Fatalf("the README has no %s block", args[0])
	}
	if len(args) > 1 {
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(args[1])+block), 0o600))
		return
	}
	varying := regexp.MustCompile(`\([\d.s, ]+\)|127\.0\.0\.1:\d+`)
	if !strings.Contains(varying.ReplaceAllString(ts.ReadFile("stdout"), ""), varying.ReplaceAllString(block, "")) {
		ts.Fatalf("the README shows other output:\n%s", block)
	}
}
