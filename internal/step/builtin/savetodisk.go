package builtin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/sys/webclient"
	"github.com/seqtest/seqtest/result"
)

const maxSavedFile = 50 << 20

var errSavedFileTooLarge = errors.New("the file is over the limit of 50 MB")

func saveToDiskSteps() []step.Def {
	return []step.Def{step.Define("saveToDisk", "", "Fetches a URL, without cookies, into the run's artifacts.", runSaveToDisk)}
}

type saveToDiskParams struct {
	URL       string `json:"url" role:"url" required:"true" doc:"Absolute, or relative to the base URL or else startUrl."`
	Filename  string `json:"filename" required:"true" doc:"A name with no folder."`
	Overwrite bool   `json:"overwriteIfExists" doc:"Replace a file that this run has already saved."`
}

func (p saveToDiskParams) Validate() error { return checkBareName("filename", p.Filename) }

// checkBareName refuses a name that is not that of a file in one folder.
func checkBareName(param, name string) error {
	if strings.Trim(name, ". ") == "" || strings.ContainsAny(name, "/\\\x00") || strings.Contains(name, "..") {
		return fmt.Errorf(`%q must be a name with no /, \ or .., not %q`, param, name)
	}
	return nil
}

// A savedFile is the output of a step that writes one.
type savedFile struct {
	Path     string `json:"path"`
	MimeType string `json:"mimeType"`
	Bytes    int    `json:"bytes"`
}

func runSaveToDisk(ctx context.Context, h step.Host, p saveToDiskParams) (any, error) {
	path := h.ArtifactPath(p.Filename)
	if _, err := os.Lstat(path); err == nil && !p.Overwrite {
		return nil, fmt.Errorf(`%s exists; set "overwriteIfExists": true to replace it`, path)
	}
	data, mimeType, err := fetchFile(ctx, h, p.URL)
	if err != nil {
		return nil, err
	}
	data = maskFile(h, data)
	path, err = h.SaveArtifact(result.Other, p.Filename, p.Filename, data)
	return savedFile{path, mimeType, len(data)}, err
}

// maskFile hides the secrets in a text file. One in UTF-16 that has any becomes UTF-8.
func maskFile(h step.Host, data []byte) []byte {
	text := string(data)
	if !utf8.Valid(data) && !strings.HasPrefix(http.DetectContentType(data), "text/") {
		return data
	}
	if decoded, err := textfile.Decode(data); err == nil && bytes.IndexByte(data, 0) >= 0 {
		text = decoded
	}
	if !h.Secrets().Contains(text) {
		return data
	}
	h.Note("secrets in the file are masked")
	return []byte(h.Secrets().Mask(text))
}

func fetchFile(ctx context.Context, h step.Host, url string) (data []byte, mimeType string, err error) {
	if url, err = h.ResolveURL(webclient.Escape(strings.TrimSpace(url))); err != nil {
		return nil, "", err
	}
	req, err := webclient.NewRequest(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, "", err
	}
	resp, _, err := network.Follow(h.HTTP().Transport, req)
	if err != nil {
		return nil, "", err
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode/100 != 2:
		return nil, "", fmt.Errorf("the server answered %s", resp.Status)
	case resp.ContentLength > maxSavedFile:
		return nil, "", errSavedFileTooLarge
	}
	if data, err = io.ReadAll(io.LimitReader(resp.Body, maxSavedFile+1)); err != nil {
		return nil, "", fmt.Errorf("cannot read the response: %w", webclient.Cause(ctx, err))
	}
	if len(data) > maxSavedFile {
		return nil, "", errSavedFileTooLarge
	}
	return data, resp.Header.Get("Content-Type"), nil
}
