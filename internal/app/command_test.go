package app_test

import (
	"errors"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// addressVariable makes this test binary an app at that address, which ends when it is asked for /die.
const addressVariable = "APP_TEST_ADDRESS"

func TestMain(m *testing.M) {
	if address := os.Getenv(addressVariable); address != "" {
		log.Fatal(http.ListenAndServe(address, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/die" {
				log.Fatal("out of memory")
			}
		})))
	}
	os.Exit(m.Run())
}

func newCommand(t *testing.T, allowed bool) (command *app.Command, address string) {
	t.Helper()
	address = "127.0.0.1:" + runtest.FreePort(t)
	t.Setenv(addressVariable, address)
	c := config.Default()
	c.AllowCommands = allowed
	c.WebServer = &config.WebServer{Command: `"` + os.Args[0] + `"`, URL: "http://" + address, Timeout: jsonv.NewString("1m")}
	command = app.NewCommand(c)
	t.Cleanup(command.Close)
	return command, address
}

func start(t *testing.T, command *app.Command) error {
	t.Helper()
	_, err := command.Start(t.Context())
	return err
}

func TestWithNoWebServerNothingFails(t *testing.T) {
	command := app.NewCommand(config.Default())
	defer command.Close()
	assert.NoError(t, errors.Join(start(t, command), command.Err(), command.Stop(), command.Died(t.Context())))
}

func TestAnAppThatEndsIsInfrastructureUntilItIsRetried(t *testing.T) {
	command, address := newCommand(t, true)
	require.NoError(t, errors.Join(start(t, command), command.Stop(), command.Err(), command.Died(t.Context())))
	require.NoError(t, get("http://"+address), "it outlives an attempt")

	require.Error(t, get("http://"+address+"/die"))
	for _, err := range []error{command.Died(t.Context()), command.Err(), start(t, command)} {
		require.ErrorContains(t, err, "out of memory")
		assert.Equal(t, fault.AppEnded, fault.CodeOf(err))
		assert.Equal(t, fault.Infrastructure, fault.KindOf(err))
	}

	command.Retry()
	require.NoError(t, start(t, command))
	command.Close()
	assert.Error(t, get("http://"+address))
}

func TestAFailedStartIsRememberedUntilItIsRetried(t *testing.T) {
	command, address := newCommand(t, false)
	err := start(t, command)
	require.ErrorContains(t, err, "--allow-commands")
	assert.Equal(t, fault.AppNotStarted, fault.CodeOf(err))
	assert.Equal(t, fault.Infrastructure, fault.KindOf(err))

	listener, err := net.Listen("tcp", address)
	require.NoError(t, err)
	outside := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.NotFoundHandler()}}
	outside.Start()
	defer outside.Close()
	require.Error(t, start(t, command))
	command.Retry()
	require.NoError(t, start(t, command))
	outside.Close()
	assert.NoError(t, command.Died(t.Context()), "somebody else's process is not watched")
}
