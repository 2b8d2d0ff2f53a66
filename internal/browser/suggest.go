package browser

import _ "embed" // the selector generator

// suggestJS is a function expression that gives an element a selector of its own.
//
//go:embed js/suggest.js
var suggestJS string
