package mcp_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/mcp"
	"github.com/seqtest/seqtest/internal/testkit/mcptest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// TestDevServerProcess is the dev server, when the test binary is run as one.
func TestDevServerProcess(t *testing.T) {
	if os.Getenv("MCP_TEST_SERVE") == "" {
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	fmt.Printf("serving http://%s/\n", listener.Addr())
	require.NoError(t, http.Serve(listener, http.NotFoundHandler()))
}

func devServerStep() string {
	return fmt.Sprintf(`server start "id": "app", "command": %q, "env": {"MCP_TEST_SERVE": "1"}`, `"`+os.Args[0]+`" -test.run=TestDevServerProcess`)
}

func allowingCommands(t *testing.T) (*runtest.Env, *mcptest.Client) {
	t.Helper()
	settings := config.Default()
	settings.AllowCommands = true
	env := newSite(t, runner.Options{Settings: settings})
	return env, mcptest.Start(t, env, mcp.Options{})
}

func listening(port string) bool {
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	return err == nil && conn.Close() == nil
}

func TestSRV1_SRV2_ServerTool(t *testing.T) {
	_, c := allowingCommands(t)
	c.Fails("SERVER_MISSING_ID", `server start "command": "x"`)
	c.Fails("SERVER_MISSING_COMMAND", `server start "id": "x"`)
	c.Fails("SERVER_MISSING_SERVER_ID", `server logs`)
	c.Fails("SERVER_NOT_FOUND", `server stop "serverId": "x"`)
	assert.Contains(t, c.Fails("SERVER_START_FAILED", `server start "id": "x", "command": "echo last words && exit 3"`).Said, "last words")

	started := c.OK("%s", devServerStep())
	assert.Equal(t, "true", started.At("ready"))
	assert.True(t, listening(started.At("port")))
	c.Fails("SERVER_START_FAILED", "%s", devServerStep())
	logs := c.OK(`server logs "serverId": "app"`)
	assert.Contains(t, logs.At("lines"), "serving")
	assert.Contains(t, fileText(t, logs.At("stdoutPath")), "serving")
	again := c.OK(`server restart "serverId": "app"`)
	assert.NotEqual(t, started.At("pid"), again.At("pid"))
	assert.Equal(t, []string{"true", "false"}, c.OK(`server list`).Each("servers", "running"))
	assert.Equal(t, []string{"app"}, c.OK(`server stopAll`).Each("servers", "id"))
	assert.False(t, listening(again.At("port")))
	assert.Equal(t, "0", c.OK(`replay history`).At("total"))
}

func TestSRV1_SRV2_ServerSteps(t *testing.T) {
	env, c := allowingCommands(t)
	env.Run(t, runtest.Case{Steps: []string{devServerStep()}, Output: `"ready":true`})
	env.Run(t, runtest.Case{Steps: []string{`server restart "serverId": "app"`, `server stop "serverId": "app"`}, Output: `"running":false`})
	env.Run(t, runtest.Case{Steps: []string{devServerStep(), `server stopAll`}, Output: `"id":"app"`})
	env.Run(t, runtest.Case{Steps: []string{`server stop "serverId": "other"`}, FailsAt: 1, Says: []string{`no server "other"`}})
	env.Run(t, runtest.Case{Steps: []string{`server start "id": "x", "command": "echo {{var:x}}"`}, Says: []string{"no token"}})

	env.Run(t, runtest.Case{Steps: []string{devServerStep()}})
	port := c.OK(`server list`).At("servers.0.port")
	assert.True(t, listening(port))
	env.Engine.Close()
	assert.False(t, listening(port), "the suite stops what it started")
}

func TestSRV1_ServersNeedLeave(t *testing.T) {
	env, c := startServer(t)
	c.Fails("COMMANDS_NOT_ALLOWED", "%s", devServerStep())
	for _, s := range []string{devServerStep(), `server stop "serverId": "a"`, `server restart "serverId": "a"`, `server stopAll`} {
		assert.True(t, env.Run(t, runtest.Case{Steps: []string{marking("ran"), s}, Says: []string{"step 2", "--allow-commands"}}).Unloadable)
	}
	assert.Empty(t, env.Marks())
}
