package network

import (
	"encoding/json"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// An olderBrowser knows, of the commands that set conditions, only the first. It keeps that one's parameters.
type olderBrowser struct {
	replies chan []byte
	params  json.RawMessage
}

func (b *olderBrowser) Send(data []byte) error {
	var call cdp.Event
	err := json.Unmarshal(data, &call)
	outcome := `"error":{"code":-32601,"message":"not found"}`
	if call.Method == "Network.emulateNetworkConditions" {
		b.params = call.Params
		outcome = `"result":{}`
	}
	b.replies <- fmt.Appendf(nil, `{"id":%d,%s}`, call.ID, outcome)
	return err
}

func (b *olderBrowser) Read() ([]byte, error) {
	if reply, open := <-b.replies; open {
		return reply, nil
	}
	return nil, io.EOF
}

func (b *olderBrowser) Close() error {
	close(b.replies)
	return nil
}

func TestAnOlderBrowserGetsTheCommandThatItKnows(t *testing.T) {
	b := &olderBrowser{replies: make(chan []byte, 10)}
	session := cdp.Open(b, func(*cdp.Session, *cdp.Event) {})
	defer session.Disconnect()
	reqs, err := Conditions{Offline: true, DownKbit: 8, LatencyMs: 5}.requests(t.Context(), session)
	require.NoError(t, err)
	require.NoError(t, session.CallAll(t.Context(), reqs...))
	assert.JSONEq(t, `{"offline": true, "latency": 5, "downloadThroughput": 1024, "uploadThroughput": -1}`, string(b.params))
}
