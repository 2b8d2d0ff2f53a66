package devserver

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	keptLines    = 100
	keptPorts    = 16
	maxLineBytes = 4096
)

var (
	// escapes matches a terminal's colour, cursor and link sequences, which
	// dev servers put even in the middle of a URL.
	escapes = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\))`)
	// localURL needs a character after the port, or the rest of it may be yet to come.
	localURL = regexp.MustCompile(`(?i)https?://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d+)\D`)
)

// output keeps the end of what a command prints on all of its streams.
type output struct {
	mu      sync.Mutex
	lines   []string
	streams []*stream
}

// A stream splits what is written to it into lines.
type stream struct {
	out     *output
	log     io.Writer
	partial []byte
	ports   []int // of the first local URLs printed
}

func (o *output) newStream(log io.Writer) *stream {
	s := &stream{out: o, log: log}
	o.streams = append(o.streams, s)
	return s
}

// Write never fails: a full disk must not break the server's output.
func (s *stream) Write(p []byte) (int, error) {
	_, err := s.log.Write(p)
	s.out.mu.Lock()
	defer s.out.mu.Unlock()
	if err != nil {
		s.log = io.Discard
		s.out.add("seqtest: the log file ends here: " + err.Error())
	}
	for piece := range bytes.Lines(p) {
		if room := maxLineBytes - len(s.partial); len(bytes.TrimSuffix(piece, []byte("\n"))) <= room {
			s.partial = append(s.partial, piece...)
		} else if room >= 0 {
			s.partial = append(append(s.partial, piece[:room]...), "…"...) // by which the start of a secret is still masked
		}
		text := plain(s.partial)
		s.notePorts(text)
		if piece[len(piece)-1] == '\n' {
			s.out.add(strings.TrimRight(text, "\r\n"))
			s.partial = s.partial[:0]
		}
	}
	return len(p), nil
}

func (s *stream) notePorts(text string) {
	for _, match := range localURL.FindAllStringSubmatch(text, -1) {
		port, err := strconv.Atoi(match[1])
		if err == nil && len(s.ports) < keptPorts && !slices.Contains(s.ports, port) {
			s.ports = append(s.ports, port)
		}
	}
}

func plain(line []byte) string {
	return strings.ToValidUTF8(escapes.ReplaceAllString(string(line), ""), "\uFFFD")
}

func (o *output) add(line string) { o.lines = last(append(o.lines, line), keptLines) }

// tail returns the last n lines, unfinished ones included.
func (o *output) tail(n int) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines := append([]string{}, o.lines...)
	for _, s := range o.streams {
		if text := plain(s.partial); text != "" {
			lines = append(lines, text)
		}
	}
	return last(lines, n)
}

// ports returns those of the local URLs printed so far.
func (o *output) ports() []int {
	o.mu.Lock()
	defer o.mu.Unlock()
	var ports []int
	for _, s := range o.streams {
		ports = append(ports, s.ports...)
	}
	return ports
}

func last(lines []string, n int) []string { return lines[max(0, len(lines)-n):] }
