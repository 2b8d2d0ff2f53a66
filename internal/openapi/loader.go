// Package openapi reads OpenAPI documents of version 2.0, 3.0 and 3.1, and judges exchanges by them.
//
// It reads only what an exchange can reach, so a flaw anywhere else is no reason to refuse a
// document. kin-openapi decodes parameters. Schemas are rewritten as JSON Schema 2020-12, for
// santhosh-tekuri/jsonschema. docs/architecture.md says why the rest is not left to a library.
package openapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// A Loader is a [contract.Loader]. It keeps its latest document for as long as that is unchanged. The zero value is ready.
type Loader struct {
	mu     sync.Mutex
	latest *document
	served []byte // its text, if it was fetched
}

// ReadFile implements [contract.Loader].
func (l *Loader) ReadFile(path string) (contract.Document, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if d := l.latest; d != nil && d.root.name == path && d.address == nil && !slices.ContainsFunc(d.files.all, (*file).changed) {
		return d, nil
	}
	files := newFiles()
	root, err := files.open(path)
	if err != nil {
		return nil, refusal(err)
	}
	d, err := readDocument(files, root, nil)
	if err != nil {
		return nil, refusal(err)
	}
	l.latest, l.served = d, nil
	return d, nil
}

func refusal(err error) error { return fault.New("cannot use the OpenAPI document: %w", err) }

// Fetch implements [contract.Loader].
func (l *Loader) Fetch(ctx context.Context, client *http.Client, address string) (contract.Document, error) {
	at, err := url.Parse(address)
	if err != nil {
		return nil, refusal(errors.Unwrap(err)) // without the address, which may hold a password
	}
	data, err := download(ctx, client, at)
	if err != nil {
		return nil, refusal(fmt.Errorf("%s: %w", at.Path, err))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if d := l.latest; d == nil || d.address == nil || d.address.Path != at.Path || !bytes.Equal(l.served, data) {
		root, err := parseFile(at.Path, data)
		if err != nil {
			return nil, refusal(err)
		}
		if d, err = readDocument(newFiles(), root, at); err != nil {
			return nil, refusal(err)
		}
		l.latest, l.served = d, data
	}
	here := *l.latest // each test's app may have a port of its own
	here.address = at
	return &here, nil
}

const downloadLimit = 30 * time.Second

func download(ctx context.Context, client *http.Client, at *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, downloadLimit, fmt.Errorf("it did not come within %v", downloadLimit))
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, at.String(), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json, application/yaml, */*")
	staying := *client
	staying.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 || browser.WebOrigin(next.URL.String()) != browser.WebOrigin(at.String()) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	resp, err := staying.Do(req)
	if err != nil {
		return nil, webclient.Cause(ctx, err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("there is no such file, and the app answered a request for it with %s", resp.Status)
	}
	return readLimited(resp.Body, textfile.MaxSize)
}

var errTooLarge = fmt.Errorf("the document is larger than the limit of %d MiB", textfile.MaxSize>>20)

func readLimited(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, errTooLarge
	}
	return data, err
}

func readFile(path string, limit int) ([]byte, os.FileInfo, error) {
	info, err := os.Stat(path) // first, so that a change during the read is noticed later
	if err != nil {
		return nil, nil, textfile.WithoutPath(err)
	}
	if info.Size() > int64(limit) {
		return nil, nil, errTooLarge
	}
	data, err := textfile.ReadBytes(path)
	return data, info, textfile.WithoutPath(err)
}
