package webclient

import (
	"compress/flate"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withHeaders sends an interim answer, and then one whose headers are the fields of the query.
func withHeaders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "interim")
	w.WriteHeader(http.StatusEarlyHints)
	w.Header().Del("Cache-Control")
	for name, values := range r.URL.Query() {
		w.Header()[name] = values
	}
	w.Header().Set("Protocol", r.Proto)
}

func start(t *testing.T, scheme string, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableHTTP2 = scheme == "h2"
	if scheme == "http" {
		server.Start()
	} else {
		server.StartTLS()
	}
	t.Cleanup(server.Close)
	return server
}

// through returns a transport that takes any certificate, and uses a proxy unless that is "".
func through(t *testing.T, proxy string) *Transport {
	t.Helper()
	transport := NewTransport(true)
	transport.proxy = http.ProxyURL(nil)
	if proxy != "" {
		via, err := url.Parse(proxy)
		require.NoError(t, err)
		via.User = url.UserPassword("ada", "secret")
		transport.proxy = http.ProxyURL(via)
	}
	t.Cleanup(transport.Close)
	return transport
}

func get(t *testing.T, transport *Transport, address string) (http.Header, string, error) {
	t.Helper()
	req, err := NewRequest(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		return nil, "", err
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return nil, "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return resp.Header, string(body), err
}

// proxyOf tunnels to one server for one user, and answers a plain request as that server would.
func proxyOf(server *httptest.Server, asked *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		if r.Header.Get("Proxy-Authorization") != "Basic YWRhOnNlY3JldA==" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		if r.Method != http.MethodConnect {
			withHeaders(w, r)
			return
		}
		far, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		near, _, _ := w.(http.Hijacker).Hijack()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
		_, _ = io.Copy(near, far)
		_ = near.Close()
	}
}

// HTP-3
func TestAHeaderIsTheOneSentOnEveryKindOfConnection(t *testing.T) {
	for scheme, protocol := range map[string]string{"http": "HTTP/1.1", "https": "HTTP/1.1", "h2": "HTTP/2.0"} {
		for _, proxy := range []string{"none", "http", "https"} {
			t.Run(scheme+" through "+proxy, func(t *testing.T) {
				server := start(t, scheme, withHeaders)
				var asked atomic.Int32
				transport := through(t, "")
				if proxy != "none" {
					transport = through(t, start(t, proxy, proxyOf(server, &asked)).URL)
				}
				var senders sync.WaitGroup
				for _, control := range []string{"", "no-cache", "", "no-store"} {
					senders.Go(func() {
						query := "/?Pragma=no-cache"
						if control != "" {
							query += "&Cache-Control=" + control
						}
						for range 5 {
							header, _, err := get(t, transport, server.URL+query)
							assert.NoError(t, err)
							assert.Equal(t, control, header.Get("Cache-Control"))
							assert.Equal(t, protocol, header.Get("Protocol"))
						}
					})
				}
				senders.Wait()
				assert.Equal(t, proxy != "none", asked.Load() > 0)
			})
		}
	}
}

// HTP-3
func TestConnectionCloseStaysWhereItEndsTheBody(t *testing.T) {
	server := start(t, "http", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nConnection: Close, TE\r\n\r\nall")
		_ = conn.Close()
	})
	header, body, err := get(t, through(t, ""), server.URL)
	require.NoError(t, err)
	assert.Equal(t, http.Header{"Connection": {"Close, TE"}}, header)
	assert.Equal(t, "all", body)
}

func TestAFailedConnectionSaysWhy(t *testing.T) {
	refusing := start(t, "http", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	secure := start(t, "https", withHeaders)
	_, _, err := get(t, through(t, refusing.URL), secure.URL)
	require.ErrorContains(t, err, "through the proxy "+refusing.Listener.Addr().String()+": it answered 403")
	_, _, err = get(t, through(t, ""), "https://"+refusing.Listener.Addr().String())
	require.ErrorIs(t, err, http.ErrSchemeMismatch)
	_, _, err = get(t, NewTransport(false), secure.URL)
	assert.True(t, IsUntrusted(err), "%v", err)
}

func TestDeflateNeedsNoWrapper(t *testing.T) {
	server := start(t, "http", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "deflate")
		packer, _ := flate.NewWriter(w, flate.BestSpeed)
		_, _ = io.WriteString(packer, "plain")
		_ = packer.Close()
	})
	_, body, err := get(t, through(t, ""), server.URL)
	require.NoError(t, err)
	assert.Equal(t, "plain", body)
}
