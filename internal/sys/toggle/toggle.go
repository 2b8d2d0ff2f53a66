// Package toggle reads the environment variables that people turn on with any text.
package toggle

import "strings"

// On reports whether a variable's value turns it on: anything does but nothing, zero and a word for no.
func On(value string) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", "0", "f", "false", "n", "no", "off":
		return false
	}
	return true
}
