// Package served is how a Go test that serves its app tells seqtest's commands what
// its Setup gave. It leaves a file in the user's cache folder, which only that user
// can read, and which counts only while the test's process holds a lock.
package served

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/credential"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

// An App is what a test's Setup gave.
type App struct {
	Credentials credential.Values
	Vars        string // a JSON object
}

// folderOf returns the folder for the origin of a URL.
func folderOf(url string) (string, error) {
	cache, err := os.UserCacheDir()
	origin := strings.Replace(browser.WebOrigin(url), "//localhost:", "//127.0.0.1:", 1)
	return filepath.Join(cache, "seqtest", "served", fmt.Sprintf("%.8x", sha256.Sum256([]byte(origin)))), err
}

const (
	appFile  = "app.json"
	lockFile = "in-use"
)

// Announce lets [Find] find the app at a URL, until withdraw is called or the process ends.
func Announce(url string, app App) (withdraw func(), err error) {
	dir, err := folderOf(url)
	if err != nil {
		return nil, err
	}
	sweep(filepath.Dir(dir))
	data, err := json.Marshal(app)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if free, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !free {
		return nil, errors.New("another test is serving that address")
	}
	withdraw = func() {
		_ = lock.Close()      // after which nobody reads the file
		_ = os.RemoveAll(dir) // or else the next sweep does
	}
	if err := atomicfile.Write(filepath.Join(dir, appFile), data); err != nil {
		withdraw()
		return nil, err
	}
	return withdraw, nil
}

// sweep removes what killed processes left.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent) // there may be none yet
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if _, err := os.Stat(filepath.Join(dir, appFile)); err == nil && !inUse(dir) {
			_ = os.RemoveAll(dir) // it is never read
		}
	}
}

func inUse(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Find returns the credentials and variables for one run against the origin of a URL. They are zero unless a test is serving it.
func Find(url string) (credentials *credential.Set, vars jsonv.Value) {
	if url == "" {
		return nil, vars
	}
	dir, err := folderOf(url)
	if err != nil {
		return nil, vars
	}
	var app App
	data, err := os.ReadFile(filepath.Join(dir, appFile))
	if err != nil || !inUse(dir) || json.Unmarshal(data, &app) != nil {
		return nil, vars
	}
	credentials, _ = credential.New(url, app.Credentials) // the test has checked both
	vars, _ = jsonv.Parse(app.Vars)
	return credentials, vars
}
