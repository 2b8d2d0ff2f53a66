package flaws

import "slices"

// ofElement are the parameters that say how input finds its element, and where on it to act.
var ofElement = []string{"selector", "strict", "force", "handleModals", "dismissStrategy", "position"}

func input(r *review) {
	switch r.action {
	case "click", "tap":
		r.noElementIf(r.has("x", "y"), `beside "x" and "y"`)
		r.wholePoint()
	case "scroll":
		r.wholePoint()
	case "press":
		r.noElementIf(!r.has("selector"), `without "selector"`)
	case "type", "fill":
		r.unusedIf(!r.has("selector"), `without "selector"`, ofElement...)
	case "drag":
		r.unusedIf(r.has("from"), `beside "from"`, "selector")
		r.unusedIf(r.has("to"), `beside "to"`, "toSelector")
		r.noElementIf(r.has("from", "to"), `beside "from" and "to"`)
	case "swipe":
		r.noElementIf(r.has("from", "to"), `beside "from" and "to"`)
		r.unusedIf(r.has("from", "to"), `beside "from" and "to"`, "direction", "distance")
		r.unusedIf(!r.has("to") && r.has("selector"), `without "to"`, "from")
		r.unusedIf(!r.has("from") && r.has("selector"), `without "from"`, "to")
	}
	r.unusedIf(!r.has("handleModals") || r.isFalse("handleModals"), `without "handleModals": true`, "dismissStrategy")
	r.unusedIf(r.isFalse("detectChanges"), `beside "detectChanges": false`, "settleTimeout")
	r.unusedIf(r.params.Get("dialog").Get("action").Str() == "dismiss", "by a dialog that is dismissed", "dialog.text")
}

// noElementIf is for input that looks for no element. Its timeout still limits the wait for what it must cause.
func (r *review) noElementIf(holds bool, why string) {
	r.unusedIf(holds, why, ofElement...)
	causes := slices.ContainsFunc([]string{"dialog", "popup", "download", "response"}, func(name string) bool { return r.has(name) })
	r.unusedIf(holds && !causes, why, "timeoutMs")
}

func (r *review) wholePoint() {
	if r.action == "scroll" || r.has("selector") { // otherwise half a point is invalid
		r.unusedIf(!r.has("y"), `without "y"`, "x")
		r.unusedIf(!r.has("x"), `without "x"`, "y")
	}
}
