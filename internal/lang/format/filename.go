package format

import (
	"os"
	"path/filepath"
	"strings"
)

// TrimExt removes ".json" or ".jsonc", in any case, from the end of a name.
func TrimExt(name string) string {
	ext := filepath.Ext(name)
	if strings.EqualFold(ext, ".json") || strings.EqualFold(ext, ".jsonc") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// HasExt reports whether a name ends as a sequence's file does.
func HasExt(name string) bool { return TrimExt(name) != name }

// IsFileName reports whether a file of this name, with no folder, is taken for a sequence.
func IsFileName(name string) bool {
	name = strings.ToLower(name)
	return HasExt(name) && TrimExt(name) != "seqtest" && !strings.HasSuffix(name, CacheSuffix)
}

// FileFor returns the file to write for a path: the one that exists with either
// extension, since a folder may not hold both, and otherwise the path itself.
func FileFor(path string) string {
	for _, file := range []string{path, TrimExt(path) + ".json", TrimExt(path) + ".jsonc"} {
		if _, err := os.Lstat(file); err == nil {
			return file
		}
	}
	return path
}

// CacheSuffix ends the name of a file of cached scripts.
const CacheSuffix = ".cache.json"

// CacheOf returns the file that holds a scenario's cached scripts.
func CacheOf(scenarioFile string) string {
	return strings.TrimSuffix(scenarioFile, filepath.Ext(scenarioFile)) + CacheSuffix
}
