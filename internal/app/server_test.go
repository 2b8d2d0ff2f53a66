package app_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/fault"
)

var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func get(url string) error {
	resp, err := client.Get(url)
	if err == nil {
		err = resp.Body.Close()
	}
	return err
}

func serve(t *testing.T, host *app.Host, handler http.HandlerFunc, profiles ...string) *app.Server {
	t.Helper()
	server, err := host.Serve(handler, profiles)
	require.NoError(t, err)
	return server
}

func explode(_ http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/abort" {
		panic(http.ErrAbortHandler)
	}
	panic("no " + r.URL.Path)
}

func TestAHandlersFirstPanicIsToldOnce(t *testing.T) {
	server := serve(t, &app.Host{}, explode)
	require.Error(t, get(server.URL+"/abort"))
	require.NoError(t, server.Panicked(), "that is how a handler hangs up")
	require.Error(t, get(server.URL+"/first"))
	require.Error(t, get(server.URL+"/second"))
	require.EqualError(t, server.Panicked(), "the handler of GET /first panicked: no /first")
	assert.NoError(t, server.Close())
	assert.Error(t, get(server.URL), "the port is closed")
}

func TestCloseWaitsForAHandlerAndReturnsItsLatePanic(t *testing.T) {
	entered := make(chan struct{})
	server := serve(t, &app.Host{}, func(w http.ResponseWriter, r *http.Request) {
		close(entered)
		<-r.Context().Done()
		explode(w, r)
	})
	go func() { _ = get(server.URL + "/slow") }()
	<-entered
	require.NoError(t, server.Panicked())
	require.EqualError(t, server.Close(), "the handler of GET /slow panicked: no /slow")
}

func TestAPortIsKeptWhereStorageIs(t *testing.T) {
	urlOf := func(host *app.Host, profiles ...string) string {
		server := serve(t, host, explode, profiles...)
		require.NoError(t, server.Close())
		return server.URL
	}
	shared := &app.Host{OnePort: true}
	first := urlOf(shared)
	assert.Equal(t, first, urlOf(shared))

	ann, bob := t.TempDir(), t.TempDir()
	first = urlOf(&app.Host{}, ann)
	assert.Equal(t, first, urlOf(&app.Host{}, ann, bob), "in another run")
	assert.Equal(t, first, urlOf(&app.Host{}, bob), "it was used with the other")
}

func TestAProfilesPortThatCannotBeHadIsExplained(t *testing.T) {
	profile := func(port string) string {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "port"), []byte(port), 0o600))
		return dir
	}
	taken := httptest.NewServer(http.NotFoundHandler())
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Listener.Addr().String())

	_, err := (&app.Host{}).Serve(nil, []string{profile(port)})
	require.ErrorContains(t, err, "cannot serve the handler")
	assert.Equal(t, fault.Infrastructure, fault.KindOf(err))
	assert.Contains(t, fault.From(err).Details[0].Text, "belongs to port "+port)
	_, err = (&app.Host{}).Serve(nil, []string{profile("none")})
	require.ErrorContains(t, err, "must hold a port number")
	_, err = (&app.Host{}).Serve(nil, []string{profile("20001"), profile("20002")})
	require.ErrorContains(t, err, "two profiles were used on different ports")
}
