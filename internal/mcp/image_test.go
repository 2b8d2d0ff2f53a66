package mcp_test

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func TestAnImageDoesNotShowATypedPassword(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Page("/echo", `<input type=password oninput="shown.textContent = value" style="opacity: 0"><pre id=shown></pre>`)
	var images [][]byte
	for _, password := range []string{"first-password", "other-passcode"} {
		c.OK(`navigate goto "url": "$URL/echo"`)
		c.OK(`input type "selector": "input", "text": %q`, password)
		shot := c.OK(`screenshot viewport`)
		require.Len(t, shot.Content, 2)
		images = append(images, shot.Content[1].(*sdk.ImageContent).Data)
	}
	assert.Equal(t, images[0], images[1])
}
