package gocode

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// A method looks for the typed method that makes exactly one step. Its own methods return "" if there is none.
type method struct {
	g      *generator
	step   *plan.Step
	on     string      // the receiver
	params jsonv.Value // those that the receiver does not stand for
}

// has reports whether the step has just these parameters, with values that the typed methods take.
// After a name comes # for a number, ? for one that may be missing, or * for a value of any kind; the rest are strings.
func (m method) has(names ...string) bool {
	given := 0
	for _, name := range names {
		value, found := m.params.Lookup(strings.TrimRight(name, "#?*"))
		kind := jsonv.String
		if strings.Contains(name, "#") {
			kind = jsonv.Number
		}
		switch {
		case !found && strings.Contains(name, "?"):
		case !found || value.Kind() != kind && !strings.Contains(name, "*"):
			return false
		default:
			given++
		}
	}
	return given == len(m.params.Members())
}

func (m method) word(name string) string { return m.params.Get(name).Str() }

func (m method) text(name string) string { return m.g.text(m.word(name)) }

func (m method) number(name string) string { return fmt.Sprint(m.params.Get(name).Num()) }

func (m method) call(name string, args ...string) string { return call(m.on+"."+name, args...) }

// texts writes a string, or a list of strings, as arguments. It refuses a token, which may be a list.
func (m method) texts(name string) (args []string, ok bool) {
	value := m.params.Get(name)
	if value.Kind() == jsonv.String {
		return []string{m.text(name)}, !step.HasToken(value.Str())
	}
	for _, item := range value.Items() {
		if item.Kind() != jsonv.String {
			return nil, false
		}
		args = append(args, m.g.text(item.Str()))
	}
	return args, value.Kind() == jsonv.Array
}

// timed moves timeoutMs to the receiver.
func (m method) timed() method {
	if limit := m.params.Get("timeoutMs"); limit.Kind() == jsonv.Number {
		m.on = m.call("Timeout", duration(limit))
		m.params = m.params.Without("timeoutMs")
	}
	return m
}

// located moves a selector to the receiver.
func (m method) located(key string) method {
	m.on = m.call("Find", m.text(key))
	m.params = m.params.Without(key)
	return m.timed()
}

func duration(ms jsonv.Value) string {
	length := time.Duration(ms.Num()) * time.Millisecond
	units := map[time.Duration]string{time.Hour: "Hour", time.Minute: "Minute", time.Second: "Second", time.Millisecond: "Millisecond"}
	for _, unit := range []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond} {
		switch {
		case length == unit:
			return "time." + units[unit]
		case length > unit && length%unit == 0:
			return fmt.Sprintf("%d*time.%s", length/unit, units[unit])
		}
	}
	return "0"
}

func (m method) write() string {
	if m.g.mayNotBeText(m.params.Without("json").Without("args")) { // the methods take the rest as strings
		return ""
	}
	switch m.step.Tool {
	case "input":
		if m.word("selector") != "" {
			return m.located("selector").onElement()
		}
		return m.onViewport()
	case "assert":
		return m.assert()
	case "wait":
		return m.wait()
	case "request":
		return m.request()
	case "clock":
		return m.clock()
	}
	name := m.step.Def.Name()
	closed, isSession := m.g.sessions[suite.NormalizeReference(m.word("reference"))]
	switch {
	case name == "navigate goto" && m.has("url"):
		return m.call("Goto", m.text("url"))
	case name == "navigate goto" && m.has("url", "expectStatus#"):
		return m.call("GotoExpecting", m.text("url"), m.number("expectStatus"))
	case slices.Contains([]string{"navigate reload", "navigate back", "navigate forward"}, name) && m.has():
		return m.call(camelCase(m.step.Def.Action))
	case name == "replay run" && m.has("name"):
		return m.call("Run", m.text("name"), "nil")
	case name == "replay run" && m.has("name", "args*") && m.params.Get("args").Kind() == jsonv.Object:
		return m.call("Run", m.text("name"), m.g.value(m.params.Get("args")))
	case name == "tab close" && m.has("reference") && isSession && closed != "s":
		return closed + ".Close()"
	case name == "clipboard write" && m.has("text"):
		return m.call("SetClipboard", m.text("text"))
	case name == "webauthn add" && m.has():
		return m.call("AddAuthenticator")
	case name == "network route":
		return m.route()
	}
	return ""
}

func (m method) onViewport() string {
	switch action := m.step.Def.Action; {
	case action == "press" && m.has("key"):
		return m.call("Press", m.text("key"))
	case action == "type" && m.has("text"):
		return m.call("Type", m.text("text"))
	case action == "click" && m.has("x#", "y#"):
		return m.call("ClickAt", m.number("x"), m.number("y"))
	case action == "mousemove" && m.has("x#", "y#"):
		return m.call("MoveMouse", m.number("x"), m.number("y"))
	case action == "scroll" && m.has("deltaX#?", "deltaY#?"):
		return m.call("Scroll", m.number("deltaX"), m.number("deltaY"))
	case action == "pinch" && m.has("scaleFactor#"):
		return m.call("Pinch", m.number("scaleFactor"))
	}
	return ""
}

