package cdp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
)

// A Wire carries whole protocol messages.
type Wire interface {
	Send([]byte) error
	Read() ([]byte, error)
	Close() error
}

// These end the connection to a browser that has stopped reading, since every later call would wait behind the write.
const (
	pipeTimeout   = 15 * time.Second
	socketTimeout = time.Minute
)

// A pipeWire is --remote-debugging-pipe. The browser exits when it closes.
type pipeWire struct {
	to, from *os.File
	reader   *bufio.Reader
	timeout  time.Duration // of a write
}

// Pipe returns the wire to a browser that reads what is written to to, and writes to from.
func Pipe(to, from *os.File) Wire {
	return &pipeWire{to, from, bufio.NewReaderSize(from, 64<<10), pipeTimeout}
}

func (w *pipeWire) Send(data []byte) error {
	_ = w.to.SetWriteDeadline(time.Now().Add(w.timeout)) // a closed pipe fails the write too
	_, err := w.to.Write(append(data, 0))
	return err
}

func (w *pipeWire) Read() ([]byte, error) {
	data, err := w.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return data[:len(data)-1], nil
}

func (w *pipeWire) Close() error { return errors.Join(w.to.Close(), w.from.Close()) }

type socketWire struct{ socket *websocket.Conn }

func (w socketWire) Send(data []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), socketTimeout)
	defer cancel()
	return w.socket.Write(ctx, websocket.MessageText, data)
}

func (w socketWire) Read() ([]byte, error) {
	_, data, err := w.socket.Read(context.Background())
	return data, err
}

func (w socketWire) Close() error { return w.socket.CloseNow() }

// Dial connects to a debugging address, which is http(s):// or ws(s)://.
func Dial(ctx context.Context, address string) (Wire, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return nil, errors.New("a debugging address starts with http:// or ws://")
	}
	if strings.HasPrefix(u.Scheme, "http") {
		if u, err = socketAddress(ctx, u); err != nil {
			return nil, err
		}
	}
	socket, _, err := websocket.Dial(ctx, u.String(), nil) //nolint:bodyclose // Dial owns the body
	if err != nil {
		return nil, withoutURL(err)
	}
	socket.SetReadLimit(-1)
	return socketWire{socket}, nil
}

func socketAddress(ctx context.Context, base *url.URL) (*url.URL, error) {
	var version struct{ WebSocketDebuggerURL string }
	if err := getJSON(ctx, base.JoinPath("json", "version"), &version); err != nil {
		return nil, err
	}
	u, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || u.Host == "" {
		return nil, errors.New("it is not a browser's debugging address")
	}
	u.Host = base.Host // a browser behind a proxy or in a container does not know how it is reached
	if base.Scheme == "https" {
		u.Scheme = "wss"
	}
	if u.RawQuery == "" {
		u.RawQuery = base.RawQuery
	}
	return u, nil
}

func getJSON(ctx context.Context, u *url.URL, into any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return withoutURL(err)
	}
	defer resp.Body.Close()
	if json.NewDecoder(io.LimitReader(resp.Body, 16<<20)).Decode(into) != nil {
		return fmt.Errorf("it is not a debugging address: %s answered %s", u.Path, resp.Status)
	}
	return nil
}

// withoutURL drops the address from an error, since it may hold a token.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
