package httpsteps

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

const eventStream = "text/event-stream"

func isEventStream(header http.Header) bool {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return mediaType == eventStream
}

// A stream is what was read of server-sent events.
type stream struct {
	events []jsonv.Value // each {event, data, id}, as an EventSource would give it
	size   int           // the bytes of the lines that were read
	ended  error         // why no more came, if there are too few
}

// readEvents reads until it has as many events as are wanted, and waits for no byte beyond them.
func readEvents(ctx context.Context, body io.Reader, wanted int) *stream {
	s := &stream{}
	lines := lineReader{from: bufio.NewReader(body)}
	var name, id string
	var data []string
	for len(s.events) < wanted {
		line, err := lines.next()
		s.size = lines.size
		if errors.Is(err, io.EOF) {
			err = errors.New("the stream ended")
		}
		if err != nil {
			s.ended = webclient.Cause(ctx, err)
			break
		}
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case line == "":
			if data != nil {
				s.add(cmp.Or(name, "message"), strings.Join(data, "\n"), id)
			}
			name = ""
			data = nil
		case field == "event":
			name = value
		case field == "data":
			data = append(data, value)
		case field == "id" && !strings.Contains(value, "\x00"):
			id = value
		}
	}
	return s
}

func (s *stream) add(name, data, id string) {
	s.events = append(s.events, jsonv.NewObject(
		jsonv.Member{Key: "event", Value: jsonv.NewString(name)},
		jsonv.Member{Key: "data", Value: jsonv.NewString(data)},
		jsonv.Member{Key: "id", Value: jsonv.NewString(id)},
	))
}

// A lineReader reads lines that end in CR, LF or both.
type lineReader struct {
	from    *bufio.Reader
	size    int
	afterCR bool
}

func (r *lineReader) next() (string, error) {
	first := r.size == 0
	var line []byte
	for {
		c, err := r.from.ReadByte()
		if err != nil {
			return "", err
		}
		r.size++
		endOfLast := r.afterCR && c == '\n'
		r.afterCR = c == '\r'
		switch {
		case endOfLast:
		case c != '\r' && c != '\n':
			line = append(line, c)
		case first:
			return strings.ToValidUTF8(strings.TrimPrefix(string(line), "\ufeff"), "\uFFFD"), nil
		default:
			return strings.ToValidUTF8(string(line), "\uFFFD"), nil
		}
	}
}

// checkEvents fails unless as many came as the step asks for.
func (p requestParams) checkEvents(a answer) error {
	switch {
	case p.Events == 0:
		return nil
	case a.packing != "":
		return fault.New("the events cannot be unpacked from %s", a.packing)
	case a.stream == nil:
		return fault.New("the answer is not a stream of events").OfKind(fault.Assertion).
			With("got", a.statusLine()+", "+cmp.Or(a.header("Content-Type"), "with no Content-Type")).
			With("want", eventStream).
			With("via", a.hops()).
			With("body", strings.TrimSpace(a.Body))
	case a.stream.ended != nil:
		return fault.New("only %d of %d events came", len(a.stream.events), p.Events).OfKind(fault.Assertion).
			With("why", a.stream.ended.Error()).
			With("body", strings.TrimSpace(a.Body))
	}
	return nil
}
