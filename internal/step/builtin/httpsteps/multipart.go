package httpsteps

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"path/filepath"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

// A part is one value of a multipart field.
type part struct {
	File        string  `json:"file" doc:"A file, named relative to the sequence."`
	Text        *string `json:"text" doc:"The content, in place of a file."`
	Filename    string  `json:"filename" doc:"The name that the server is told."`
	ContentType string  `json:"contentType" doc:"The part's type."`

	field string
}

func (p part) Validate() error {
	switch {
	case (p.File == "") == (p.Text == nil):
		return errors.New(`give either "file" or "text"`)
	case !httpguts.ValidHeaderFieldValue(p.ContentType):
		return errors.New(`"contentType" has a character that HTTP does not allow`)
	}
	return nil
}

func multipartFiles(params jsonv.Value) (files []string) {
	parts, _ := partsOf(params.Get("multipart")) // the step reports what is wrong
	for _, p := range parts {
		files = append(files, p.File)
	}
	return files
}

// partsOf reads the value of "multipart", in which a list repeats its field.
func partsOf(fields jsonv.Value) (parts []part, err error) {
	for _, field := range fields.Members() {
		for _, value := range step.ListOf(field.Value) {
			var p part
			switch {
			case isScalar(value):
				p.Text = new(value.Text())
			case value.Kind() == jsonv.Object:
				p, err = param.Decode[part](value)
			default:
				err = fmt.Errorf(`give text or {"file": PATH}, not %s`, value.Describe())
			}
			if err != nil {
				return nil, fmt.Errorf("the multipart field %q: %w", field.Key, err)
			}
			p.field = field.Key
			parts = append(parts, p)
		}
	}
	return parts, nil
}

// encodeMultipart returns a body and its Content-Type, which is the one given, if any, with the body's boundary.
func encodeMultipart(files step.Files, fields jsonv.Value, given string) (data []byte, contentType string, err error) {
	parts, err := partsOf(fields)
	if err != nil {
		return nil, "", err
	}
	mediaType, params, err := mime.ParseMediaType(cmp.Or(given, "multipart/form-data"))
	if err != nil || !strings.HasPrefix(mediaType, "multipart/") {
		return nil, "", fmt.Errorf(`"multipart" cannot be sent with the Content-Type %q; leave that header out`, given)
	}
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	params["boundary"] = cmp.Or(params["boundary"], w.Boundary())
	if err := w.SetBoundary(params["boundary"]); err != nil {
		return nil, "", fmt.Errorf("the Content-Type %q: %w", given, err)
	}
	for _, p := range parts {
		if err := p.write(files, w); err != nil {
			return nil, "", fmt.Errorf("the multipart field %q: %w", p.field, err)
		}
	}
	err = w.Close()
	return body.Bytes(), mime.FormatMediaType(mediaType, params), err
}

func (p part) write(files step.Files, w *multipart.Writer) (err error) {
	var content []byte
	if p.Text != nil {
		content = []byte(*p.Text)
	} else {
		if content, err = files.ReadFile(p.File); err != nil {
			return err
		}
		p.Filename = cmp.Or(p.Filename, filepath.Base(p.File))
	}
	disposition := "form-data; name=" + quoteName(p.field)
	if p.Filename != "" {
		disposition += "; filename=" + quoteName(p.Filename)
		p.ContentType = cmp.Or(p.ContentType, typeOfFile(p.Filename, content))
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if p.ContentType != "" {
		header.Set("Content-Type", p.ContentType)
	}
	into, err := w.CreatePart(header)
	if err == nil {
		_, err = into.Write(content)
	}
	return err
}

// typeOfFile gives no charset, as a browser gives none.
func typeOfFile(name string, content []byte) string {
	mediaType, _, _ := strings.Cut(cmp.Or(mime.TypeByExtension(filepath.Ext(name)), http.DetectContentType(content)), ";")
	return mediaType
}

// quoteName escapes as a browser does, and the backslash too, which could otherwise take the closing quote.
func quoteName(name string) string {
	return `"` + strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, `\\`).Replace(name) + `"`
}
