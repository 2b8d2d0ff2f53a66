package exporter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

type playwright struct{}

func (playwright) frame(g *generator, body []string) string {
	e := g.seq.Emulate
	imports, use := "test", options{}
	if e.Device != "" {
		imports, use = "test, devices", options{"..." + call("device", quote(e.Device))}
	}
	if e.Device == "" || e.Width > 0 {
		use = use.code("viewport", viewport(g))
	}
	use = use.word("locale", cmp.Or(e.Locale, "en-US")).word("timezoneId", cmp.Or(e.Timezone, "UTC")).
		word("colorScheme", cmp.Or(e.ColorScheme, "light")).flag("hasTouch", g.touch).number("actionTimeout", 5000)
	use = permitted(g, use).code("contextOptions", options{}.word("reducedMotion", e.ReducedMotion).String())

	lines := []string{call("test.use", use.String()) + ";"}
	if code := withoutStrings(strings.Join(body, "\n")); strings.Contains(code, "byText(") || strings.Contains(code, "exposed(") {
		imports += ", selectors"
		lines = append(lines, "test.beforeAll(registerEngine);")
	}
	fixtures := "page"
	if len(g.variables) > 0 {
		fixtures = "page, browser"
		lines = append(lines, "test.afterEach(({ browser, context }) => Promise.all(browser.contexts().filter((c) => c !== context).map((c) => c.close())));")
	}
	head := []string{"test.setTimeout(300000);"}
	if g.seq.Skip != "" {
		head = append(head, call("test.skip", "true", quote(g.seq.Skip))+";")
	}
	lines = append(append(lines, ""), block(fmt.Sprintf("test(%s, async ({ %s }) => {", quote(g.seq.Name), fixtures), append(head, body...), "});")...)
	return "// @ts-nocheck\n" + g.header("npx playwright test") +
		"import { " + imports + " } from '@playwright/test';\n\n" + strings.Join(lines, "\n") + "\n"
}

// permitted adds the permissions and the place, which both libraries take in one shape.
func permitted(g *generator, o options) options {
	e := g.seq.Emulate
	var names []string
	for name := range strings.FieldsSeq(e.Permissions) {
		names = append(names, quote(name))
	}
	if len(names) > 0 {
		o = o.code("permissions", array(names))
	}
	if e.Located {
		o = o.code("geolocation", fmt.Sprintf("{ latitude: %v, longitude: %v, accuracy: %v }", e.Latitude, e.Longitude, e.Accuracy))
	}
	return o
}

func viewport(g *generator) string {
	return options{}.number("width", cmp.Or(g.seq.Emulate.Width, 1280)).number("height", cmp.Or(g.seq.Emulate.Height, 720)).String()
}

func (playwright) newPage() string { return "await (await browser.newContext()).newPage()" }

func (playwright) matches(g *generator, page string, sel selector.Selector) string {
	code := page
	for i, part := range sel {
		if i > 0 && part.Engine != selector.EngineNth {
			code = "(await inside(" + code + "))"
		}
		code = locator(g, code, part)
	}
	return code
}

// getters are Playwright's methods for the parts that have only a text.
var getters = map[string]string{
	selector.EngineLabel: "getByLabel", selector.EngineText: "getByText", selector.EnginePlaceholder: "getByPlaceholder",
	selector.EngineAlt: "getByAltText", selector.EngineTitle: "getByTitle",
}

// locator writes the search for one part within scope.
func locator(g *generator, scope string, part selector.Part) string {
	var text string
	var exact options
	if regex := regexOf(g, part.Text); regex != nil {
		text = call("new RegExp", g.tokens.text(regex.Source), quote(regex.Flags))
	} else if part.Text != nil {
		text, exact = g.tokens.text(part.Text.Value), exact.flag("exact", part.Text.Exact)
	}
	switch {
	case part.Engine == selector.EngineRole:
		o := slices.Concat(options{}.code("name", text), exact, stateOptions(part)).flag("includeHidden", includesHidden(g, part))
		code := call(scope+".getByRole", quote(part.Value), o.String())
		if !includesHidden(g, part) {
			code = call("exposed", code)
		}
		if len(part.Filters) > 0 {
			code = call(code+".locator", call("byText", filtersLiteral(g, part.Filters)))
		}
		return code
	case getters[part.Engine] != "" && (g.rules.Page.ShownText || g.rules.Page.PierceShadows):
		// The getters find hidden text, miss a slotted label, and match both a component and its field.
		return call(scope+".locator", call("byText", partLiteral(g, part)))
	case getters[part.Engine] != "":
		return call(scope+"."+getters[part.Engine], text, exact.String())
	case part.Engine == selector.EngineNth:
		return call(scope+".nth", strconv.Itoa(part.Index))
	case part.Engine == selector.EngineTestID:
		return call(scope+".getByTestId", g.tokens.text(part.Value))
	case part.Engine == selector.EngineXPath:
		return call(scope+".locator", g.tokens.text("xpath="+part.Value))
	case part.List == nil:
		return call(scope+".locator", g.tokens.text(part.Value))
	}
	return call(scope+".locator", call("byText", partLiteral(g, part)))
}

// element leaves the rest of the waiting to Playwright's actions.
func (playwright) element(g *generator, matches string, n needs) string {
	lazy := thunk(matches)
	ownChoice := n.hidden || n.single || g.rules.Page.VisibleInContext
	if ownChoice || !n.pointer && n.timeoutMs > 0 || strings.HasPrefix(lazy, "async") {
		o := options{}.flag("hidden", n.hidden).flag("single", n.single).millis("timeout", n.timeoutMs)
		return "(await " + call("target", lazy, o.String()) + ")"
	}
	return matches + ".filter({ visible: true }).first()"
}

func (playwright) clickOptions(p builtin.Click) options {
	return options{}.word("button", p.Button).number("clickCount", p.ClickCount).code("position", point(p.Position)).
		flag("force", p.Force).millis("timeout", p.TimeoutMs)
}

func (d playwright) pointAt(_, element, verb string, p builtin.Click) string {
	return call(element+"."+verb, d.clickOptions(p).String())
}

func (playwright) waitUntil(g *generator, state string) string {
	switch state {
	case "networkidle0":
		return "networkidle"
	case "networkidle2":
		g.warnf("%s: Playwright has no networkidle2; the step waits for load", g.place)
		return ""
	}
	return state
}

func (playwright) wheel(dx, dy float64) string { return fmt.Sprintf("%v, %v", dx, dy) }
