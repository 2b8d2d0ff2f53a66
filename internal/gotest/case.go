package gotest

import "strings"

// Level returns a case's name as one level of a test's name.
func Level(caseName string) string { return printable(oneLevel(caseName)) }

func oneLevel(caseName string) string { return strings.ReplaceAll(caseName, "/", "_") }

// ID tells apart the runs of a suite, and selects one on the command line: a
// file's path, followed by its case if it has one, as in "api/validation.json/empty".
func ID(path, caseName string) string {
	if caseName == "" {
		return path
	}
	return path + "/" + Level(caseName)
}

// CutCase cuts off the last level of a name, which may be a case.
func CutCase(name string) (file, caseName string) {
	i := strings.LastIndex(name, "/")
	if i <= 0 {
		return name, ""
	}
	return name[:i], name[i+1:]
}

// CaseStem is [Stem] for a file's case, or for "" the file.
func CaseStem(path, caseName string) string {
	if caseName == "" {
		return Stem(path)
	}
	return Stem(path) + "/" + oneLevel(caseName)
}

// CaseName is [Name] for a file's case, or for "" the file.
func CaseName(path, caseName string) string { return printable(CaseStem(path, caseName)) }
