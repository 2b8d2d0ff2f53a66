// Package atomicfile replaces files so that a reader, or a crash, finds the
// old content or the new and never a part of either.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinks = 40

// Write replaces the file at path with data. See [WriteWith].
func Write(path string, data []byte) error {
	return WriteWith(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteWith replaces the file at path with what write produces; if write fails,
// the file is untouched. It creates parent folders, keeps an existing file's
// mode and writes through a symbolic link. A device, a pipe or the process's
// own output cannot be replaced, so it is written directly.
func WriteWith(path string, write func(io.Writer) error) error {
	if err := put(path, write); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func put(path string, write func(io.Writer) error) error {
	existing, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("the path is empty")
	case errors.Is(err, fs.ErrNotExist) && !os.IsPathSeparator(path[len(path)-1]):
		return replace(path, nil, write)
	case errors.Is(err, fs.ErrNotExist), err == nil && existing.IsDir():
		return errors.New("it is a folder; name a file")
	case err != nil:
		return err
	}
	// With output redirected, /dev/stdout is a regular file that holds what was printed.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, existing) {
			return buffered(stream, write)
		}
	}
	if existing.Mode().IsRegular() {
		return replace(path, existing, write)
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(f, write), f.Close())
}

func replace(path string, existing fs.FileInfo, write func(io.Writer) error) error {
	path, err := follow(path)
	if err != nil {
		return err
	}
	dir, _ := filepath.Split(path)
	if dir != "" {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	// The name is hidden so that discovery and watchers pass over it.
	temp, err := os.OpenFile(dir+".tmp-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(temp, existing, write), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

func fill(temp *os.File, existing fs.FileInfo, write func(io.Writer) error) error {
	if existing != nil {
		if err := temp.Chmod(existing.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := buffered(temp, write); err != nil {
		return err
	}
	return temp.Sync()
}

func buffered(to io.Writer, write func(io.Writer) error) error {
	w := bufio.NewWriter(to)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

// follow returns the file that path finally names, which need not exist. It
// never cleans a path: ".." after a linked folder is for the system to resolve.
func follow(path string) (string, error) {
	for range maxLinks {
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return "", errors.New("too many symbolic links")
}
