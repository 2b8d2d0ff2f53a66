package wording

import (
	"strconv"
	"strings"
)

// Count writes a number with its noun, whose plural must end in a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins the first items, up to most, and counts the rest: "a, b and 3 more".
func List(items []string, most int) string {
	return ListOf(items[:min(len(items), most)], len(items))
}

// ListOf is [List] for the first items of a total.
func ListOf(first []string, total int) string {
	list := strings.Join(first, ", ")
	if more := total - len(first); more > 0 {
		list += " and " + strconv.Itoa(more) + " more"
	}
	return list
}

// Choices lists names after a lead such as "it has", or says that there are none.
func Choices(lead string, names []string) string {
	if len(names) == 0 {
		return "there are none"
	}
	return lead + " " + strings.Join(names, ", ")
}
