// Package contract holds a run's exchanges with the app to a document that describes its API.
// It sees the exchanges, blames each finding on the step that sent the request, and keeps
// the coverage. Reading a document and judging one exchange are left to a [Loader], so that
// a program which has none compiles no OpenAPI code.
package contract

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/seqtest/seqtest/result"
)

// A Loader reads documents. It is safe for concurrent use.
type Loader interface {
	// ReadFile reads a document and the files that it refers to.
	ReadFile(path string) (Document, error)
	// Fetch reads the document at an address, and nothing else.
	Fetch(ctx context.Context, client *http.Client, address string) (Document, error)
}

// A Document describes an API. It is safe for concurrent use.
type Document interface {
	// Outline lists the operations and their statuses.
	Outline() *result.Coverage
	// Files lists those that it was read from.
	Files() []string
	// Find returns the name of the operation that a request is for, or "", and whether its answer is worth checking.
	Find(*Request) (operation string, check bool)
	// Check judges one exchange.
	Check(*Request, *Response) Report
}

// A Request is what was sent in one exchange. Each hop of a redirect is one.
type Request struct {
	Method   string
	URL      *url.URL
	Header   http.Header
	Body     []byte
	BodyLost bool // it had one, which is not all in Body

	ToApp    bool // it is for the app's origin
	FromPage bool
	Load     bool // it is a page's GET of a document or an asset, and no call by a script
}

// A Response is the answer in one exchange.
type Response struct {
	Status int
	Header http.Header
	// Read returns the body, unpacked. A stream never ends, so it is called only if the body is needed.
	Read func() ([]byte, error)
}

// MaxBody is the size in bytes of the largest body that is checked.
const MaxBody = 32 << 20

// An Unreadable says why a body cannot be checked, where that is no fault of the app's.
type Unreadable struct{ Why string }

func (u *Unreadable) Error() string { return u.Why }

// A Report is what a document says of one exchange. It is empty for one that is not with the API.
type Report struct {
	// Covers names the documented answer that it is an instance of, if any, as [result.Exchanges] does.
	Covers   string
	Findings []Finding
}

// A Kind says what a finding means for a run.
type Kind uint8

// The kinds of finding.
const (
	Mismatch     Kind = iota // it fails the step
	Unjudged                 // the app or its document kept it from being checked, which fails the step too
	Unchecked                // something else did, which is a warning
	Undocumented             // a warning
)

// A Finding is one thing that is wrong with an exchange. Its texts may hold secrets that only the run knows of.
type Finding struct {
	Kind Kind
	// Name is what "allow" calls it. It is the same for every exchange that is wrong in this way.
	Name      string
	Message   string
	Got, Want string
	At        string // the document's file and line
}

// KindOf returns the kind of finding that an error of [Response.Read] makes.
func KindOf(err error) Kind {
	if _, ok := errors.AsType[*Unreadable](err); ok {
		return Unchecked
	}
	return Unjudged
}

// IsURL reports whether the location of a document is a whole address.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://")
}
