package builtin_test

import "testing"

// NEW-2
func TestControlOrMetaIsAModifier(t *testing.T) {
	const press = `input press "selector": "#f", "key": `
	inputEnv(t).Check(t,
		inputOK("select all, undo and redo", `<input id=f value=old>`,
			press+`"ControlOrMeta+a"`, press+`"Delete"`, nowTrue(`f.value == ''`),
			press+`"ControlOrMeta+z"`, nowTrue(`f.value == 'old'`),
			press+`"ControlOrMeta+Shift+z"`, nowTrue(`f.value == ''`)),
		inputOK("a click", `<button id=b>x</button>`+logEvents("click", "navigator.platform.startsWith('Mac') ? e.metaKey : e.ctrlKey"),
			`input click "selector": "#b", "modifiers": ["ControlOrMeta"]`, logIs("true")),
	)
}
