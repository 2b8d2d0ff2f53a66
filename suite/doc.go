// Package suite owns the sequence file format: it finds the files in a tree,
// validates them with line positions, selects among them and saves them. It
// knows no browser, and learns about steps from a [Validator].
//
// A file that cannot run is never dropped: it is a [Sequence] with Errors.
package suite
