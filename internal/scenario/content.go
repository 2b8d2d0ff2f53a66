package scenario

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seqtest/seqtest/internal/lang/format"
)

// A content gives the hash of each file that a script covers, by its path from the repository's root.
type content map[string]string

// digest stands for all of it, in whatever commit or clone.
func (c content) digest() string {
	var all strings.Builder
	for _, file := range slices.Sorted(maps.Keys(c)) {
		all.WriteString(file + "\x00" + c[file] + "\x00")
	}
	return digest(all.String())
}

// differences returns the files that are in only one of them, or that differ.
func (c content) differences(other content) (files []string) {
	for file, hash := range c {
		if other[file] != hash {
			files = append(files, file)
		}
	}
	for file := range other {
		if _, both := c[file]; !both {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// unmatched returns those of coveredPaths that take in none of its files.
func (c content) unmatched(coveredPaths []string) []string {
	files := slices.Collect(maps.Keys(c))
	return slices.DeleteFunc(slices.Clone(coveredPaths), func(glob string) bool {
		covers, err := coverOf([]string{glob})
		return err == nil && slices.ContainsFunc(files, covers)
	})
}

// coverOf returns the test of whether coveredPaths take in a file. A folder covers all
// that is in it. What seqtest writes itself is never covered, or each save would outdate the rest.
func coverOf(coveredPaths []string) (covers func(file string) bool, err error) {
	var globs []string
	for _, glob := range coveredPaths {
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("coveredPaths: %q is not a glob", glob)
		}
		globs = append(globs, path.Join(".", glob))
		if !strings.ContainsAny(glob, "*?") {
			globs = append(globs, path.Join(".", glob, "**"))
		}
	}
	return func(file string) bool {
		if strings.HasSuffix(file, format.CacheSuffix) || strings.Contains("/"+file, "/.seqtest/") {
			return false
		}
		return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
	}, nil
}

// content hashes the covered files as they are in the working tree, tracked or not, unless git ignores them.
func (h *history) content(ctx context.Context, coveredPaths []string) (content, error) {
	covers, err := coverOf(coveredPaths)
	if err != nil {
		return nil, err
	}
	files, err := h.files(ctx)
	if err != nil {
		return nil, err
	}
	covered := content{}
	for _, file := range files {
		if !covers(file) {
			continue
		}
		hash, known := h.hashes[file]
		if !known {
			if hash, err = hashFile(filepath.Join(h.root, file)); err != nil {
				return nil, err
			}
			h.hashes[file] = hash
		}
		if hash != "" {
			covered[file] = hash
		}
	}
	return covered, nil
}

// hashFile returns "" if there is no such file. Line endings do not count, since git may convert them.
func hashFile(file string) (string, error) {
	info, err := os.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(file)
		return digest(filepath.ToSlash(target)), err
	case !info.Mode().IsRegular():
		return "", nil
	}
	data, err := os.ReadFile(file)
	return digest(string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))), err
}
