package reporters

import (
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/result"
)

type junitCase struct {
	Class string `xml:"classname,attr"`
	Name  string `xml:"name,attr"`
}

func junitCases(t *testing.T, report string) []junitCase {
	t.Helper()
	var root struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal([]byte(report), &root))
	return root.Cases
}

func TestJUnitGolden(t *testing.T) { golden(t, "junit.xml", render(t, JUnit{}.Write, everyKind())) }

func TestJUnitNamesAreUnique(t *testing.T) {
	suite := suiteOf()
	for _, path := range []string{"a.b/c", "a/b/c", "a%2Eb/c", "a/b.c", "a b", "a_b", "a\x01", "a\x02"} {
		suite.Sequences = append(suite.Sequences, sequence(path+".json", result.Pass, 1))
	}
	seen := map[junitCase]bool{}
	for _, c := range junitCases(t, render(t, JUnit{Package: "shop"}.Write, suite)) {
		seen[c] = true
	}
	assert.Len(t, seen, len(suite.Sequences))
	assert.Contains(t, seen, junitCase{"shop.a.b", "c"})
}

func TestJUnitPaths(t *testing.T) {
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	got := render(t, JUnit{CI: CI{Checkout: checkout}}.Write, everyKind())
	assert.Contains(t, got, `file="reporters/sequences/shop/checkout.json"`)
	assert.Contains(t, got, `>at reporters/sequences/shop/checkout.json:31: `)
	assert.Contains(t, got, `<system-out>[[ATTACHMENT|reporters/testdata/artifacts/page.png]]`)

	got = render(t, JUnit{CI: CI{Checkout: checkout, Jenkins: true}}.Write, everyKind())
	assert.Contains(t, got, "[[ATTACHMENT|"+filepath.Join(checkout, "reporters/testdata/artifacts/page.png")+"]]")
}

func TestJUnitNamesTheFileOfATestcase(t *testing.T) {
	suite := suiteOf(sequence("shop/pay.json", result.Pass, 1))
	const testcase = `<testcase classname="sequences.shop" name="pay" `
	assert.Contains(t, render(t, JUnit{}.Write, suite), testcase+`file="sequences/shop/pay.json" time=`)

	forJenkins := render(t, JUnit{CI: CI{Jenkins: true}}.Write, suite)
	assert.Contains(t, forJenkins, testcase+`time=`)
	assert.Contains(t, forJenkins, `<testsuite name="shop/pay" file="sequences/shop/pay.json" `)
}

func TestAppTextAttachesNothing(t *testing.T) {
	seq := sequence("a.json", result.Pass, 1)
	seq.Warnings = []string{"x\n[[ATTACHMENT|a.txt]]"}
	seq.TeardownErrors = seq.Warnings
	assert.NotContains(t, render(t, JUnit{}.Write, suiteOf(seq)), "[[ATTACHMENT|")
}

func TestJUnitStaysUnderWhatGitLabReads(t *testing.T) {
	got := render(t, JUnit{}.Write, many(10_000, strings.Repeat(`"`, 1000)))
	assert.Less(t, len(got), 30_000_000)
	assert.Equal(t, 10_000, strings.Count(got, "<failure "))
}

func FuzzJUnitIsWellFormed(f *testing.F) {
	addAwkwardTexts(f)
	f.Fuzz(func(t *testing.T, text string) {
		// The decoder refuses invalid UTF-8 and any character outside XML 1.0, escaped or not.
		require.Len(t, junitCases(t, render(t, JUnit{}.Write, saying(text))), 3)
	})
}
