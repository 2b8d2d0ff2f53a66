package app_test

import (
	"context"
	"net"
	"net/http"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/app"
)

var (
	ofPage   = http.Header{"Sec-Fetch-Site": {"same-origin"}}
	ofSocket = http.Header{"Sec-Websocket-Key": {"k"}, "Origin": {"http://shop"}, "Pragma": {"no-cache"}}
)

func idle(http.ResponseWriter, *http.Request) {}

func send(ctx context.Context, through http.RoundTripper, url string, header http.Header) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	req.Header = header.Clone()
	resp, err := (&http.Client{Transport: through}).Do(req)
	if err == nil {
		err = resp.Body.Close()
	}
	return err
}

func lease(t *testing.T, pool *app.Pool, terms app.Lease, handler http.HandlerFunc) *app.Server {
	t.Helper()
	server, err := pool.Serve(handler, terms)
	require.NoError(t, err)
	return server
}

// end closes a server, and returns why its port is not handed on. It checks that against the port of the next.
func end(t *testing.T, pool *app.Pool, server *app.Server) (why string) {
	t.Helper()
	require.NoError(t, server.Close())
	why = server.HandOn()
	next := lease(t, pool, app.Lease{}, idle)
	require.NoError(t, next.Close())
	assert.Equal(t, why == "", next.URL == server.URL, "handed on")
	return why
}

// inherit returns a server on a port that another has had.
func inherit(t *testing.T, pool *app.Pool, terms app.Lease, handler http.HandlerFunc) *app.Server {
	t.Helper()
	first := lease(t, pool, terms, idle)
	require.NoError(t, first.Close())
	require.Empty(t, first.HandOn())
	server := lease(t, pool, terms, handler)
	require.Equal(t, first.URL, server.URL)
	return server
}

func TestAPortGoesOnlyToOneServerAndOnlyIfItIsOffered(t *testing.T) {
	var pool app.Pool
	first := inherit(t, &pool, app.Lease{}, idle)
	second := lease(t, &pool, app.Lease{}, idle)
	assert.NotEqual(t, first.URL, second.URL)
	require.NoError(t, first.Close())
	assert.Empty(t, end(t, &pool, second))
	third := lease(t, &pool, app.Lease{}, idle)
	assert.NotEqual(t, first.URL, third.URL)
	require.NoError(t, third.Close())
}

func TestAskingForClientHintsKeepsThePort(t *testing.T) {
	var pool app.Pool
	server := lease(t, &pool, app.Lease{}, func(w http.ResponseWriter, _ *http.Request) { w.Header()["accept-ch"] = []string{"DPR"} })
	require.NoError(t, send(t.Context(), nil, server.URL, ofPage))
	assert.Contains(t, end(t, &pool, server), "Accept-CH")
}

func TestAFreePortThatSomethingElseHasTakenIsPassedOver(t *testing.T) {
	var pool app.Pool
	first := lease(t, &pool, app.Lease{}, idle)
	require.NoError(t, first.Close())
	require.Empty(t, first.HandOn())
	taken, err := net.Listen("tcp", strings.TrimPrefix(first.URL, "http://"))
	require.NoError(t, err)
	defer taken.Close()
	second := lease(t, &pool, app.Lease{}, idle)
	assert.NotEqual(t, first.URL, second.URL)
	require.NoError(t, second.Close())
}

func TestWhichRequestsAreStrays(t *testing.T) {
	const stopped = "the app has had a request from neither the browser nor a step"
	for name, c := range map[string]struct {
		header                http.Header
		step, vouched, unused bool
		stray                 bool
		why                   string
	}{
		"a page's":           {header: ofPage},
		"a page's socket":    {header: ofSocket},
		"a step's":           {step: true},
		"Go code's":          {stray: true, why: stopped},
		"Go code's socket":   {header: http.Header{"Sec-Websocket-Key": {"k"}, "Origin": {"http://shop"}}, stray: true, why: stopped},
		"on a port not used": {unused: true, why: stopped},
		"vouched for":        {vouched: true},
	} {
		t.Run(name, func(t *testing.T) {
			var pool app.Pool
			open := inherit
			if c.unused {
				open = lease
			}
			stray := make(chan bool, 1)
			server := open(t, &pool, app.Lease{Vouched: c.vouched}, func(_ http.ResponseWriter, r *http.Request) { stray <- app.IsStray(r.Context()) })
			through := client.Transport
			if c.step {
				through = server.Transport(through)
			}
			require.NoError(t, send(t.Context(), through, server.URL, c.header))
			assert.Equal(t, c.stray, <-stray)
			assert.Equal(t, c.why, end(t, &pool, server))
		})
	}
}

