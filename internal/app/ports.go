package app

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

// A Host chooses the ports of one suite's servers. A browser keys storage by
// origin, so where storage outlives a sequence, so must the port.
type Host struct {
	// OnePort serves all on the same port, for sequences that take turns in one tab.
	OnePort bool

	preferred int // a port to try first

	mu    sync.Mutex
	last  int
	turns map[int]*sync.Mutex // profiles that were once used together share a port
}

// SteadyHost returns one whose port, if that is free, is the same for the same name in every process.
func SteadyHost(name string) *Host {
	return &Host{preferred: firstLastingPort + int(crc32.ChecksumIEEE([]byte(name))%lastingPorts)}
}

// Serve starts a server, which must be closed. Its port is the one that the
// profiles in these folders remember, and the caller must hold them.
func (h *Host) Serve(handler http.Handler, profileDirs []string) (*Server, error) {
	port, err := rememberedPort(profileDirs)
	if err != nil {
		return nil, err
	}
	remembered := port != 0
	if !remembered && h.OnePort {
		port = h.last
	}
	release := h.takeTurn(port)
	listener, err := listen(cmp.Or(port, h.preferred), h.OnePort || len(profileDirs) > 0)
	if err != nil && port == 0 {
		listener, err = listen(0, true)
	}
	if err != nil {
		release()
		failure := cannotServe(err)
		if remembered {
			failure = failure.With("hint", fmt.Sprintf("the storage of the profile in %s belongs to port %d; free that port", profileDirs[0], port))
		}
		return nil, failure
	}
	port = listener.Addr().(*net.TCPAddr).Port
	if h.OnePort && !remembered {
		h.last = port
	}
	server := serve(listener, handler, nil, release)
	for _, dir := range profileDirs {
		if err := atomicfile.Write(filepath.Join(dir, portFile), fmt.Appendln(nil, port)); err != nil {
			_ = server.Close() // it has served nothing
			return nil, err
		}
	}
	return server, nil
}

func cannotServe(err error) *fault.Error {
	return fault.New("cannot serve the handler: %w", err).OfKind(fault.Infrastructure)
}

func (h *Host) takeTurn(port int) (release func()) {
	if port == 0 {
		return func() {}
	}
	h.mu.Lock()
	if h.turns == nil {
		h.turns = map[int]*sync.Mutex{}
	}
	if h.turns[port] == nil {
		h.turns[port] = &sync.Mutex{}
	}
	turn := h.turns[port]
	h.mu.Unlock()
	turn.Lock()
	return turn.Unlock
}

// A port that is to be used again is taken from below those that systems hand out by themselves.
const (
	firstLastingPort = 20000
	lastingPorts     = 12000
)

func listen(port int, lasting bool) (net.Listener, error) {
	on := func(port int) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)) }
	if port == 0 && lasting {
		for range 20 {
			if listener, err := on(firstLastingPort + rand.IntN(lastingPorts)); err == nil {
				return listener, nil
			}
		}
	}
	return on(port)
}

const portFile = "port"

// rememberedPort returns 0 if no profile has one yet.
func rememberedPort(profileDirs []string) (port int, err error) {
	var source string
	for _, dir := range profileDirs {
		file := filepath.Join(dir, portFile)
		data, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return 0, err
		}
		own, err := strconv.ParseUint(strings.TrimSpace(string(data)), 10, 16)
		switch {
		case err != nil || own == 0:
			return 0, fmt.Errorf("%s must hold a port number; delete it to have a new port chosen", file)
		case port != 0 && port != int(own):
			return 0, fault.New("two profiles were used on different ports, so only one could see its storage").
				With("ports", fmt.Sprintf("%d in %s\n%d in %s", port, source, own, file)).
				With("hint", "delete one of those files; that profile then starts without the app's storage, but for cookies")
		}
		port, source = int(own), file
	}
	return port, nil
}
