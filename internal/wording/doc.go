// Package wording holds the phrases that messages share: text cut short, counts,
// lists, and the word that a misspelling probably meant.
package wording
