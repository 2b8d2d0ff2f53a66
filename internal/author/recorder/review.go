package recorder

import (
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
)

// review lists the interactions for a person to read, each with its point, element and selector.
func (r *Recording) review() string {
	var b strings.Builder
	number := 0
	for i, e := range r.Events {
		if i+1 < len(r.Events) && continues(e, r.Events[i+1]) {
			continue
		}
		number++
		fmt.Fprintf(&b, "%d. %s\n", number, headline(e))
		for _, line := range [][2]string{{"element", e.Element}, {"selector", e.Selector}, {"onto", e.ToSelector}} {
			if line[1] != "" {
				fmt.Fprintf(&b, "   %s: %s\n", line[0], line[1])
			}
		}
	}
	return b.String()
}

// continues reports whether next says all that e does.
func continues(e, next Event) bool {
	return e.Kind == next.Kind && (e.Kind == "move" || e.Kind == "edit" && e.Selector == next.Selector && !e.Pasted)
}

func headline(e Event) string {
	switch e.Kind {
	case "click":
		return fmt.Sprintf("%s click at %s", strings.Join(append(append([]string{}, e.Modifiers...), e.Button), "+"), point(e.At))
	case "drag":
		return fmt.Sprintf("drag from %s to %s", point(e.At), point(e.To))
	case "wheel":
		return fmt.Sprintf("scroll by (%.0f, %.0f) at %s", e.DeltaX, e.DeltaY, point(e.At))
	case "move":
		return "move to " + point(e.At)
	case "key":
		return "press " + e.Key
	case "edit":
		verb := "type"
		if e.Pasted {
			verb = "paste"
		}
		if e.IsPassword {
			return verb + " into a password field"
		}
		return fmt.Sprintf("%s, leaving %q", verb, e.Text)
	case "select":
		return fmt.Sprintf("select %q", e.Values)
	case "upload":
		return fmt.Sprintf("upload %q", e.Files)
	case "navigate":
		return fmt.Sprintf("navigate (%s) to %s", e.How, e.URL)
	case "dialog":
		return e.How + " the dialog"
	case "check":
		if e.How == "visible" {
			return "check that it is visible"
		}
		return fmt.Sprintf("check its %s: %q", e.How, checkedText(e.Text))
	}
	return fmt.Sprintf("%s (%s): %q", e.Kind, e.How, e.Text)
}

func point(at *browser.Point) string { return fmt.Sprintf("(%.0f, %.0f)", at.X, at.Y) }
