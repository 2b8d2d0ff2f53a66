package webclient

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"strconv"
	"strings"
	"sync"
)

// A tappedConn carries HTTP/1, and copies what is read from it to the tap of its current request.
type tappedConn struct {
	net.Conn

	mu   sync.Mutex
	into *bytes.Buffer // nil while a body is read
}

func (c *tappedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.into != nil {
		c.into.Write(p[:n])
	}
	return n, err
}

// A tap keeps the start of one response as it came. Package http takes Connection, Trailer and
// Transfer-Encoding out of an HTTP/1 header, and makes up a Cache-Control from Pragma.
type tap struct {
	conn *tappedConn // nil under HTTP/2
	read *bytes.Buffer
}

// attach is called before the request is written, and again if it is retried on another connection.
func (t *tap) attach(got httptrace.GotConnInfo) {
	t.detach()
	if t.conn, _ = got.Conn.(*tappedConn); t.conn == nil {
		return
	}
	t.read = &bytes.Buffer{}
	t.conn.mu.Lock()
	defer t.conn.mu.Unlock()
	t.conn.into = t.read
}

func (t *tap) detach() {
	if t.conn == nil {
		return
	}
	t.conn.mu.Lock()
	defer t.conn.mu.Unlock()
	if t.conn.into == t.read { // after an answer with no body, the next request may have the connection already
		t.conn.into = nil
	}
}

// header returns that of the answer with this status, which may follow interim ones such as 103.
func (t *tap) header(status int) (http.Header, error) {
	lines := textproto.NewReader(bufio.NewReaderSize(t.read, t.read.Len()))
	for {
		statusLine, _ := lines.ReadLine() // the next read fails too
		header, err := lines.ReadMIMEHeader()
		if err != nil {
			return nil, fmt.Errorf("cannot read the response's header as it was sent: %w", err)
		}
		if words := strings.Fields(statusLine); len(words) > 1 && words[1] == strconv.Itoa(status) {
			return http.Header(header), nil
		}
	}
}
