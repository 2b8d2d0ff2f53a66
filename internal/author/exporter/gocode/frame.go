package gocode

import (
	"cmp"
	"fmt"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
)

// locals are what the code may use, in the order in which they are declared.
var locals = []struct{ name, code string }{
	{"origin", `origin := strings.TrimSuffix(s.Env().BaseURL, "/")`},
	{"timestamp", `timestamp := time.Now().UnixMilli()`},
	{"env", `env := func(name string) string {
		s.Helper()
		value := os.Getenv(name)
		if value == "" {
			s.Fatalf("the environment variable %s is not set, or is empty", name)
		}
		return s.Secret(value)
	}`},
}

// imports are the standard packages that it may use.
var imports = []string{"encoding/json", "fmt", "os", "strings", "testing", "time"}

// frame returns the whole file around the body of the test.
func (g *generator) frame(body string) string {
	seq := g.Sequence
	used := identifiers(body)
	var declared string
	for _, local := range locals {
		if used[local.name] > 0 {
			declared += local.code + "\n"
		}
	}
	lines := slices.Concat(comment(seq.Description), comment(seq.ExpectedOutcome), comment(seq.Document.Get("comment").Str()))
	lines = append(lines, "func Test"+camelCase(seq.Name)+"(t *testing.T) {")
	if seq.Skip != "" {
		lines = append(lines, call("t.Skip", quote(seq.Skip)))
	}
	test := "seqtest.Test"
	if header := g.header(); header != nil {
		test = composite("seqtest.Sequence", header) + ".Test"
	}
	lines = append(lines,
		"// To serve the app from this test, give Handler or Setup, and no BaseURL.",
		"opts := "+composite("seqtest.Options", g.options()),
		test+"(t, opts, func(s *seqtest.Session) {", declared+body, "})", "}")
	function := strings.Join(lines, "\n")

	used = identifiers(function)
	file := "package " + packageIn(g.folder) + "\n\nimport (\n"
	for _, name := range imports {
		if used[path.Base(name)] > 0 {
			file += quote(name) + "\n"
		}
	}
	return file + "\n\"github.com/seqtest/seqtest\"\n)\n\n" + function + "\n"
}

// fields are those of a struct literal. Each method leaves a zero value out.
type fields []string

func (f *fields) code(name, code string) { *f = append(*f, name+": "+code) }

func (f *fields) text(name, value string) {
	if value != "" {
		f.code(name, quote(value))
	}
}

func (f *fields) texts(name string, values []string) {
	var items []string
	for _, value := range values {
		items = append(items, quote(value))
	}
	f.nested(name, "[]string", items)
}

func (f *fields) nested(name, kind string, inner []string) {
	if len(inner) > 0 {
		f.code(name, composite(kind, inner))
	}
}

func (g *generator) header() (header fields) {
	seq := g.Sequence
	var emulate, allow fields
	if e := seq.Emulate; e.Width > 0 {
		emulate.code("Width", fmt.Sprint(e.Width))
		emulate.code("Height", fmt.Sprint(e.Height))
	}
	emulate.text("Device", seq.Emulate.Device)
	emulate.text("Locale", seq.Emulate.Locale)
	emulate.text("Timezone", seq.Emulate.Timezone)
	emulate.text("ColorScheme", seq.Emulate.ColorScheme)
	emulate.text("ReducedMotion", seq.Emulate.ReducedMotion)
	emulate.texts("Permissions", strings.Fields(seq.Emulate.Permissions))
	if e := seq.Emulate; e.Located {
		emulate.code("Geolocation", fmt.Sprintf("&seqtest.Geolocation{Latitude: %v, Longitude: %v, Accuracy: %v}", e.Latitude, e.Longitude, e.Accuracy))
	}
	allow.texts("Exceptions", patterns(seq.Document.Get("allow").Get("exceptions")))
	allow.texts("ServerErrors", g.globs(patterns(seq.Document.Get("allow").Get("serverErrors"))))
	allow.texts("OpenAPI", patterns(seq.Document.Get("allow").Get("openapi")))

	header.texts("Tags", seq.Tags)
	header.text("Auth", seq.Auth)
	header.nested("Emulate", "seqtest.Emulation", emulate)
	header.texts("Locks", slices.Compact(slices.Sorted(slices.Values(g.program.Locks))))
	header.texts("Sockets", seq.Sockets)
	header.nested("Allow", "seqtest.Allow", allow)
	header.texts("AuditIgnore", g.globs(seq.AuditIgnore))
	header.text("Quarantine", seq.Quarantine)
	if slices.ContainsFunc(g.program.Reached, g.readsLog) {
		header.code("LogNetwork", "true")
	}
	if slices.ContainsFunc(g.program.AllSteps, func(s *plan.Step) bool { return s.Is(step.NamesHost) }) {
		header.code("Localhost", "true")
	}
	return header
}

