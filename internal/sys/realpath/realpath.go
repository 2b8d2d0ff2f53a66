// Package realpath compares paths by the places that they lead to.
package realpath

import (
	"os"
	"path/filepath"
)

// Under reports whether path is dir or within it, wherever their links lead.
func Under(path, dir string) bool {
	rel, err := filepath.Rel(resolve(dir), resolve(path))
	return err == nil && filepath.IsLocal(rel)
}

// resolve resolves the links in as much of a path as exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path) // without a working directory nothing is under it
	for range 40 {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		if filepath.Dir(path) == path {
			break
		}
		dir := resolve(filepath.Dir(path))
		target, err := os.Readlink(path) // a link to a file that does not exist yet
		if err != nil {
			return filepath.Join(dir, filepath.Base(path))
		}
		if path = target; !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return path
}