// onlyText gives the one parameter of each action that is a method of a Locator with a string.
var onlyText = map[string]string{"fill": "text", "type": "text", "press": "key", "swipe": "direction"}

// onlyTexts is the same for a list of strings.
var onlyTexts = map[string]string{"select": "value", "upload": "files"}

func (m method) onElement() string {
	action := m.step.Def.Action
	checked := m.params.Get("checked")
	switch {
	case m.has() && slices.Contains([]string{"click", "hover", "focus", "tap", "check"}, action):
		return m.call(camelCase(action))
	case onlyText[action] != "" && m.has(onlyText[action]):
		return m.call(camelCase(action), m.text(onlyText[action]))
	case onlyTexts[action] != "" && m.has(onlyTexts[action]+"*"):
		if args, ok := m.texts(onlyTexts[action]); ok {
			return m.call(camelCase(action), args...)
		}
	case action == "check" && m.has("checked*") && checked.Kind() == jsonv.Bool:
		if checked.Bool() {
			return m.call("Check")
		}
		return m.call("Uncheck")
	case action == "drag" && m.has("toSelector"):
		session, _, _ := strings.Cut(m.on, ".")
		return m.call("DragTo", call(session+".Find", m.text("toSelector")))
	case action == "click":
		return m.click()
	}
	return ""
}

func (m method) click() string {
	var options fields
	popup := suite.NormalizeReference(m.step.Text(param.Popup))
	switch {
	case m.has("popup") && !step.HasToken(popup) && !m.step.Teardown && !m.g.declares(popup) && !m.g.needsName(popup, m.step, true):
		return m.g.declare(popup) + " := " + m.call("ClickForPopup")
	case m.has("download*") && m.params.Get("download").String() == "{}":
		return m.call("ClickForDownload")
	case m.has("dialog*") && m.params.Get("dialog").Kind() == jsonv.Object:
		m.params = m.params.Get("dialog")
		if !m.has("action?", "message?", "text?") || step.HasToken(m.word("action")) {
			return ""
		}
		if m.word("message") != "" {
			options.code("MessageContains", m.text("message"))
		}
		if !m.params.Get("text").IsZero() {
			options.code("Text", call("new", m.text("text")))
		}
		if m.word("action") == "dismiss" {
			options.code("Dismiss", "true")
		}
		return m.call("WithDialog", composite("seqtest.Dialog", options)) + ".Click()"
	case m.has("button?", "clickCount#?", "modifiers*?"):
		m.addTexts(&options, "button")
		if !m.params.Get("clickCount").IsZero() {
			options.code("Count", m.number("clickCount"))
		}
		modifiers, ok := m.texts("modifiers")
		if !ok && !m.params.Get("modifiers").IsZero() {
			return ""
		}
		options.nested("Modifiers", "[]string", modifiers)
		return m.call("ClickWith", composite("seqtest.ClickOptions", options))
	}
	return ""
}

// addTexts adds a field for each of these parameters that is given.
func (m method) addTexts(to *fields, names ...string) {
	for _, name := range names {
		if m.word(name) != "" {
			to.code(camelCase(name), m.text(name))
		}
	}
}

func (m method) route() string {
	if !m.has("url", "method?", "status#?", "body?", "file?", "json*?", "abort*?", "delayMs#?", "optional*?") || m.params.Get("json").Kind() == jsonv.Null {
		return ""
	}
	var route fields
	m.addTexts(&route, "method", "body", "file")
	if !m.params.Get("status").IsZero() {
		route.code("Status", m.number("status"))
	}
	if body, given := m.params.Lookup("json"); given {
		route.code("JSON", m.g.body(body))
	}
	if delay := m.params.Get("delayMs"); !delay.IsZero() {
		route.code("Delay", duration(delay))
	}
	for _, name := range []string{"abort", "optional"} {
		if m.params.Get(name).Kind() == jsonv.String { // a token
			return ""
		}
		if m.params.Get(name).Bool() {
			route.code(camelCase(name), "true")
		}
	}
	return m.call("Route", m.text("url"), composite("seqtest.Route", route))
}

// request needs the page's cookies and no redirects, as the typed methods have.
func (m method) request() string {
	if !m.has("url", "method?", "json*?", "cookies", "redirect", "expectStatus#") || m.word("cookies") != "page" || m.word("redirect") != "manual" {
		return ""
	}
	body := m.params.Get("json")
	switch name := strings.ToLower(m.word("method")); {
	case (name == "" || name == "get") && body.IsZero():
		m.on = m.call("Get", m.text("url"))
	case name == "delete" && body.IsZero():
		m.on = m.call("Delete", m.text("url"))
	case slices.Contains([]string{"post", "put", "patch"}, name) && body.Kind() != jsonv.Null:
		m.on = m.call(camelCase(name), m.text("url"), m.g.body(body))
	default:
		return ""
	}
	return m.call("Status", m.number("expectStatus"))
}

func (m method) clock() string {
	switch action := m.step.Def.Action; {
	case m.has():
		return m.call(camelCase(action) + "Clock")
	case m.has("ms#"):
		return m.call("AdvanceClock", duration(m.params.Get("ms")))
	}
	at, err := time.Parse(time.RFC3339, m.word("time"))
	if err != nil {
		return ""
	}
	return m.call("SetClock", at.UTC().GoString())
}