// readsLog reports whether a step needs what pages did before it. A route does not.
func (g *generator) readsLog(s *plan.Step) bool {
	return (s.Needs.Network || s.Needs.Sockets) && !s.Is(step.Prepares) || !g.isOwn(s) && len(s.Sequence.Sockets) > 0
}

func (g *generator) options() (options fields) {
	options.text("BaseURL", g.baseURL)
	if g.Settings.IgnoreHTTPSErrors {
		options.code("IgnoreHTTPSErrors", "true")
	}
	hasHelpers := len(g.program.AllSequences) > 1 || slices.ContainsFunc(g.program.Reached, func(s *plan.Step) bool { return s.HidesCallee })
	if hasHelpers || g.Settings.File != "" { // the settings are looked for from there
		options.text("Dir", g.fromTest(g.Dir))
	}
	if hasHelpers {
		options.texts("KeepOrigins", g.kept)
	}
	return options
}

// checkSettings warns if the test will not find the settings file that the sequence runs with.
func (g *generator) checkSettings() {
	if g.Settings.File == "" {
		return
	}
	for _, place := range []string{g.Dir, filepath.Join(g.Dir, ".."), g.folder} {
		file, err := config.FileIn(place)
		if err != nil {
			break
		}
		if file == "" {
			continue
		}
		if g.fromTest(file) == g.fromTest(g.Settings.File) {
			return
		}
		break
	}
	g.line = 1
	g.warn("the test will not read the settings in %s, so its verdict may differ; run it with SEQTEST_CONFIG=%s",
		g.Settings.File, g.fromTest(g.Settings.File))
}

// fromTest returns a path as the test reaches it.
func (g *generator) fromTest(name string) string {
	from, fromErr := filepath.Abs(g.folder)
	to, toErr := filepath.Abs(name)
	if relative, err := filepath.Rel(from, to); cmp.Or(fromErr, toErr, err) == nil {
		return filepath.ToSlash(relative)
	}
	return filepath.ToSlash(cmp.Or(to, name))
}

// sourceName is the sequence's file, for messages.
func (g *generator) sourceName() string {
	if g.Sequence.Path == "" {
		return g.Sequence.Name
	}
	return path.Join(filepath.ToSlash(g.Dir), g.Sequence.Path)
}

// packageIn names the package of external tests in a folder.
func packageIn(folder string) string {
	entries, _ := os.ReadDir(cmp.Or(folder, ".")) // it may be yet to be made
	for _, entry := range entries {
		name := entry.Name()
		if builds, _ := build.Default.MatchFile(folder, name); !builds || filepath.Ext(name) != ".go" {
			continue
		}
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, name), nil, parser.PackageClauseOnly); err == nil {
			return strings.TrimSuffix(file.Name.Name, "_test") + "_test"
		}
	}
	return "e2e_test"
}

// camelCase joins the words of a name, each with a capital.
func camelCase(name string) (joined string) {
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		joined += string(letters)
	}
	if joined == "" || joined == "Main" || unicode.IsLower([]rune(joined)[0]) { // go test would not take it for a test's
		return "Sequence" + joined
	}
	return joined
}

// identifiers counts those in code, but for the names of fields and methods after a dot.
func identifiers(code string) map[string]int {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	counts := map[string]int{}
	for last := token.ILLEGAL; last != token.EOF; {
		_, kind, text := s.Scan()
		if kind == token.IDENT && last != token.PERIOD {
			counts[text]++
		}
		last = kind
	}
	return counts
}

func comment(text string) (lines []string) {
	printable := func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.TrimSpace(strings.Map(printable, line))
		if strings.HasPrefix(line, "+build") { // gofmt would make a build constraint of it
			line = quote(line)
		}
		lines = append(lines, "// "+line)
	}
	return lines
}
