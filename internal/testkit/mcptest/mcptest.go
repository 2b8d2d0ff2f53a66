// Package mcptest lets a test call an MCP server's tools, as an agent would.
package mcptest

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/mcp"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// A Client is connected to one server.
type Client struct {
	*sdk.ClientSession
	t      *testing.T
	expand func(string) string
}

// Dial connects through a transport, until the test ends. expand is applied to the arguments of each call.
func Dial(t *testing.T, transport sdk.Transport, expand func(string) string) *Client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &Client{session, t, expand}
}

// Start serves env's engine in memory. Exports go beside its sequences folder, as does the global one.
func Start(t *testing.T, env *runtest.Env, options mcp.Options) *Client {
	t.Helper()
	options.WorkDir = filepath.Dir(env.Dir)
	options.GlobalDir = filepath.Join(options.WorkDir, "global")
	return Serve(t, env, mcp.New(env.Engine, options))
}

// Serve is [Start] for a server that the test made. It closes the server.
func Serve(t *testing.T, env *runtest.Env, server *mcp.Server) *Client {
	t.Helper()
	ours, theirs := sdk.NewInMemoryTransports()
	served := make(chan error, 1)
	go func() { served <- server.Serve(t.Context(), theirs) }()
	t.Cleanup(func() {
		assert.NoError(t, <-served)
		server.Close()
	})
	return Dial(t, ours, env.Expand)
}

// A Reply is a call's structured content, with the rest of its result.
type Reply struct {
	jsonv.Value
	Said    string // its text
	IsError bool
	Content []sdk.Content
}

// At follows keys and indices, separated by dots, and returns what is there as text.
func (r Reply) At(path string) string {
	v := r.Value
	for key := range strings.SplitSeq(path, ".") {
		var i int
		if _, err := fmt.Sscan(key, &i); err == nil && i < len(v.Items()) {
			v = v.Items()[i]
		} else {
			v = v.Get(key)
		}
	}
	return v.Text()
}

// Each returns, as text, a key of every item of a list.
func (r Reply) Each(list, key string) []string {
	all := []string{}
	for _, item := range r.Get(list).Items() {
		all = append(all, Reply{Value: item}.At(key))
	}
	return all
}

// Send makes a call that is written as a short step of [runtest.Steps]. Any goroutine may use it.
func (c *Client) Send(ctx context.Context, call string) (Reply, error) {
	steps, err := jsonv.Parse(c.expand(runtest.Steps(call)))
	if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", call, err)
	}
	s := steps.Items()[0]
	out, err := c.CallTool(ctx, &sdk.CallToolParams{Name: s.Get("tool").Str(), Arguments: json.RawMessage(s.Get("params").String())})
	if err != nil {
		return Reply{}, err
	}
	data, err := jsonv.Of(out.StructuredContent)
	return Reply{data, out.Content[0].(*sdk.TextContent).Text, out.IsError, out.Content}, err
}

// Call makes a call, formatted as by fmt.Sprintf, and checks that it has both text and structured content.
func (c *Client) Call(format string, args ...any) Reply {
	c.t.Helper()
	r, err := c.Send(c.t.Context(), fmt.Sprintf(format, args...))
	require.NoError(c.t, err)
	require.NotEmpty(c.t, r.Said)
	require.Equal(c.t, jsonv.Object, r.Kind())
	return r
}

// OK makes a call that must succeed.
func (c *Client) OK(format string, args ...any) Reply {
	c.t.Helper()
	r := c.Call(format, args...)
	require.False(c.t, r.IsError, "%s\n%s", fmt.Sprintf(format, args...), r.Said)
	return r
}

// Fails makes a call that must fail with a code.
func (c *Client) Fails(code, format string, args ...any) Reply {
	c.t.Helper()
	r := c.Call(format, args...)
	require.True(c.t, r.IsError, "%s\n%s", fmt.Sprintf(format, args...), r.Said)
	assert.Equal(c.t, code, r.At("code"), r.Said)
	assert.NotEmpty(c.t, r.Get("message").Str())
	return r
}

// Until polls a run's status until it fits.
func (c *Client) Until(runID string, fits func(Reply) bool) Reply {
	c.t.Helper()
	tick, limit := time.Tick(10*time.Millisecond), time.After(2*time.Minute)
	for {
		r := c.OK(`replay status "runId": %q`, runID)
		if fits(r) {
			return r
		}
		select {
		case <-tick:
		case <-limit:
			require.FailNow(c.t, "the run did not get there", r.Said)
		}
	}
}

// Settled waits for a run's result.
func (c *Client) Settled(runID string) Reply {
	c.t.Helper()
	return c.Until(runID, func(r Reply) bool { return !r.Get("success").IsZero() })
}
