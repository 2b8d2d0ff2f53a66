package contract

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/fault"
)

// Documents gives each run of an engine its document.
type Documents struct {
	location string
	loader   Loader

	mu      sync.Mutex
	fetched map[string]Document // by address
	suite   any                 // that fetched is for
}

// Open returns nil if there is no location. It refuses a broken file now, before anything has run.
func Open(location string, loader Loader) (*Documents, error) {
	if location == "" {
		return nil, nil
	}
	if loader == nil {
		return nil, errors.New(`the option "openapi" is set, but nothing here can read a document: ` +
			`import "github.com/seqtest/seqtest/openapi", and set Options.OpenAPI to openapi.FromSettings()`)
	}
	d := &Documents{location: location, loader: loader}
	_, err := d.Files()
	return d, err
}

// onApp reports whether the location is an address. One that starts with a slash is, unless there is such a file.
func (d *Documents) onApp() bool {
	if !strings.HasPrefix(d.location, "/") {
		return IsURL(d.location)
	}
	info, err := os.Stat(d.location)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
}

// Files lists those that the document is read from. d may be nil.
func (d *Documents) Files() ([]string, error) {
	if d == nil || d.onApp() {
		return nil, nil
	}
	document, err := d.loader.ReadFile(d.location)
	if err != nil {
		return nil, err
	}
	return document.Files(), nil
}

// An App is a run's way to a document that the app serves.
type App struct {
	Resolve func(path string) (string, error)
	Client  func() *http.Client
	// Suite, unless it is nil, is equal for the runs that may share what one of them has fetched from an address.
	Suite any
}

// For returns the document of one run.
func (d *Documents) For(ctx context.Context, app App) (Document, error) {
	if !d.onApp() {
		return d.loader.ReadFile(d.location)
	}
	address, err := app.Resolve(d.location)
	if err != nil {
		return nil, fault.New("the OpenAPI document %s is no file, and cannot be asked of the app: %w", d.location, err)
	}
	if app.Suite == nil {
		return d.loader.Fetch(ctx, app.Client(), address)
	}
	d.mu.Lock() // the others wait for the first, whose time is limited
	defer d.mu.Unlock()
	if d.suite != app.Suite {
		d.suite = app.Suite
		d.fetched = map[string]Document{}
	}
	if d.fetched[address] == nil {
		document, err := d.loader.Fetch(ctx, app.Client(), address)
		if err != nil {
			return nil, err
		}
		d.fetched[address] = document
	}
	return d.fetched[address], nil
}
