package exporter

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/suite"
)

// mainPage is the variable of the run's own connection, which the frame provides.
const mainPage = "page"

var identifierWord = regexp.MustCompile(`[a-z0-9]+`)

// A page stands for a connection. It is opened before the first step that needs it.
type page struct {
	variable string
	open     bool
}

func (g *generator) page(reference string) *page {
	reference = suite.NormalizeReference(reference)
	if g.pages[reference] == nil {
		g.pages[reference] = &page{variable: g.variable(reference)}
	}
	return g.pages[reference]
}

// variable declares a name such as pageSecondUser.
func (g *generator) variable(reference string) string {
	stem := mainPage
	if reference == "" {
		return stem
	}
	for _, word := range identifierWord.FindAllString(reference, -1) {
		stem += strings.ToUpper(word[:1]) + word[1:]
	}
	name := stem
	for n := 2; name == mainPage || slices.Contains(g.variables, name); n++ {
		name = fmt.Sprint(stem, n)
	}
	g.variables = append(g.variables, name)
	return name
}

// connect opens a page on startUrl, unless the step is about to load another (R2).
func (g *generator) connect(reference string, loads bool) {
	if loads {
		g.open(g.page(reference), "")
	} else {
		g.open(g.page(reference), g.seq.StartURL)
	}
}

func (g *generator) open(p *page, address string) {
	if p.open {
		return
	}
	p.open = true
	if p.variable == mainPage {
		g.emit("answerDialogs(%s);", mainPage)
	} else {
		g.emit("%s = answerDialogs(%s);", p.variable, g.dialect.newPage())
	}
	if address != "" {
		g.act(p.variable, fmt.Sprintf("%s.goto(%s)", p.variable, g.address(address)), nil)
	}
}

func (g *generator) openDeclared() {
	for _, c := range g.seq.Connections {
		g.open(g.page(c.Reference), cmp.Or(c.URL, g.seq.StartURL))
	}
}

// launch opens the page of a step that creates a connection, and reports whether it is one.
func (g *generator) launch(step suite.Step) bool {
	if step.Tool != "launchChrome" && (step.Tool != "tab" || step.Params.Get("action").Str() != "create") {
		return false
	}
	address, err := g.tokens.mark(step.Params.Get("url"))
	if err != nil {
		return false
	}
	reference := suite.NormalizeReference(cmp.Or(step.Params.Get("reference").Str(), suite.DefaultReference))
	if step.Tool == "launchChrome" && g.pages[""] == nil && g.pages[reference] == nil {
		// B2: the first launch is the run's own connection.
		g.pages[reference] = g.page("")
		if address.Kind() != jsonv.String {
			return true
		}
	}
	g.open(g.page(reference), address.Str())
	return true
}

// address gives a URL. A relative one is resolved when the test runs.
func (g *generator) address(address string) string {
	if isAbsolute(address) {
		return g.tokens.text(address)
	}
	if isAbsolute(g.seq.StartURL) {
		return fmt.Sprintf("absoluteUrl(%s, %s)", g.tokens.text(address), quote(g.seq.StartURL))
	}
	if !strings.HasPrefix(address, markStart) {
		g.warnf("the sequence has relative URLs: set SEQTEST_BASE_URL to run the test")
	}
	return fmt.Sprintf("absoluteUrl(%s)", g.tokens.text(address))
}

func isAbsolute(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	u, err := url.Parse(scheme + ":")
	return found && err == nil && u.IsAbs()
}
