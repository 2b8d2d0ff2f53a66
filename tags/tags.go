// Package tags normalises, matches and counts the tags of sequences.
package tags

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Normalize trims, lowercases and de-duplicates tags, keeping their order. A
// tag that is empty or holds white space is an error.
func Normalize(tags []string) ([]string, error) {
	var normal []string
	seen := map[string]bool{}
	for _, written := range tags {
		tag := strings.ToLower(strings.TrimSpace(written))
		switch {
		case tag == "":
			return nil, errors.New("a tag is empty")
		case strings.ContainsFunc(tag, unicode.IsSpace):
			return nil, fmt.Errorf("tag %q holds white space; write %q", written, strings.Join(strings.Fields(tag), "-"))
		case !seen[tag]:
			seen[tag] = true
			normal = append(normal, tag)
		}
	}
	return normal, nil
}

// AnyOf reports whether have holds one of wanted, so it is false when nothing
// is wanted. Both lists are normalised.
func AnyOf(have, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(tag string) bool { return slices.Contains(have, tag) })
}

// Split counts sequences by tag, given the normalised tags of each:
// "2 ui, 1 contract, 1 untagged". A sequence counts under each of its tags.
// The largest count is first and untagged last. No lists give "".
func Split(lists [][]string) string {
	counts, untagged := map[string]int{}, 0
	for _, list := range lists {
		if len(list) == 0 {
			untagged++
		}
		for _, tag := range list {
			counts[tag]++
		}
	}
	parts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	for i, tag := range parts {
		parts[i] = fmt.Sprintf("%d %s", counts[tag], tag)
	}
	if untagged > 0 {
		parts = append(parts, fmt.Sprintf("%d untagged", untagged))
	}
	return strings.Join(parts, ", ")
}
