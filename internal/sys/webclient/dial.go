package webclient

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"
)

// A Transport makes its own connections, and its own tunnels through a proxy, since its tap must lie above TLS.

// dialedFor is the context key of the request that a connection is made for.
type dialedFor struct{}

// plainProxy names the proxy of a request that needs no tunnel.
func (t *Transport) plainProxy(req *http.Request) (*url.URL, error) {
	if req.URL.Scheme == "https" {
		return nil, nil
	}
	return t.proxy(req)
}

func dialTCP(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

func dialPlain(ctx context.Context, _, address string) (net.Conn, error) {
	conn, err := dialTCP(ctx, address)
	if err != nil {
		return nil, err
	}
	return &tappedConn{Conn: conn}, nil
}

// dialTLS connects to the server of an https URL, or to the https proxy of another.
func (t *Transport) dialTLS(ctx context.Context, _, address string) (net.Conn, error) {
	req := ctx.Value(dialedFor{}).(*http.Request)
	conn, err := t.reach(ctx, req, address)
	if err != nil {
		return nil, err
	}
	mayUseHTTP2 := req.URL.Scheme == "https" && !strings.EqualFold(req.Header.Get("Upgrade"), "websocket")
	secured, err := t.secure(ctx, conn, address, mayUseHTTP2)
	if err != nil {
		return nil, err
	}
	if secured.ConnectionState().NegotiatedProtocol == "h2" {
		return secured, nil
	}
	return &tappedConn{Conn: secured}, nil
}

// secure closes conn if it fails.
func (t *Transport) secure(ctx context.Context, conn net.Conn, address string, mayUseHTTP2 bool) (*tls.Conn, error) {
	config := t.base.TLSClientConfig.Clone()
	config.ServerName, _, _ = net.SplitHostPort(address) // it has been dialed
	if !mayUseHTTP2 {
		config.NextProtos = nil
	}
	secured := tls.Client(conn, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return secured, nil
}

// reach returns a connection on which TLS can begin.
func (t *Transport) reach(ctx context.Context, req *http.Request, address string) (net.Conn, error) {
	via, err := t.proxy(req)
	switch {
	case err != nil:
		return nil, err
	case via == nil || req.URL.Scheme != "https":
		return dialTCP(ctx, address)
	}
	conn, err := t.tunnel(ctx, via, address)
	if err != nil {
		return nil, fmt.Errorf("through the proxy %s: %w", via.Host, err)
	}
	return conn, nil
}

func (t *Transport) tunnel(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	if strings.HasPrefix(via.Scheme, "socks5") {
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	}
	conn, err := dialTCP(ctx, HostPort(via))
	if err == nil && via.Scheme == "https" {
		conn, err = t.secure(ctx, conn, HostPort(via), false)
	}
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := askForTunnel(conn, via.User, address); err != nil {
		_ = conn.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return conn, nil
}

func askForTunnel(conn net.Conn, user *url.Userinfo, address string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		req.Header.Set("Proxy-Authorization", BasicAuth(user))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// Nothing is read ahead, since under TLS the client speaks first.
	resp, err := http.ReadResponse(bufio.NewReader(conn), req) //nolint:bodyclose // the body is the tunnel
	if err == nil && resp.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered %s", resp.Status)
	}
	return err
}

// BasicAuth returns the value of a header that gives a user's name and password.
func BasicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}
