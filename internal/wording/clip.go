package wording

import "strings"

// Clip returns at most limit bytes of text, in whole characters, and then "…" if it
// left any out. Masking relies on that mark to recognise a secret that was cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