func TestAStepOfTheEarlierSequenceIsAStrayAndItsPanicNobodys(t *testing.T) {
	var pool app.Pool
	panics := make(chan error, 1)
	terms := app.Lease{OnStrayPanic: func(err error, _ http.Header) { panics <- err }}
	first := lease(t, &pool, terms, idle)
	require.NoError(t, first.Close())
	require.Empty(t, first.HandOn())
	second := lease(t, &pool, terms, explode)
	require.Error(t, send(t.Context(), first.Transport(client.Transport), first.URL+"/late", nil))
	require.NoError(t, second.Panicked())
	require.NoError(t, second.Close())
	require.Len(t, panics, 1)
	assert.EqualError(t, <-panics, "the handler of GET /late panicked: no /late")
}

func TestAStrayWithdrawsThePortsThatAreFree(t *testing.T) {
	var pool app.Pool
	free, busy := lease(t, &pool, app.Lease{}, idle), lease(t, &pool, app.Lease{}, idle)
	require.NoError(t, free.Close())
	require.Empty(t, free.HandOn())
	require.NoError(t, get(busy.URL))
	next := lease(t, &pool, app.Lease{}, idle)
	assert.NotEqual(t, free.URL, next.URL)
	require.NoError(t, busy.Close())
	require.NoError(t, next.Close())
}

func TestAGoroutineThatAHandlerLeavesKeepsOnlyItsOwnPort(t *testing.T) {
	wait := func() { <-t.Context().Done() }
	for name, handler := range map[string]http.HandlerFunc{
		"plain": func(http.ResponseWriter, *http.Request) { go wait() },
		"with the app's own labels": func(_ http.ResponseWriter, r *http.Request) {
			pprof.Do(r.Context(), pprof.Labels("route", "/"), func(context.Context) { go wait() })
		},
	} {
		t.Run(name, func(t *testing.T) {
			var pool app.Pool
			server := lease(t, &pool, app.Lease{}, handler)
			require.NoError(t, send(t.Context(), client.Transport, server.URL, ofPage))
			assert.Equal(t, "a goroutine that the handler started was still running", end(t, &pool, server))
			assert.Empty(t, end(t, &pool, lease(t, &pool, app.Lease{}, idle)))

			server = lease(t, &pool, app.Lease{Vouched: true}, handler)
			require.NoError(t, send(t.Context(), client.Transport, server.URL, ofPage))
			assert.Empty(t, end(t, &pool, server))
		})
	}
}

func TestARequestUnderWayKeepsThePort(t *testing.T) {
	for name, c := range map[string]struct {
		hangsUp, returns bool
		why              string
	}{
		"the browser still waits":  {false, true, "a request had outlived its page"},
		"the handler goes on":      {true, false, "a handler was still running"},
		"unless both have left it": {true, true, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var pool app.Pool
			entered, left := make(chan struct{}), make(chan struct{})
			server := lease(t, &pool, app.Lease{Vouched: true}, func(_ http.ResponseWriter, r *http.Request) {
				close(entered)
				<-r.Context().Done()
				close(left)
				if !c.returns {
					<-t.Context().Done()
				}
			})
			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			go func() { _ = send(ctx, client.Transport, server.URL, ofPage) }()
			<-entered
			if c.hangsUp {
				hangUp()
				<-left
			}
			assert.Equal(t, c.why, end(t, &pool, server))
		})
	}
}

// A deafConn does not notice that its peer has closed it.
type deafConn struct {
	net.Conn

	closed <-chan struct{}
	close  context.CancelFunc
}

func (c deafConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		<-c.closed
	}
	return n, err
}

func (c deafConn) Close() error {
	c.close()
	return c.Conn.Close()
}

func TestClosingHangsUpTheConnectionsOfSteps(t *testing.T) {
	open, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	keepsAlive := &http.Transport{DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := net.Dial(network, address)
		return deafConn{conn, open.Done(), hangUp}, err
	}}
	server := lease(t, &app.Pool{}, app.Lease{}, idle)
	require.NoError(t, send(t.Context(), server.Transport(keepsAlive), server.URL, nil))
	require.NoError(t, open.Err())
	require.NoError(t, server.Close())
	assert.Error(t, open.Err())
}
