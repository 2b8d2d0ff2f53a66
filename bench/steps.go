package main

// origin stands for the app's address, which seqtest puts in its place.
const origin = "http://localhost:4173"

type object = map[string]any

type step struct {
	Tool   string `json:"tool"`
	Params object `json:"params"`
}

func visit(path string) step {
	return step{"navigate", object{"action": "goto", "url": origin + path}}
}

func typeText(selector, text string) step {
	return step{"input", object{"action": "type", "selector": selector, "text": text}}
}

func fill(selector, text string) step {
	return step{"input", object{"action": "fill", "selector": selector, "text": text}}
}

func click(selector string) step {
	return step{"input", object{"action": "click", "selector": selector}}
}

func check(selector string) step {
	return step{"input", object{"action": "check", "selector": selector}}
}

func expect(selector, condition string, want any) step {
	return step{"assert", object{"selector": selector, "condition": condition, "operator": "equals", "right": want}}
}

func expectVisible(selector string) step {
	return step{"assert", object{"selector": selector, "condition": "visible"}}
}
