package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gotest.tools/gotestsum/testjson"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

func formatNames() []string {
	return []string{
		"dots", "dots-v2", "pkgname", "pkgname-and-test-fails", "testname", "testdox",
		"github-actions", "standard-quiet", "standard-verbose", "standard-json", "none",
	}
}

// A formatted reporter prints in one of gotestsum's formats, and then what that leaves unsaid.
type formatted struct {
	reporters.Reporter // writes events
	events             io.Closer
	printed            chan error

	format string
	out    io.Writer
	text   reporters.TextOptions
}

func newFormatted(out io.Writer, format string, text reporters.TextOptions) (*formatted, error) {
	formatter := testjson.NewEventFormatter(out, format, testjson.FormatOptions{})
	if formatter == nil {
		return nil, fmt.Errorf("--format must be one of %s, not %q%s", strings.Join(formatNames(), ", "), format, wording.Hint(format, formatNames()))
	}
	read, write := io.Pipe()
	f := &formatted{
		Reporter: reporters.NewTest2JSON(write, text.Body), events: write, printed: make(chan error, 1),
		format: format, out: out, text: text,
	}
	go func() {
		_, err := testjson.ScanTestOutput(testjson.ScanConfig{Stdout: read, Handler: eventHandler{formatter}})
		_, _ = io.Copy(io.Discard, read) // the run goes on even if nothing can be printed
		f.printed <- err
	}()
	return f, nil
}

type eventHandler struct{ testjson.EventFormatter }

func (h eventHandler) Event(event testjson.TestEvent, run *testjson.Execution) error {
	return h.Format(event, run)
}

func (eventHandler) Err(string) error { return nil }

func (f *formatted) Finish(suite *result.Suite) error {
	err := errors.Join(f.Reporter.Finish(suite), f.events.Close(), <-f.printed)
	switch {
	case err != nil || slices.Contains([]string{"standard-verbose", "standard-json", "none"}, f.format):
		return err
	case slices.Contains([]string{"testname", "github-actions", "pkgname-and-test-fails"}, f.format): // these show failures
		_, err = fmt.Fprintln(f.out, "\n"+reporters.Recap(suite)+reporters.Summary(suite))
		return err
	}
	_, _ = fmt.Fprintln(f.out)
	f.text.Terminal.Live = false
	return reporters.Replay(reporters.NewText(f.out, f.text), suite)
}
